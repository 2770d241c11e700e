# Every target sets up .venv first, and only wraps a command that also works without make.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: quickstart test lint verify bench reproduce-all reproduce-quick

quickstart: $(VENV)/installed
	$(BIN)/rsreduce run quickstart

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

verify: $(VENV)/installed
	$(BIN)/rsreduce verify --out build/verify --against results/verify

bench: $(VENV)/installed-dev
	$(BIN)/python scripts/benchmark.py $(ARGS)

reproduce-all: $(VENV)/installed
	$(BIN)/rsreduce reproduce

reproduce-quick: $(VENV)/installed
	$(BIN)/rsreduce reproduce --quick

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

name: checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      RSREDUCE_MIRROR: ${{ github.workspace }}/build/mirror
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: pip install --editable ".[dev]"
      - uses: actions/cache@v4
        with:
          path: build/mirror
          key: data-${{ hashFiles('datasets/*.yaml') }}
          restore-keys: data-
          enableCrossOsArchive: true
      - run: rsreduce datasets fetch --to "$RSREDUCE_MIRROR"
      - run: ruff check . && ruff format --check . && mypy && lint-imports --no-cache
      - run: python -m pytest
      - run: rsreduce verify --out build/verify --against results/verify
        env:
          RSREDUCE_OFFLINE: "1"

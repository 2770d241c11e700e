"""Write docs/python-names.md from the docstrings of the public names. A test fails while the page is out of date."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import rsreduce
from rsreduce import parts
from rsreduce.measures import Measure

PAGE = Path(__file__).parent.parent / "docs" / "python-names.md"
INTRODUCTION = """\
# Python names

This page lists every public name with its parameters. `help(name)` adds an example, and [Concepts](concepts.md) defines
the terms. `scripts/python_names.py` writes the page from the docstrings, so make any correction there."""
NOTATION = """\
There are n rows, B is a subset of all attributes C, and D is the target. N(x) is the granule of row x, [x] the rows of
its class, and R(x, y) a similarity. The lower and upper approximations of class j are lower_j and upper_j."""
_EXAMPLE = re.compile(r"(?m)^(Examples?:| *>>>)")
_SECTION = re.compile(r"(Args|Attributes|Returns|Yields|Raises|Warns):\n")
_CODE = re.compile(r"(`[^`]*`)")
_MARKUP = re.compile(r"[<|]|(?<!\w)_|_(?!\w)")


def one_line(text: str) -> str:
    """The text with its formulas safe from Markdown."""
    pieces = _CODE.split(" ".join(text.split()))
    return "".join(piece if piece.startswith("`") else _MARKUP.sub(r"\\\g<0>", piece) for piece in pieces)


def entries(section: str) -> Iterator[str]:
    """A line of a list for each "name: text". An entry's further lines are indented more."""
    for entry in re.split(r"\n {4}(?! )", section):
        name, text = entry.strip().split(":", 1)
        yield f"- `{name}`: {one_line(text)}"


def paragraphs(public: Any) -> Iterator[str]:
    """The docstring as Markdown, up to its example."""
    for paragraph in _EXAMPLE.split(inspect.getdoc(public) or "")[0].strip().split("\n\n"):
        section = _SECTION.match(paragraph)
        body = paragraph[section.end() :] if section else paragraph
        if not section:
            yield one_line(body)
        elif section[1] in ("Returns", "Yields"):
            yield f"{section[1]}: {one_line(body)}"
        else:
            yield "Parameters:" if section[1] == "Args" else f"{section[1]}:"
            yield "\n".join(entries(body))


def call(name: str, public: Any) -> str:
    """How it is called, without annotations. A class that users only receive has no such line."""
    if inspect.isclass(public) and "Args:" not in (public.__doc__ or ""):
        return ""
    shown = []
    for parameter in inspect.signature(public).parameters.values():
        if inspect.isfunction(parameter.default):
            parameter = parameter.replace(default=_Named(parameter.default.__name__))
        if parameter.name not in ("self", "granules"):
            shown.append(parameter.replace(annotation=parameter.empty))
    return f"`{name}{inspect.Signature(shown)}`"


class _Named(str):
    """Stands for a function in a signature, whose own repr would hold its address."""

    __repr__ = str.__str__


def described(name: str, public: Any) -> Iterator[str]:
    yield f"### `{name}`"
    if isinstance(public, Measure):
        if len(inspect.signature(public.formula).parameters) > 1:
            yield call(f"{name}.given", public.formula)
        yield from paragraphs(public.formula)
        return
    yield call(name, public)
    yield from paragraphs(public)
    for method_name, method in vars(public).items():
        if inspect.isfunction(method) and method.__doc__ and not method_name.startswith("_"):
            yield f"{call(f'.{method_name}', method)}: {next(paragraphs(method))}"


def chapter(title: str, module: ModuleType, names: list[str], preface: str = "") -> Iterator[str]:
    yield f"## {title}"
    yield preface
    prefix = "parts." if module is parts else ""
    yield ", ".join(f"[`{name}`](#{prefix.rstrip('.')}{name.lower()})" for name in names)
    for name in names:
        yield from described(prefix + name, getattr(module, name))


def page() -> str:
    functions_first = sorted(rsreduce.__all__, key=lambda name: name[0].isupper())
    measures = [name for name in parts.__all__ if isinstance(getattr(parts, name), Measure)]
    other_parts = [name for name in parts.__all__ if name not in measures and name != "measure"]
    blocks = [
        INTRODUCTION,
        *chapter("In `rsreduce`", rsreduce, functions_first),
        *chapter("Relations, searches and helpers in `rsreduce.parts`", parts, other_parts),
        *chapter("Measures in `rsreduce.parts`", parts, measures, NOTATION),
    ]
    return "\n\n".join(block for block in blocks if block) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")

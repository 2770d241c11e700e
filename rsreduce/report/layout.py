"""A table as readers see it, before it becomes LaTeX, HTML or console text."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Cell:
    text: str
    deviation: str = ""
    marks: str = ""  # symbols that the notes explain
    bold: bool = False


@dataclass(frozen=True)
class Panel:
    caption: str
    header: list[Cell]
    rows: list[list[Cell]]
    footer: list[Cell] | None = None
    notes: list[str] = field(default_factory=list)
    text_columns: int = 1  # at the left; the others hold numbers
    wraps: bool = False  # whether the last column holds long text
    title: str = ""  # what tells it from the other panels of its file


@dataclass(frozen=True)
class Sheet:
    """One CSV file, and one LaTeX file with a table for each panel."""

    name: str
    title: str
    records: list[dict[str, Any]]
    panels: list[Panel]


def console_text(panel: Panel) -> str:
    def text(cell: Cell) -> str:
        return cell.text + (f" ± {cell.deviation}" if cell.deviation else "") + cell.marks

    rows = [[text(cell) for cell in row] for row in (panel.header, *panel.rows, *filter(None, [panel.footer]))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)

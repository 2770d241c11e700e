"""WEKA's ARFF, and KEEL's variant of it."""

import re
from collections import Counter
from datetime import datetime
from pathlib import Path

import numpy as np

from rsreduce.base.errors import InputError, unknown_name
from rsreduce.base.limits import check_table_size
from rsreduce.base.table import Array
from rsreduce.data.files.delimited import lines_of, open_text, records
from rsreduce.data.files.options import FileOptions
from rsreduce.data.files.sheet import Sheet, parsing
from rsreduce.data.files.text_sheet import sheet_of_rows

_QUOTED = r"""('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")"""
_ATTRIBUTE = re.compile(r"""(?i)\s*@attribute\s+('(?:\\.|[^'\\])*'|"[^"]*"|[^\s{]+)\s*(.*)""")
_WEIGHT = re.compile(r"(?<=\S)[\s,]*\{\s*[\d.eE+-]+\s*\}$")
_JAVA_DATE = {"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d"}
_JAVA_TIME = {"HH": "%H", "hh": "%I", "mm": "%M", "ss": "%S", "SSS": "%f", "X": "%z", "Z": "%z", "z": "%Z", "a": "%p"}


class _ArffLines:
    """Rewrites what WEKA accepts and the parser does not, such as comments after a value, row weights and dates."""

    def __init__(self) -> None:
        self.date_formats: dict[str, str] = {}
        self.weighted = False

    def mended(self, line: str) -> str:
        line = (re.sub(rf"{_QUOTED}|%.*", r"\1", line) if "%" in line else line).strip().rstrip(", \t")
        if declared := _ATTRIBUTE.match(line):
            name, kind = declared.groups()
            if kind.lower().startswith("relational"):
                raise InputError("it is multi-instance ARFF, whose rows hold tables; flatten it in WEKA first")
            if kind.lower().startswith("date"):
                self.date_formats[name.strip("'\"")], kind = kind[4:].strip().strip("'\""), "string"
            # WEKA keeps the fractions of an integer attribute.
            return f"@attribute {name} " + re.sub(r"(?i)^(integer|real|numeric).*", "numeric", kind)
        if line.startswith("@"):
            return " ".join(line.split())
        if line.endswith("}") and _WEIGHT.search(line):
            line, self.weighted = _WEIGHT.sub("", line), True
        if ("\t" in line or " " in line) and not line.startswith("{"):  # white space separates values, as commas do
            line = re.sub(rf"{_QUOTED}|\s*,\s*|\s+", lambda found: found[1] or ",", line)
        return line


def read_arff(path: Path, options: FileOptions) -> Sheet:
    import arff

    with open_text(path, options.encoding) as file:
        starts = Counter(line.lstrip()[:2].lower() for line in lines_of(file))
    n_rows = sum(count for start, count in starts.items() if start and not start.startswith(("%", "@")))
    check_table_size(n_rows, n_columns=starts["@a"])
    lines = _ArffLines()
    with open_text(path, options.encoding) as file, parsing("ARFF"):
        content = arff.load(map(lines.mended, file))
        if not content["data"]:
            raise InputError("it holds no rows")
        columns = list(np.array(content["data"], object).T)
        for position, (name, kind) in enumerate(content["attributes"]):
            if kind == "NUMERIC":
                columns[position] = columns[position].astype(float)
            elif java_format := lines.date_formats.get(name):
                columns[position] = _iso_dates(columns[position], java_format)
    return Sheet(
        names=[re.sub(r"\\(['\"\\%])", r"\1", name) for name, _ in content["attributes"]],
        columns=columns,
        nominal=[position for position, (_, kind) in enumerate(content["attributes"]) if isinstance(kind, list)],
        notes=["The file's row weights are ignored: each row counts once."] if lines.weighted else [],
    )


def _iso_dates(cells: Array, java_format: str) -> Array:
    fields = _JAVA_DATE | _JAVA_TIME
    form = re.sub(
        r"\\?'([^'\\]*)\\?'?|([A-Za-z])\2*", lambda part: part[1] or fields.get(part[0]) or fields[part[2]], java_format
    )
    return np.array([cell and str(datetime.strptime(cell, form)) for cell in cells], object)


def read_keel(path: Path, options: FileOptions) -> Sheet:
    kinds, listed = {}, {}
    with open_text(path, options.encoding) as file:
        for number, line in enumerate(lines_of(file), 1):
            if declared := _ATTRIBUTE.match(line):
                kinds[declared[1].strip("'\"")] = declared[2]
            elif role := re.match(r"(?i)\s*@(input|output)s?\s+(.*)", line):
                listed[role[1].lower()] = [name.strip(" \t'\"") for name in role[2].strip(", \t").split(",")]
            elif line.strip().lower().startswith("@data"):
                rows = records(lines_of(file), ",", number)
                break
        else:
            raise InputError("it has no @data line")
        if not any("unlabeled" in kind for kind in kinds.values()):  # then it marks a semi-supervised row
            rows = ((line, ["" if cell.strip() == "unlabeled" else cell for cell in cells]) for line, cells in rows)
        sheet = sheet_of_rows(rows, FileOptions(header=False), ",")
    if sheet.width != len(kinds):
        raise InputError(f"it declares {len(kinds)} attributes, but its rows have {sheet.width}")
    sheet.names = list(kinds)
    sheet.nominal = [position for position, kind in enumerate(kinds.values()) if kind.startswith("{")]
    if "output" in listed:
        sheet.targets = _positions(listed["output"], sheet.names)
    sheet.ignored = set(range(sheet.width)) - set(_positions(listed.get("input", sheet.names), sheet.names))
    return sheet


def _positions(listed: list[str], names: list[str]) -> list[int]:
    known = {name.casefold(): position for position, name in enumerate(names)}
    known |= {name: position for position, name in enumerate(names)}
    if unknown := [name for name in listed if name not in known and name.casefold() not in known]:
        raise InputError(unknown_name("attribute in @inputs or @outputs", unknown[0], names))
    return [known[name if name in known else name.casefold()] for name in listed]

"""Delimited text, and which character separates its fields."""

import bz2
import csv
import gzip
import io
import lzma
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import nullcontext, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from rsreduce.base import limits
from rsreduce.base.errors import InputError
from rsreduce.base.progress import on_progress
from rsreduce.data.files.header import Body, Row, body_of
from rsreduce.data.files.options import FileOptions
from rsreduce.data.files.sheet import Sheet
from rsreduce.data.files.text_sheet import sheet_of_body, sheet_of_rows

_HEAD_LINES = 60
_BLOCK = 1 << 18
_END_OF_FILE = "\x1c"  # a last line of our own, which a quote that is never closed swallows
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+([eE][-+]?\d+)?")


def _open_zip(path: Path, _: str) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
        if len(names) != 1:
            raise InputError(f"it holds {len(names)} files; unpack it and name the table")
        return archive.open(names[0])


COMPRESSIONS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open, ".zip": _open_zip}


def open_bytes(path: Path) -> IO[bytes]:
    return COMPRESSIONS.get(path.suffix.lower(), open)(path, "rb")


def open_text(path: Path, encoding: str, skip: int = 0) -> io.TextIOWrapper:
    file = io.TextIOWrapper(open_bytes(path), encoding)
    for _ in islice(lines_of(file), skip):
        pass
    return file


def lines_of(file: IO[str]) -> Iterator[str]:
    while line := file.readline(limits.LONGEST_LINE + 1):
        limits.check("characters in a line", len(line), limits.LONGEST_LINE)
        yield line


def read_text(path: Path, options: FileOptions) -> Sheet:
    with open_text(path, options.encoding, options.skip) as file:
        separator = options.separator or _separator_of(list(islice(lines_of(file), _HEAD_LINES)))
    if not options.transpose:
        body = body_of(read_rows(path, options, separator), options)
        skip = body.head[0][0] - 1
        file = open_text(path, options.encoding, skip)
        if n_rows := _count_if_regular(file, body, separator):
            open_rows: Any = partial(open_text, path, options.encoding, skip)
            dialect: dict[str, Any] = {"sep": separator, "skipinitialspace": True}
            # Given a path, pandas reads on several threads. It counts lines as we do only in so plain a file.
            has_plain_lines = skip <= 1 and not options.skip and file.newlines in ("\n", "\r\n")
            if has_plain_lines and path.suffix.lower() not in COMPRESSIONS:
                open_rows = partial(nullcontext, path.absolute())
                dialect |= {"skiprows": skip, "encoding": options.encoding, "compression": None}
            lines = range(skip + 1, skip + 1 + n_rows)
            return sheet_of_body(body, options, separator, open_rows=open_rows, dialect=dialect, lines=lines)
    return sheet_of_rows(read_rows(path, options, separator), options, separator)


def _count_if_regular(file: IO[str], body: Body, separator: str) -> int | None:
    """The number of rows, if each line is one full row, so that pandas can read the file as it is.

    pandas would pad a short row without a word. This pass also refuses a table that is too large, keeping nothing.
    With all but separators, quotes and line ends deleted, each line of such a file is the same *skeleton*.
    """
    skeleton = (separator * (body.width - 1) + "\n").encode()
    content = bytes(set(range(256)) - set(skeleton + b'"'))
    n_rows, regular = 0, separator != " " and separator.isascii()
    with file:
        while block := file.read(_BLOCK) + next(lines_of(file), ""):
            text = block.rstrip("\n").encode() + b"\n"
            marks = text.translate(None, content)
            if b'"' in marks:
                marks = marks.replace(b'""', b"")  # quotes around no separator are harmless
            n_lines = len(marks) // len(skeleton)
            regular = regular and marks == skeleton * n_lines and skeleton not in text
            n_rows += n_lines if regular else marks.count(skeleton[-2:])  # a blank line has no separator
            limits.check_table_size(n_rows, body.width)
            on_progress.get()(n_lines if regular else 0)
    return n_rows if regular else None


def read_rows(path: Path, options: FileOptions, separator: str | None = None) -> Iterator[Row]:
    with open_text(path, options.encoding, options.skip) as file:
        lines = lines_of(file)
        head = list(islice(lines, 0 if separator else _HEAD_LINES))
        yield from records(chain(head, lines), separator or _separator_of(head), options.skip)


def records(lines: Iterable[str], separator: str, skipped: int = 0) -> Iterator[Row]:
    """Each row's first line and its fields. A space as the separator stands for any run of white space."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader, last = csv.reader(chain(lines, [_END_OF_FILE]), delimiter=separator, skipinitialspace=True), 0
    try:
        for row in reader:
            if row == [_END_OF_FILE]:
                return
            if row and row[-1].endswith(_END_OF_FILE):
                raise csv.Error("a quotation mark is never closed")
            yield skipped + last + 1, row
            last = reader.line_num
    except csv.Error as error:
        raise InputError(f"line {skipped + last + 1}: {error}") from None


def _separator_of(head: list[str]) -> str:
    """The separator that gives most lines the same number of fields."""
    head = [line for line in head if line.strip()]
    if head and (declared := re.fullmatch(r"sep=(.)\s*", head[0])):  # Excel's own hint
        return declared[1]

    def agreeing(separator: str) -> int:
        widths = Counter[int]()
        with suppress(InputError):  # reading the whole file will report it
            widths.update(len(row) for _, row in records(head, separator) if len(row) > 1)
        return max(widths.values(), default=0)

    # On a tie the comma comes last, since it is also the decimal mark of files that use the others.
    best = max("\t;|,", key=agreeing)
    words = " ".join(head[len(head) // 2 :]).split()
    commas_are_decimal = best == "," and all(_DECIMAL_COMMA.fullmatch(word) for word in words if "," in word)
    if agreeing(" ") > 2 * agreeing(best) or (commas_are_decimal and agreeing(" ") >= max(agreeing(best), 1)):
        return " "
    return best

"""Which format a file is in. No reader runs code from the file."""

import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rsreduce.base.errors import InputError
from rsreduce.data.files.delimited import COMPRESSIONS, lines_of, open_bytes, open_text, read_text
from rsreduce.data.files.foreign import refuse_foreign
from rsreduce.data.files.genes import read_gct, read_geo
from rsreduce.data.files.options import FileOptions, Format
from rsreduce.data.files.other_tools import read_libsvm, read_orange, read_parquet, read_rses, text_format_of
from rsreduce.data.files.sheet import Sheet
from rsreduce.data.files.variables import read_matlab, read_r
from rsreduce.data.files.weka import read_arff, read_keel
from rsreduce.data.files.workbooks import read_workbook

_READERS = {"text": read_text, "excel": read_workbook, "arff": read_arff, "keel": read_keel}
_READERS |= {"matlab": read_matlab, "r": read_r, "parquet": read_parquet, "libsvm": read_libsvm}
_READERS |= {"gct": read_gct, "geo": read_geo, "orange": read_orange, "rses": read_rses}
_SUFFIXES: dict[str, Format] = {".arff": "arff", ".mat": "matlab", ".rda": "r", ".rdata": "r", ".rds": "r"}
_SUFFIXES |= dict.fromkeys([".xls", ".xlsx", ".xlsm", ".xlsb", ".ods"], "excel")
_SIGNATURES: dict[bytes, Format] = {b"PAR1": "parquet", b"MATLAB ": "matlab", b"RDX": "r"}
_HEAD_CHARACTERS = 100_000


@contextmanager
def reading(path: Path, options: FileOptions) -> Iterator[None]:
    """Whatever goes wrong with a file becomes a message that names it."""
    try:
        if not path.is_file():
            raise InputError("it is a folder" if path.is_dir() else "there is no such file")
        yield
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    except UnicodeError:
        raise InputError(
            f"{path.name}: it is not {options.encoding.removesuffix('-sig')} text. Save it as UTF-8, or set encoding: "
            "cp1252 for Western European Windows, utf-16 for Excel's Unicode text"
        ) from None
    except (OSError, EOFError, LookupError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise InputError(f"{path.name}: it cannot be read: {error}") from error


def read_sheet(path: Path, options: FileOptions) -> Sheet:
    kind = options.format or format_of(path, options)
    if options.transpose and kind in ("arff", "keel", "libsvm", "orange", "rses"):
        raise InputError(f"in the {kind} format the samples are always rows; leave out transpose")
    return _READERS[kind](path, options)


def format_of(path: Path, options: FileOptions) -> Format:
    """By the file's ending, or else its first bytes, or else its first lines."""
    suffix = (path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path).suffix.lower()
    if suffix in _SUFFIXES:
        return _SUFFIXES[suffix]
    with open_bytes(path) as file:
        start = file.read(512)
    for signature, kind in _SIGNATURES.items():
        if start.startswith(signature) and b"\0" in start:
            return kind
    refuse_foreign(suffix, start)
    with open_text(path, options.encoding, options.skip) as file:
        head = file.read(_HEAD_CHARACTERS) + next(lines_of(file), "")
    if "\0" in head:
        raise InputError("it is not text in this encoding; for UTF-16 set encoding to utf-16")
    if re.match(r"(?i)(?:\s*+%.*+)*+\s*@relation", head):
        return "keel" if suffix in (".dat", ".keel") or re.search(r"(?im)^@outputs?\s", head) else "arff"
    return text_format_of(head)

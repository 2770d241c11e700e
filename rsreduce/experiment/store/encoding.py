"""Records as rows of the database, and back."""

import base64
import json
import math
import zlib
from typing import Any

import numpy as np

from rsreduce.base.table import Array
from rsreduce.experiment.store.records import FitRecord, InnerRecord, Record, ReductRecord

Row = tuple[Any, ...]

_WHOLE_NUMBER = np.dtype("<i4")
_SCORE = np.dtype("<f8")  # a shorter number would make ties, which change an AUC
_CLASS_BY_WIDTH: dict[int, np.dtype[Any]] = {1: np.dtype("u1"), 4: np.dtype("<u4")}
_MOST_CLASSES_IN_A_BYTE = 256


def class_width(n_classes: int) -> int:
    """The bytes that one predicted class takes."""
    return 1 if n_classes <= _MOST_CLASSES_IN_A_BYTE else 4


def row_of(record: Record) -> tuple[str, Row]:
    """The table that a record belongs in, and its row there."""
    if isinstance(record, ReductRecord):
        training, setting, attributes, *rest = record
        return "reducts", (training, setting, np.asarray(attributes, _WHOLE_NUMBER).tobytes(), *rest)
    if isinstance(record, FitRecord):
        width = class_width(int(record.predicted.max(initial=0)) + 1)
        predicted = record.predicted.astype(_CLASS_BY_WIDTH[width]).tobytes()
        scores = _compressed(record.scores, _SCORE)
        return "fits", (*record[:4], width, predicted, _json(record.extras), record.error, scores)
    if isinstance(record, InnerRecord):
        confusion = _compressed(record.confusion, _WHOLE_NUMBER)
        return "inner_fits", (*record[:5], confusion, _json(record.extras), record.error)
    return "timings", record


def reduct_from(row: Row) -> ReductRecord:
    training, setting, attributes, *rest = row
    return ReductRecord(training, setting, np.frombuffer(attributes, _WHOLE_NUMBER), *rest)


def fit_from(row: Row) -> FitRecord:
    split, subset, classifier, hits, width, predicted, extras, error, scores = row
    classes = np.frombuffer(predicted, _CLASS_BY_WIDTH[width])
    if scores is not None:
        scores = np.frombuffer(zlib.decompress(scores), _SCORE).reshape(len(classes), -1)
    return FitRecord(split, subset, classifier, hits, classes, scores, _parsed(extras), error)


def inner_fit_from(row: Row) -> InnerRecord:
    split, subset, classifier, inner_folds, hits, confusion, extras, error = row
    if confusion is not None:
        counts = np.frombuffer(zlib.decompress(confusion), _WHOLE_NUMBER)
        confusion = counts.reshape(math.isqrt(len(counts)), -1)
    return InnerRecord(split, subset, classifier, inner_folds, hits, confusion, _parsed(extras), error)


def numbers_as_text(numbers: Array) -> str:
    """Whole numbers for the manifest's JSON. The steps between them compress far better than they do."""
    steps = np.diff(numbers, prepend=0).astype(_WHOLE_NUMBER)
    return base64.b64encode(zlib.compress(steps.tobytes(), level=1)).decode()


def numbers_from(value: Any) -> Array:
    """Whole numbers from that text, or from any sequence."""
    if isinstance(value, str):
        return np.frombuffer(zlib.decompress(base64.b64decode(value)), _WHOLE_NUMBER).cumsum()
    return np.asarray(value, int)


def _compressed(array: Array | None, kind: np.dtype[Any]) -> bytes | None:
    return None if array is None else zlib.compress(array.astype(kind).tobytes(), level=1)


def _json(values: dict[str, Any] | None) -> str | None:
    return json.dumps(values, sort_keys=True, default=lambda number: number.tolist()) if values else None


def _parsed(text: str | None) -> dict[str, Any] | None:
    return None if text is None else json.loads(text)

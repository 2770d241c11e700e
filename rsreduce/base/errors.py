"""Errors that reach users as a message, never as a traceback."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches


class RsreduceError(Exception):
    """Part of the work could not be done. Every error that rsreduce raises on purpose is one of these.

    >>> from rsreduce import load_dataset
    >>> try:
    ...     load_dataset("no such table")
    ... except RsreduceError as error:
    ...     print(type(error).__name__)
    InputError
    """

    exit_status = 1


class InputError(RsreduceError, ValueError):
    """A table, config or parameter cannot be used as it is. It is a ValueError too.

    >>> from rsreduce import reduce
    >>> reduce([[1], [2]], ["a", "a"])
    Traceback (most recent call last):
    rsreduce.base.errors.InputError: the target has one class only, 'a'; a reduct needs two classes to tell apart
    """

    exit_status = 2


class DataUnavailableError(RsreduceError):
    """A catalog data set could not be fetched, or is not what the catalog describes.

    >>> from rsreduce import load_dataset
    >>> try:
    ...     X, y = load_dataset("sonar")
    ... except DataUnavailableError:  # its message says where to save the file by hand
    ...     X, y = load_dataset("wine")
    """


class ReductWarning(UserWarning):
    """The selector left columns out, or something in the table hurt its answer.

    >>> import warnings
    >>> from rsreduce import ReductSelector, load_dataset
    >>> X, y = load_dataset("wine")
    >>> with warnings.catch_warnings(record=True, action="always", category=ReductWarning) as caught:
    ...     selector = ReductSelector().fit(X.assign(id=range(len(X))), y)
    >>> print(caught[0].message)
    Left out as identifiers: id. Set keep_identifiers to keep them.
    """


def listed(names: Sequence[str], most: int = 12) -> str:
    """Names for a message, with a count in place of those past `most`."""
    shown = ", ".join(names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def unknown_name(kind: str, name: object, valid: Iterable[str]) -> str:
    """Say that `name` is not a known `kind`, and which valid name is nearest.

    >>> unknown_name("column", "BRCA3", ["TP53", "BRCA1"])
    "unknown column 'BRCA3'; did you mean 'BRCA1'? Valid: TP53, BRCA1"
    """
    names = list(valid)
    by_lower_case = {each.lower(): each for each in names}
    nearest = get_close_matches(str(name).lower(), by_lower_case, n=1)
    hint = f"; did you mean {by_lower_case[nearest[0]]!r}?" if nearest else "."
    return f"unknown {kind} {name!r}{hint} Valid: {listed(names, most=50) or 'none'}"

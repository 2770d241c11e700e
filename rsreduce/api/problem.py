"""A user's X and y, made ready for a search."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rsreduce.base.errors import InputError, listed
from rsreduce.base.table import Array, Scale, Table
from rsreduce.data.preparation.discretisers import BINNING_METHODS, Cutting
from rsreduce.data.preparation.encoding import Encoded, encode
from rsreduce.data.preparation.searched import prepared
from rsreduce.data.preparation.times import earliest_times, time_after

TABLE_KEYWORDS = ("nominal", "scale", "prefilter", "keep_identifiers", "keep_empty_rows")
_MOST_NAMES_OF_CUT_COLUMNS = 20
_DISCRETISERS_WITH = {"bins": BINNING_METHODS, "max_intervals": ("cacc",)}


@dataclass(frozen=True)
class Problem:
    X: Any  # as it was given
    encoded: Encoded
    table: Table  # the rows and attributes that are searched
    columns: Array  # the attribute of `encoded.table` behind each of them

    @classmethod
    def of(
        cls,
        X: Any,
        y: Any,
        *,
        nominal: Any = (),
        scale: Scale = True,
        keep: Any = (),
        prefilter: Any = None,
        keep_identifiers: bool = False,
        keep_empty_rows: bool = False,
    ) -> "Problem":
        """The keywords are those of `reduce`."""
        fisher = fisher_size(prefilter)
        for name, flag in {"keep_identifiers": keep_identifiers, "keep_empty_rows": keep_empty_rows}.items():
            if flag not in (True, False):
                raise InputError(f"{name} should be True or False, but is {flag!r}")
        if scale not in (True, False, "rank"):
            raise InputError(f"scale should be True or False, or 'rank', but is {scale!r}")
        encoded = encode(X, y, nominal=nominal, scale=scale, keep=keep, keep_identifiers=keep_identifiers)
        problem = cls(X, encoded, *prepared(encoded.table, fisher, keep_empty_rows))
        if problem.table.n_classes < 2:
            raise InputError("one class only is left once the rows that are all gaps are left out")
        return problem

    def positions(self, attributes: Sequence[int] | Array) -> list[int]:
        """The columns of X behind some of the table's attributes."""
        return self.encoded.positions[self.columns[np.asarray(attributes, int)]].tolist()

    def names(self, attributes: Sequence[int] | Array) -> list[str]:
        return self.encoded.names_of(self.positions(attributes))

    def rows_of_input(self, rows: Array) -> Array:
        """The rows of X behind some of the table's rows."""
        searched = np.flatnonzero(self.encoded.labelled)
        if len(searched) > self.table.n_rows:
            searched = searched[~np.isnan(self.encoded.table.values[:, self.columns]).all(axis=1)]
        return searched[rows]

    def notes(self, discretised: Cutting | None) -> list[str]:
        """What was left out or changed."""
        notes = self.encoded.notes()
        if empty := self.encoded.table.n_rows - self.table.n_rows:
            notes.append(f"Rows left out because they are all gaps: {empty}. Set keep_empty_rows to keep them.")
        if discretised and len(discretised.attributes):
            names = self.encoded.names_of(sorted(self.positions(discretised.attributes)))
            notes.append(f"Discretised by {discretised.method}: {listed(names, _MOST_NAMES_OF_CUT_COLUMNS)}.")
        return notes

    def cuts(self, discretised: Cutting | None) -> dict[str, list[Any]]:
        """The cuts of each discretised column, by name and in the order of X."""
        if discretised is None or not len(discretised.attributes):
            return {}
        positions = self.positions(discretised.attributes)
        by_position = dict(zip(positions, discretised.cuts(), strict=True))
        for position, earliest in earliest_times(self.X, positions).items():
            by_position[position] = [time_after(earliest, days) for days in by_position[position]]
        positions.sort()
        names = self.encoded.names_of(positions)
        return {name: by_position[position] for name, position in zip(names, positions, strict=True)}


def idle_parameters(params: Mapping[str, Any]) -> set[str]:
    """The settings that only other discretisers than the chosen one have."""
    method = str(params.get("discretise", "cacc")).lower()
    return {name for name, methods in _DISCRETISERS_WITH.items() if method not in methods}


def idle_settings(given: Mapping[str, Any]) -> list[str]:
    """A note on each of those that was given."""
    return [
        f"{name} has no effect unless discretise is {' or '.join(_DISCRETISERS_WITH[name])}."
        for name in sorted(idle_parameters(given) & given.keys())
    ]


def fisher_size(prefilter: Any) -> int | None:
    match prefilter:
        case None:
            return None
        case {"fisher": int() | np.integer() as size, **others} if size >= 1 and not others:
            return int(size)
    raise InputError(f"prefilter should look like {{'fisher': 50}}, but is {prefilter!r}")

"""The one pass that the checks share, and the codes that are made from it."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rsreduce.base import progress
from rsreduce.base.table import Table
from rsreduce.data.preparation.discrete import discretised
from rsreduce.data.preparation.discretisers import Discretiser
from rsreduce.data.preparation.labels import labels_of
from rsreduce.data.preparation.survey import surveyed

AWKWARD = [np.nan, np.inf, -np.inf, -0.5, 5e-324, 1 - 2**-53, 2.0**51 + 0.5, 2.0**52 + 1, -(2.0**53) - 2, 1e300]
LAYOUTS = {
    "by row": np.ascontiguousarray,
    "by column": np.asfortranarray,
    "strided": lambda values: np.repeat(values, 2, axis=1)[:, ::2],
}


def table_of(values):
    return Table(values, np.zeros(values.shape[1], bool), np.arange(len(values)) % 2)


@pytest.mark.parametrize("layout", LAYOUTS)
@given(st.integers(1, 45), st.integers(1, 19), st.integers(0, 1000))
def test_survey(layout, n_rows, n_columns, seed):
    random = np.random.RandomState(seed)
    values = random.randint(-9, 9, (n_rows, n_columns)).astype(float)
    values.flat[random.randint(0, values.size, n_columns)] = random.choice(AWKWARD, n_columns)
    values[:, random.rand(n_columns) < 0.1] = np.nan
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(progress, "CELLS_PER_SLICE", 300)
        survey = surveyed(table_of(LAYOUTS[layout](values)))
    for column, cells in enumerate(values.T.tolist()):
        present = [cell for cell in cells if not np.isnan(cell)]
        assert survey.low[column] == min(present, default=np.inf)
        assert survey.high[column] == max(present, default=-np.inf)
        assert survey.has_fraction[column] == any(cell != np.floor(cell) for cell in present)
        assert survey.has_gap[column] == (len(present) < n_rows)


def test_which_whole_numbers_are_cut():
    rows = np.arange(200.0)
    columns = {
        "small": (rows % 20, False),
        "negative": (rows % 3 - 1, False),
        "large, with gaps": (np.where(rows % 2, np.nan, rows % 40 * 1000), False),
        "many at once": (rows % 21, True),
        "many only late": (rows // 9, True),
        "one fraction at the end": (np.minimum(rows // 100 + (rows == 199) / 2, 2), True),
        "all gaps": (rows * np.nan, False),
    }
    values = np.column_stack([column for column, _ in columns.values()])
    discrete = discretised(table_of(values), Discretiser())
    assert discrete.cutting.attributes.tolist() == [at for at, (_, is_cut) in enumerate(columns.values()) if is_cut]
    assert (discrete.sizes == discrete.codes.max(axis=0) + 1).all()
    assert ((discrete.codes == 0) == np.isnan(values)).all()
    for column in range(3):
        assert (pd.factorize(discrete.codes[:, column])[0] == pd.factorize(values[:, column], False, False)[0]).all()


@pytest.mark.parametrize("classes", [[0, 1, 2], [0, 2, 3], [1, 2], [-1, 0, 1], [0, 10**12]])
def test_whole_labels_are_numbered_in_order(classes):
    y = np.array(classes[::-1] * 3)
    codes, found = labels_of(y, None, len(y))
    assert (codes.tolist(), found) == ([classes.index(label) for label in y], classes)
    assert not np.shares_memory(codes, y)

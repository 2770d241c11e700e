"""Files large enough for pandas to read them in parts, on several threads."""

import gzip

import numpy as np
import pandas as pd
import pytest

from rsreduce.data.files.loading import load_file
from rsreduce.data.files.options import FileOptions

N_ROWS = 200_000


@pytest.mark.parametrize(("start", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_plain_file_reads_as_its_packed_copy_does(start, line_end, tmp_path):
    """The last rows change what a column holds, so the parts disagree about its type."""
    random = np.random.RandomState(0)
    frame = pd.DataFrame({"real": random.rand(N_ROWS), "whole": random.randint(99, size=N_ROWS).astype(object)})
    frame = frame.assign(code=random.choice(["007", "7"], N_ROWS), label=random.choice(["a", "b"], N_ROWS))
    frame.loc[N_ROWS - 2, ["whole", "real"]] = [0.5, np.nan]
    frame.loc[N_ROWS - 1, "code"] = "é"
    content = (start + frame.to_csv(index=False, lineterminator=line_end)).encode()
    assert len(content) > 5 * 2**20
    (tmp_path / "t.csv").write_bytes(content)
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(content, 1))
    options = FileOptions(nominal=["code"])
    plain, packed = (load_file(tmp_path / name, options).dataset for name in ("t.csv", "t.csv.gz"))
    pd.testing.assert_frame_equal(plain.X, packed.X, check_exact=True)
    assert list(plain.y) == list(frame.label)
    assert np.array_equal(plain.X["real"], frame.real, equal_nan=True)
    assert list(plain.X["code"]) == list(frame.code)

"""A run does not repeat a library's warning in every fold."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd


def test_a_constant_column_under_the_f_test(tmp_path):
    table = pd.DataFrame({"flat": 1.0, "x": np.arange(40) / 7, "label": np.arange(40) % 2})
    selector = {"name": "sklearn.feature_selection:SelectKBest", "k": 1}
    config = {"datasets": [{"path": "t.csv", "target": "label"}], "algorithms": [selector], "classifiers": ["nb"]}
    table.to_csv(tmp_path / "t.csv", index=False)
    (tmp_path / "c.yaml").write_text(json.dumps(config | {"cv": {"folds": 2, "repeats": 1}}))
    words = [sys.executable, "-m", "rsreduce", "run", "c.yaml", "--jobs", "1"]
    finished = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "RuntimeWarning" not in finished.stderr

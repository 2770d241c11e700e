"""A wheel holds everything that an install outside the checkout needs."""

import os
import subprocess
import sys
import zipfile

from conftest import ROOT


def test_a_wheel_finds_its_configs_catalog_and_published_numbers(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        assert {"rsreduce/py.typed", "rsreduce/report/page.html"} <= set(wheel.namelist())
    code = (
        "from rsreduce.experiment import plan; from rsreduce.papers.verdicts import published;"
        "print(plan.make_plan('sun2019').folder, len(published('yan2022')) > 0)"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    shown = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert shown.stdout.strip() == f"{tmp_path / 'site' / 'rsreduce' / 'bundled' / 'configs'} True", shown.stderr

"""The transcriptions, WEKA's protocol, the verdicts, and the claims."""

import re
import tomllib
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import ROOT

from rsreduce.analysis.estimates import Estimate, Estimates, SummaryRow
from rsreduce.papers import claims, drift, sun2019, weka
from rsreduce.papers.constraints import constraints_text
from rsreduce.papers.sources import StoredRun
from rsreduce.papers.verdicts import PAPERS, Published, judged, published


def text_of(paper):
    found = list((ROOT.parent / "shared" / "papers").glob(f"{paper}*.txt"))
    return found[0].read_text("utf-8") if found else pytest.skip("needs the text of the papers in ../shared/papers")


def numbers(text):
    return re.findall(r"(?<![\w.])\d+(?:\.\d+)?(?!\w)", text)


@pytest.mark.parametrize(("paper", "tables"), [("sun2019", range(2, 9)), ("yan2022", [1, 3, 4, 5])])
def test_tables_are_transcribed_whole_and_in_order(paper, tables):
    for number in tables:
        rows = re.search(rf"(?m)^Table {number}(?:\. .*|\n\n.*)\n\n.*\n((?:.*\t.*\n)+)", text_of(paper))[1]
        cells = [cell for cell in published(paper) if cell.table == f"Table {number}"]
        printed = [row.split("\t") for row in rows.splitlines()]
        columns = {("sun2019", 2): slice(2, 5), ("yan2022", 5): slice(2, None)}.get((paper, number), slice(1, None))
        assert [n for cell in cells for n in numbers(cell.value)] == [
            n for row in printed for n in numbers(" ".join(row[columns]))
        ]
        names = [row[(paper, number) == ("sun2019", 2)][:4].lower() for row in printed if row[0]]
        assert [key[:4] for key in dict.fromkeys(cell.dataset for cell in cells)] == names


@pytest.mark.parametrize("paper", PAPERS)
def test_figures_from_the_prose_are_in_their_sections(paper):
    text = text_of(paper)
    for section in {cell.table for cell in published(paper) if cell.table.startswith("Section")}:
        prose = re.search(rf"(?ms)^{section.split()[1]}\. [A-Z].*?(?=^\d\.(?:\d\.)? [A-Z]|\Z)", text)[0]
        ours = [n for cell in published(paper) if cell.table == section for n in numbers(cell.value)]
        assert set(ours) <= set(re.findall(r"\d+(?:\.\d+)?", prose))
        if paper == "song2023":
            assert ours == re.findall(r"\d+\.\d{2,}", prose)


def test_wekas_first_fold_of_wine(real):
    first = "143 161 176 171 138 69 67 127 120 89 83 126 45 36 21 30 24 43"
    assert weka.weka_folds(real("wine")[1].to_numpy())[0] == [int(row) for row in first.split()]


def replay(key):
    return sun2019.Replay(key, [cell for cell in published("sun2019") if cell.dataset == key])


@pytest.mark.parametrize(
    ("key", "algorithm", "hits"),
    [
        ("wine", "arnrje", {"3-NN": 174, "linear SVM": 173}),
        ("sonar", "arnrje", {"3-NN": 186, "linear SVM": 164}),
        ("sonar", "none", {"3-NN": 179, "RBF SVM": 137}),
        ("wdbc", "arnrje", {"3-NN": 538, "RBF SVM": 515}),
    ],
)
def test_hits_agree_with_weka(real, key, algorithm, hits):
    real(key)
    one = replay(key)
    assert {model: (one.predictions(algorithm, 0, model) == one.versions[0].labels).sum() for model in hits} == hits


def test_verdicts():
    cell = Published("p", "Table 1", "wine", "nrs", "", "knn", "accuracy", "0.8605")
    cases = [(0.86054, 0), (0.86058, 0.01), (0.88, 0.01), (0.89, 0.01), (0.86, np.nan), (np.nan, 0.01)]
    verdicts = ["exact", "within noise", "within noise", "differs", "not comparable", "not comparable"]
    assert [judged(cell, ours, noise, "").verdict for ours, noise in cases] == verdicts


def test_claims_follow_the_results_and_name_the_reconstruction():
    def run_where(lead):
        rows = [
            SummaryRow(str(n), name, "", "knn", "accuracy", Estimate(0.5 + lead * (n + 1) * (name == "gbfgs")), True)
            for n in range(12)
            for name in ("gbfgs", "dbsar", "kcr", "ag", "esar", "mnar", "rarr", "none")
        ]
        return StoredRun(Estimates(rows), Estimates(rows), "")

    findings = [next(claims.song2023(run_where(lead)))[1] for lead in (0.01, 0, -0.01)]
    assert [finding.split(":")[0] for finding in findings] == ["Supported", "Not supported", "Contradicted"]
    assert all("our reconstruction" in finding and "R+" in finding for finding in findings)


@pytest.mark.parametrize(("ratio", "verdict"), [(0.5, "Supported"), (0.9, "Partly supported"), (1.2, "Contradicted")])
def test_a_claim_of_half_the_time_is_not_met_by_any_saving(monkeypatch, ratio, verdict):
    def pair(seconds):
        plain, accelerated = SimpleNamespace(mean=lambda _: seconds), SimpleNamespace(mean=lambda _: ratio * seconds)
        return SimpleNamespace(plain=plain, accelerated=accelerated, beta=0.1, ratio=lambda _: ratio)

    monkeypatch.setattr(claims, "accelerated_pairs", lambda _: map(pair, range(1, 13)))
    assert list(claims.yan2022(None))[1][1].startswith(f"{verdict} on equal kernels")


def test_accuracy_may_move_only_within_the_tolerance():
    before = {"paper": "p", "dataset": "d", "algorithm": "a", "params": "", "subsets": "k1", "knn": "0.9"}
    assert [len(list(drift.drifted_settings([before], [before | {"knn": now}]))) for now in (0.91, 0.92, None)] == [
        0,
        1,
        1,
    ]


def test_the_constraints_pin_every_dependency_and_no_extra():
    pins = dict(line.split("==") for line in constraints_text().splitlines() if not line.startswith("#"))
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    assert {each.split(">=")[0] for each in declared} | {"llvmlite"} <= pins.keys()
    assert pins["numpy"] == np.__version__
    assert "pytest" not in pins


def test_reproduce_names_all_missing_data_before_it_computes(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("RSREDUCE_MIRROR", str(tmp_path))
    result = cli("reproduce", "--quick")
    assert result.exit_code != 0
    assert re.search("could not fetch .*wpbc.*climate.*soybean-large", result.stderr)
    assert not (tmp_path / "results").exists()

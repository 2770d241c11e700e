"""The examples of the README and the guides run and print what they show, and their links lead somewhere."""

import contextlib
import io
import re
import runpy
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT

import rsreduce
from rsreduce import check_subset, load_dataset, parts, reduce, run
from rsreduce.algorithms import ALGORITHMS
from rsreduce.analysis.metrics import METRICS
from rsreduce.base.table import Table
from rsreduce.data.catalog import catalog_keys
from rsreduce.data.files import formats
from rsreduce.papers.verdicts import PAPERS, VERDICTS

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
LEFT_OUT = "…"  # a line of shown output that stands for any number of lines


def examples(page):
    """Each block to run or to check, with the file name that the line before it gives, if any."""
    pattern = r"(?:`([\w.]+\.(?:py|yaml|csv))`[^`\n]*:\n\n)?```(python|yaml|csv|console|text)\n(.*?)```"
    return re.findall(pattern, page.read_text("utf-8"), re.DOTALL)


def shows(printed, shown):
    """Whether the shown lines are among the printed ones, whole and unbroken but where they say so."""
    lines = [r"(?:.*\n)*" if line.strip() == LEFT_OUT else re.escape(line) + r" *\n" for line in shown.splitlines()]
    return bool(re.search("(?m)^" + "".join(lines), printed))


def table_rows(page, first_heading):
    """The cells of the Markdown table whose first column has this heading."""
    body = re.search(rf"(?m)^\| {first_heading} \|.*\n.*\n((?:\|.*\n)+)", page.read_text("utf-8"))[1]
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in body.splitlines()]


@pytest.fixture(autouse=True)
def _registries_as_they_were():
    before = [(registry, dict(registry)) for registry in (ALGORITHMS, METRICS)]
    yield
    for registry, entries in before:
        registry.clear()
        registry.update(entries)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(cli, real, page):
    """A `text` block is the output of the block before it."""
    X, y = real("wine")
    X.assign(outcome=y).to_excel("patients.xlsx", index=False, engine="xlsxwriter")
    X.rename(index="s{}".format).T.to_csv("genes.tsv", sep="\t")
    pd.DataFrame({"sample": [f"s{row}" for row in y.index], "class": y})[::-1].to_csv("classes.csv", index=False)

    def output_of(command):
        result = cli(*shlex.split(command, comments=True)[1:])
        assert result.exit_code == 0, (command, result.output)
        return result.stdout

    printed = ""
    for name, kind, text in examples(page):
        if name:
            Path(name).write_text(text, encoding="utf-8")
        elif kind == "yaml":
            Path("example.yaml").write_text(text, encoding="utf-8")
            printed = output_of("rsreduce run example.yaml")
        elif kind == "console":
            printed = "".join(map(output_of, text.splitlines()))
        elif kind == "python":
            with contextlib.redirect_stdout(io.StringIO()) as output:
                exec(text, {})
            printed = output.getvalue()
        else:
            assert shows(printed, text), printed


def test_shown_output_must_match():
    assert shows("a\nb\nc\nd\n", "a\n…\nd\n")
    assert not any(shows("a\n0.25\nc\n", shown) for shown in ("0.2\n", "a\nc\n", "c\n…\na\n"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_readme_has_the_verdict_counts_of_the_reference():
    cells = pd.read_csv(ROOT / "results" / "reference" / "verify" / "verify.csv")
    counts = pd.crosstab(cells.paper, cells.verdict)
    shown = {paper.split("`")[1]: list(map(int, row)) for paper, *row in table_rows(ROOT / "README.md", "Paper")}
    assert shown == {paper: counts.loc[paper, list(VERDICTS)].tolist() for paper in PAPERS}


def test_the_worked_example_is_what_the_code_computes():
    text = next(text for name, _, text in examples(DOCS / "concepts.md") if name == "flu.csv")
    flu = pd.read_csv(io.StringIO(text), index_col="row")
    X, has_flu = flu.drop(columns="flu"), (flu.flu == "yes").to_numpy()
    codes, nominal = X.apply(lambda column: pd.factorize(column)[0]).to_numpy(float), np.ones(3, bool)

    def granules(labels, subset):
        columns = [X.columns.get_loc(name) for name in subset.split(", ")]
        return parts.Tolerance()(Table(codes, nominal, labels)).under(columns).granules()

    def as_set(mask):
        return "{" + ", ".join(map(str, flu.index[mask])) + "}"

    rows = table_rows(DOCS / "concepts.md", "Subset")
    assert len({subset for subset, *_ in rows}) == 2**3 - 1
    for subset, *shown in rows:
        related = granules(np.arange(6), subset).class_counts[:, 0] > 0  # with each row a class of its own
        by_class = granules(has_flu.astype(int), subset)
        positive = ~by_class.has_rival[0]
        assert shown == [
            " ".join(dict.fromkeys(map(as_set, related))),
            as_set(positive & has_flu),
            as_set(by_class.members_of(1)[0] > 0),
            as_set(positive),
            f"{check_subset(X, flu.flu, subset.split(', ')).positive_rows}/6",
        ]


def from_the_architecture(name):
    """Run the example that defines this name."""
    exec(next(text for *_, text in examples(DOCS / "architecture.md") if f"def {name}(" in text), found := {})
    return found[name]


def test_the_added_algorithm_gives_a_reduct():
    from_the_architecture("nrs_backward")
    X, y = load_dataset("wine")
    assert check_subset(X, y, reduce(X, y, "nrs-backward", radius=0.2).attributes, radius=0.2).is_reduct


def test_the_added_metric_is_reported(tmp_path):
    from_the_architecture("error_rate")
    config = {"datasets": "wine", "algorithms": "none", "classifiers": "knn", "cv": {"folds": 3, "repeats": 1}}
    means = run(config, tmp_path, jobs=1).summary.set_index("metric")["mean"]
    assert means["error_rate"] == pytest.approx(1 - means["accuracy"])
    assert (tmp_path / "tables" / "error_rate.csv").is_file()


def test_the_added_format_is_read(cli, monkeypatch):
    monkeypatch.setitem(formats._READERS, "jsonl", from_the_architecture("read_json_lines"))
    monkeypatch.setitem(formats._SUFFIXES, ".jsonl", "jsonl")
    X, y = load_dataset("wine")
    X.assign(outcome=y).to_json("wine.jsonl", orient="records", lines=True)
    assert cli("reduce", "wine.jsonl", "--json").stdout == cli("reduce", "wine", "--json").stdout != ""
    Path("broken.jsonl").write_text("{]\n")
    assert "it cannot be read as JSON Lines" in cli("reduce", "broken.jsonl").stderr


def test_the_python_names_are_those_of_the_docstrings():
    page = (DOCS / "python-names.md").read_text("utf-8")
    assert page == runpy.run_path(str(ROOT / "scripts" / "python_names.py"))["page"](), "run scripts/python_names.py"
    assert set(re.findall(r"(?m)^### `(?:parts\.)?(\w+)`", page)) == {*rsreduce.__all__, *parts.__all__}


def test_every_data_set_is_documented():
    page = (DOCS / "datasets.md").read_text("utf-8")
    assert all(f"`{key}`" in page for key in catalog_keys())


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_algorithm_is_documented_with_its_fidelity(name):
    texts = [page.read_text("utf-8") for page in PAGES]
    assert any(f"`{name}`" in text for text in texts)
    stated = re.findall(rf"\| `{name}` \| (confirmed|as described|reconstructed)", "".join(texts))
    fidelity = ALGORITHMS[name].fidelity
    assert set(stated) <= {fidelity}
    assert stated or fidelity not in ("confirmed", "reconstructed")

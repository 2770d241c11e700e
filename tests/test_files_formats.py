"""Each format is read whole, written back the same, or refused by its name."""

import gzip
import io
import json
import pickle
import shlex
import sqlite3
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet
import pytest
import rdata
import scipy.io
import scipy.sparse
import xlsxwriter
from conftest import MIRROR
from test_files import read

from rsreduce import InputError
from rsreduce.base import limits
from rsreduce.data import catalog
from rsreduce.data.files.loading import load_file
from rsreduce.data.files.options import FileOptions
from rsreduce.data.files.writing import check_output, write_reduced

pytestmark = pytest.mark.usefixtures("cli")  # for its scratch folder
CASES = MIRROR.parent / "cases"
X = np.array([[1.5, 0], [2.5, 7], [0, 8], [4.5, 9]])
Y = ["ill", "well", "ill", "well"]
FRAME = pd.DataFrame(X, columns=["u", "v"]).assign(kind=pd.Categorical(Y))
GENES = "u\t1.5\t2.5\t0\t4.5\nv\t0\t7\t8\t9\n"
DESCRIBED = GENES.replace("u\t", "u\tone gene\t").replace("v\t", "v\tanother\t")
SAMPLES = "s1\ts2\ts3\ts4\n"
ARFF = "@relation r\n@attribute u real % a remark\n@attribute v real\n@attribute k {ill,well} % 'another\n@data\n"


def load(name, **options):
    return load_file(Path(name), FileOptions(**options)).dataset


def assert_whole(dataset, labels=Y):
    assert (dataset.X.to_numpy().tolist(), dataset.y.tolist()) == (X.tolist(), labels)


TEXTS = {
    "t.arff": ARFF + "1.5\t0\till % why\n2.5 7 well, {3}\n{1 8}, {0.5}\n4.5,9,'well'\n",
    "t.dat": ARFF.replace("@data", "@inputs U, V\n@outputs K\n@data") + "1.5,0,ill\n2.5,7,well\n0,8,ill\n4.5,9,well",
    "orange.tab": "k\tu\tv\tn\nd\tc\tc\tstring\nclass\t\t\tmeta\nill\t1.5\t0\ta\nwell\t2.5\t7\tb\nill\t0\t8\tc\n"
    "well\t4.5\t9\td",
    "rses.tab": 'TABLE "t"\nATTRIBUTES 3\n u numeric 1\n v numeric 0\n k symbolic\nOBJECTS 4\n'
    '1.5 0 ill\n2.5,7,"well"\n0 8 ill\n4.5 9 well',
    "geo.txt": '!Series_title\t"T"\n!Sample_characteristics_ch1\t"k: ill"\t"k: well"\t"site: a"\t"k: well"\n'
    '!Sample_characteristics_ch1\t"site: a"\t"site: a"\t"k: ill"\t""\n'
    f"!series_matrix_table_begin\nID_REF\t{SAMPLES}{GENES}!series_matrix_table_end\n",
    "t.gct": f"#1.3\n2\t4\t1\t1\nid\tabout\t{SAMPLES}k\tna\till\twell\till\twell\n{DESCRIBED}",
}


@pytest.mark.parametrize("name", TEXTS)
def test_text_formats(name):
    assert_whole(read(TEXTS[name], name))
    assert_whole(read(gzip.compress(TEXTS[name].replace("\n", "\r\n").encode()), name + ".gz"))


def test_what_arff_and_keel_say_of_rows():
    assert "weights are ignored" in read(TEXTS["t.arff"], "t.arff").notes[0]
    assert read(TEXTS["t.dat"] + "\n1,1, unlabeled", "t.dat").y.isna().tolist() == [False] * 4 + [True]
    with pytest.raises(InputError, match="unknown attribute in @inputs"):
        read(TEXTS["t.dat"].replace("U, V", "U, W"), "t.dat")
    dated = "@relation r / @attribute d date \"dd/MM/yyyy'T'HH\" / @attribute k {a,b} / @data / 01/02/2020T05,a / ?,b"
    assert read(dated, "t.arff").X.d.tolist() == [pd.Timestamp("2020-02-01 05:00"), pd.NaT]


@pytest.mark.parametrize("first", [0, 1])
def test_libsvm(first):
    content = "+1 {0}:1.5\n-1 {0}:2.5 {1}:7 # a remark\n+1 {1}:8\n-1 {0}:4.5 {1}:9\n".format(first, first + 1)
    assert_whole(read(content, "table"), [1, -1, 1, -1])


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("t.cls", "4 2 1\n# ill well\n0 1 0 1\n"),
        ("t.cls", "4 2 1\n# ill well\nill well ill well\n"),
        ("t.labels", "ill\nwell\nill\nwell\n\n"),
        ("t.labels", '"state"\n"ill"\n"well"\n"ill"\n"well"'),
        ("t.labels", "ill, well, ill, well"),
        ("t.labels", "s4 well\ns3 ill\ns2 well\ns1 ill"),
        ("t.csv", "batch,sample,class\n1,s4,well\n1,s3,ill\n2,s2,well\n2,s1,ill"),
    ],
)
def test_labels_in_a_file_of_their_own(name, labels):
    Path(name).write_text(labels)
    assert_whole(read(f"#1.2\n2\t4\nName\tDescription\t{SAMPLES}{DESCRIBED}", "t.gct", labels=name))
    for drop in ([], ["About"]):
        assert_whole(read(f"gene\tabout\t{SAMPLES}{DESCRIBED}", "t.tsv", labels=name, transpose=True, drop=drop))


def test_labels_that_do_not_settle_the_classes():
    Path("three").write_text("a\nb\na\n")
    Path("sheet.csv").write_text("sample,state,batch\ns1,ill,1\ns2,well,1\ns3,ill,2\ns4,well,2\n")
    for labels, message in (("three", "3 labels, but the table has 4 rows"), ("sheet.csv", "one of: state, batch")):
        with pytest.raises(InputError, match=message):
            read(f"gene\t{SAMPLES}{GENES}", transpose=True, labels=labels)
    assert_whole(load("table.csv", transpose=True, labels="sheet.csv", target="state"))
    with pytest.raises(InputError, match="set labels"):
        read(f"#1.2\n2\t4\nName\tDescription\t{SAMPLES}{DESCRIBED}", "t.gct")


def test_matlab_labels_and_structs():
    flags, numbers = np.eye(2)[[0, 1, 0, 1]], np.array([1, 2, 1, 2])
    for content in (
        {"X": X, "Y": flags},
        {"X": X, "Y": scipy.sparse.csc_matrix(flags.T)},
        {"X": X, "Y": scipy.sparse.csc_matrix(numbers[:, None] * 1.0)},
        {"study": {"fea": X, "gnd": numbers, "names": np.array(list("abcd"), object)}},
    ):
        scipy.io.savemat("t.mat", content)
        assert_whole(load("t.mat"), numbers.tolist())
    scipy.io.savemat("t.mat", {"X": X, "Y": np.ones((4, 3))})
    with pytest.raises(InputError, match="Y does not give each row one class"):
        load("t.mat")


@pytest.mark.skipif(not hasattr(rdata, "write_rds"), reason="this version of rdata cannot write")
def test_r():
    rdata.write_rds("t.rds", FRAME)
    assert_whole(load("t.rds"))
    rdata.write_rda("t.rda", {"study": {"x": X, "y": pd.Categorical(Y)}})
    assert_whole(load("t.rda"))
    rdata.write_rda("t.rda", {"both": {"train": FRAME, "test": FRAME.assign(u=1.0)}})
    assert_whole(load("t.rda", sheet="both$train"))
    with pytest.raises(InputError, match=r"one of: both\.train, both\.test"):
        load("t.rda")


def test_parquet(monkeypatch):
    FRAME.set_axis(list("abcd")).to_parquet("t.pq")
    assert_whole(load("t.pq"))
    FRAME.assign(who=pd.array([10**17 + 1, 10**17 + 2, None, 1])).to_parquet("long.pq")
    pyarrow.parquet.write_table(pyarrow.parquet.read_table("long.pq").replace_schema_metadata(), "long.pq")
    assert len(set(load("long.pq", groups="who").groups)) == 4
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    for attempt in (lambda: load("t.pq"), lambda: check_output(Path("out.parquet"), [])):
        with pytest.raises(InputError, match="pip install pyarrow"):
            attempt()


def write_sqlite(name):
    connection = sqlite3.connect(name)
    FRAME.to_sql("t", connection)
    connection.close()


@pytest.mark.parametrize(
    ("kind", "write"),
    [
        ("Stata", lambda name: FRAME.to_stata(name, version=118)),
        ("Feather", FRAME.to_feather),
        ("pickle", lambda name: Path(name).write_bytes(pickle.dumps(FRAME))),
        ("JSON", FRAME.to_json),
        ("JSON", lambda name: FRAME.to_json(name, orient="records", lines=True)),
        ("JSON", lambda name: Path(name).write_text(json.dumps(X.tolist(), indent=1))),
        ("SQLite", write_sqlite),
        ("HTML", FRAME.to_html),
        ("HDF5", lambda name: Path(name).write_bytes(b"\x89HDF\r\n\x1a\n")),
        ("SPSS", lambda name: Path(name).write_bytes(b"$FL2@(#) SPSS DATA FILE")),
        ("SAS", lambda name: Path(name).write_bytes(b"HEADER RECORD*******LIBRARY")),
    ],
)
def test_other_formats_are_named_whatever_their_ending(kind, write):
    write("t.data")
    with pytest.raises(InputError, match=kind):
        load("t.data")


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".arff", ".parquet"])
def test_output_reads_back_the_same(suffix):
    Path("t.csv").write_text(
        "who;=it's 5%;code;day;note;skipped;class\n"
        "p1;0,1;1.1;13.02.2020;=1+1;1;1.1\n"
        "p1;?;1.10;;\"a, 'b' {c} 5% \\ é\";2;1.10\n"
        "p2;1.234,5;007;01.03.2020 10:30;;3;1.1\n"
        "p3;-1e-7;1.1;02.03.2020;-x;4;\n",
        encoding="utf-8",
    )
    options = {"groups": "who", "nominal": "code"}
    file = load_file(Path("t.csv"), FileOptions(**options))
    write_reduced(Path("out" + suffix), file.dataset, file, [3, 0, 1, 2])
    again = load("out" + suffix, **options)
    pd.testing.assert_frame_equal(again.X, file.dataset.X.iloc[:, :4])
    pd.testing.assert_series_equal(again.y, file.dataset.y)
    assert again.groups.tolist() == ["p1", "p1", "p2", "p3"]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_thousands_keep_their_value_without_the_column_that_showed_the_decimal_mark(suffix):
    Path("t.tsv").write_text("a\tb\tclass\n1.234\t0,5\tx\n950\t1,25\ty")
    file = load_file(Path("t.tsv"), FileOptions())
    write_reduced(Path("out" + suffix), file.dataset, file, [0])
    assert load("out" + suffix).X.a.tolist() == [1234, 950]


@pytest.mark.parametrize("suffix", [".csv", ".arff", ".parquet"])
def test_output_of_a_catalog_data_set(suffix):
    wine = catalog.load("wine")
    write_reduced(Path("out" + suffix), wine, None, [4, 1])
    again = load("out" + suffix)
    pd.testing.assert_frame_equal(again.X, wine.X.iloc[:, [1, 4]])
    assert again.y.astype(int).tolist() == wine.y.tolist()


@pytest.mark.parametrize("suffix", [".csv", ".arff"])
def test_output_of_paragraphs_and_of_an_empty_column(suffix):
    header = "@relation r\n@attribute s string\n@attribute e {t}\n@attribute class {a,b}\n@data\n"
    Path("t.arff").write_text(header + "'One, two,\\nthree\\n',?,a\nfour,?,b\n")
    file = load_file(Path("t.arff"), FileOptions())
    write_reduced(Path("out" + suffix), file.dataset, file, [0, 1])
    again = load("out" + suffix, header=True).X
    assert (again.s[0].split(), again.s[1], again.e.isna().all()) == (["One,", "two,", "three"], "four", True)


def far_corner_workbook():
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, 1)
        sheet.write(9999, 999, 1)
    return content.getvalue()


def saved(write):
    write(content := io.BytesIO())
    return content.getvalue()


LARGE = {
    "t.csv.gz": lambda: gzip.compress(b"1,2,3,4,a\n" * 1_000_000),
    "spaces.txt": lambda: b"1 2 3 4 a\n" * 1_000_000,
    "t.arff": lambda: ARFF + "{}\n" * 300_000,
    "t.libsvm": lambda: "1 1:1\n2 1900000:1\n",
    "t.gct": lambda: "#1.2\n50000\t1000\n",
    "t.xlsx": far_corner_workbook,
    "t.parquet": lambda: saved(pd.DataFrame(np.zeros((500_000, 4)), columns=list("abcd")).to_parquet),
    "t.mat": lambda: saved(lambda to: scipy.io.savemat(to, {"X": np.zeros((500_000, 4))})),
    "t.rds": lambda: gzip.compress(bytes(20_000_000)),
}


@pytest.mark.parametrize("name", LARGE)
def test_a_table_past_the_limit_is_refused_before_it_fills_memory(monkeypatch, name):
    monkeypatch.setattr(limits, "MOST_CELLS", 400_000)
    monkeypatch.setattr(limits, "MOST_UNPACKED_BYTES", 3_600_000)
    content = LARGE[name]()
    with pytest.raises(InputError, match="too many"):
        read(content, name)  # which also imports the reader
    tracemalloc.start()
    with pytest.raises(InputError):
        load(name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8_000_000


REDUCTS = {
    "ticket.csv": ["a"],
    "codes.csv --nominal code": ["code"],
    "blank_number.csv": ["a", "b"],
    **{name: ["day"] for name in ("date.csv", "date.arff", "date_slashes.csv", "date_dots.csv")},
    **{name: ["x1"] for name in ("one_hot.mat", "struct.mat", "x.data --labels x.labels")},
    **{name: ["b"] for name in ("semi.dat", "comment.arff", "weights.arff", "rses.tab")},
    **{name: ["g2"] for name in ("d.parquet", "d.rds", "list.RData", "geo_series_matrix.txt")},
    "genes.tsv --transpose --labels sheet.csv --target condition": ["g2"],
    "genes_annotated.tsv --transpose --labels labels.csv": ["g2"],
    "genes.gct --labels genes.cls": ["g2"],
    "geo_series_matrix.txt --labels labels.csv": ["g2"],
    "d.libsvm": ["f2"],
    "orange.tab": ["wind"],
}
QUESTIONS = {"label_first.csv": "classes: x0", "genes.tsv --transpose --labels sheet.csv": "condition, batch"}


@pytest.mark.skipif(not CASES.is_dir(), reason="needs the files of ../shared/cases")
@pytest.mark.parametrize("case", [*REDUCTS, *QUESTIONS])
def test_reported_cases(cli, case):
    arguments = [CASES / word if "." in word else word for word in shlex.split(case)]
    result = cli("reduce", *arguments, "--algorithm", "nrs", "--json")
    if case in QUESTIONS:
        assert (result.exit_code, "--target" in result.stderr, QUESTIONS[case] in result.stderr) == (2, True, True)
        return
    assert sorted(json.loads(result.stdout)["names"]) == REDUCTS[case]
    assert cli("init", *arguments, "-o", "plan.yaml").exit_code == 0
    assert cli("run", "plan.yaml", "--dry-run").exit_code == 0

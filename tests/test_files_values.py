"""Codes, dates and targets: each is read as it was meant, or reading stops."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import rdata
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from test_files import read

from rsreduce import InputError
from rsreduce.data.files.columns import numbers_in_text
from rsreduce.data.files.loading import load_file
from rsreduce.data.files.options import FileOptions

pytestmark = pytest.mark.usefixtures("cli")  # for its scratch folder


def column(cells, **options):
    lines = [f'"{cell}",{"ab"[row % 2]}' for row, cell in enumerate(cells)]
    return read("\n".join(["v,class", *lines]), **options).X.v


def classes(cells):
    return read("\n".join(["v,class", *(f"{row}.5,{cell}" for row, cell in enumerate(cells))])).y.tolist()


@pytest.mark.parametrize("codes", [["4.2", "4.20"], ["007", "7"], ["1e2", "100"], [str(10**17 + 1), str(10**17 + 2)]])
def test_codes_that_would_merge_keep_their_text(codes):
    assert column(codes, nominal="v").tolist() == classes(codes) == codes
    assert read(f"who,v,class / {codes[0]},1,a / {codes[1]},2,b", groups="who").groups.tolist() == codes


def test_plain_numeric_classes_stay_numbers_and_so_keep_their_order():
    assert classes(["10", "2", "2.0", "+1", "1", "-1"]) == [10, 2, 2, 1, 1, -1]
    assert classes(["0.5", "10.5", "2.5"]) == [0.5, 10.5, 2.5]


def test_codes_of_which_some_are_numbers_are_text():
    for words in (["PC 175", "A/5 211"], ["X", "Y"], ["V57", "E885"]):
        assert column([*range(100, 130), *words]).dtype == "category"
    with pytest.raises(InputError, match="'<5' is not a number"):
        column([*range(100, 115), *["<5"] * 30])


@pytest.mark.parametrize(
    "form", ["%Y/%m/%d", "%d.%m.%Y", "%m/%d/%Y", "%d-%m-%y", "%d %b %Y", "%B %d, %Y", "%d-%b-%y", "%d/%m/%Y %H:%M"]
)
def test_dates(form):
    days = pd.to_datetime(["2019-03-04", "1998-11-21", "2020-01-02"])
    assert column(days.strftime(form)).tolist() == days.tolist()


def test_times_with_zones_are_compared_in_one():
    assert column(["2022-06-01T12:00:00+02:00", "2022-06-01T10:00:00Z", "2022-06-01 05:00-0500"]).nunique() == 1


def test_the_order_of_day_and_month():
    assert column(["01/02/2020", "03/04/2020"], dates="month-first")[0].month == 1
    assert column(["01/02/2020", "03/04/2020"], dates="day-first")[0].month == 2
    with pytest.raises(InputError, match="could be swapped"):
        column(["13/02/2020", "02/13/2020"])
    with pytest.raises(InputError, match=r"line 3.*'02/13/2020' is not a date"):
        column(["13/02/2020", "02/13/2020"], dates="day-first")


def test_dates_that_do_not_exist():
    assert column(["2020-01-05", "0000-00-00", "NA"]).isna().tolist() == [False, True, True]
    with pytest.raises(InputError, match=r"line 3.*'2021-02-30' is not a date"):
        column(["2020-01-05", "2021-02-30"])
    assert column(["1.2.10", "1.3.11"]).dtype == "category"


def test_the_same_rules_serve_a_dataframe():
    assert np.array_equal(numbers_in_text(pd.Series(["1.5", " ", None, "2"])), [1.5, np.nan, np.nan, 2], equal_nan=True)
    assert numbers_in_text(pd.Series(["21 May 2024"]))[0] == np.datetime64("2024-05-21")
    assert numbers_in_text(pd.Series(["red", "NA", None])) is None


def test_a_mark_for_gaps_matches_however_the_number_is_written():
    assert column(["-999", "-999.0", "4"], missing=-999).isna().tolist() == [True, True, False]


def test_merged_cells_give_each_row_its_class():
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.merge_range(0, 0, 0, 1, "A title")
        sheet.write_row(1, 0, ["weight", "class"])
        sheet.write_column(2, 0, [1.5, 2.5, 3.5, 4.5, 5.5])
        sheet.merge_range(2, 1, 4, 1, "hen")
        sheet.merge_range(5, 1, 6, 1, "duck")
    assert read(content.getvalue(), "t.xlsx").y.tolist() == ["hen"] * 3 + ["duck"] * 2


@pytest.mark.parametrize(
    ("header", "row", "message"),
    [
        ([], lambda n: f"{n % 3},{n / 7},{30 + n % 25}", "looks like classes: x0"),
        ([], lambda n: f"{'LRB'[n % 3]},{n % 4},{n % 5}", "looks like classes: x0"),
        (["v,class,label,w"], lambda n: f"{n / 7},{n % 2},{n % 3},{n % 4}", "one of: class, label"),
    ],
)
def test_a_doubtful_target_is_asked_for(header, row, message):
    content = "\n".join([*header, *map(row, range(90))])
    with pytest.raises(InputError, match=message):
        read(content)
    assert len(read(content, target="last").y) == 90


def test_many_numbered_classes_are_no_cause_for_doubt():
    assert read("\n".join(f"{n % 2},{n / 7},{1 + n % 30}" for n in range(90))).y.nunique() == 30


def test_the_default_target_passes_over_columns_with_other_roles():
    assert read("v,kind,who,note / 1.5,a,p,x / 2.5,b,q,y", groups="who", drop="note").y.name == "kind"


def test_numbers_that_may_be_names_are_asked_about():
    with pytest.raises(InputError, match="set header"):
        read("7157,672,1956,4609,0 / 0.5,1.5,2.5,3.5,0.5 / 4.5,5.5,6.5,7.5,0.5")


CELLS = st.sampled_from(
    ["1", "2.50", "-3e2", "", "?", "NA", " 7", '"8"', "0.1234567890123456789", "true", '"a b"', "x1"]
)


@given(st.lists(st.tuples(CELLS, CELLS, CELLS), min_size=1, max_size=6))
def test_a_regular_file_reads_as_one_that_needs_tidying(rows):
    def outcome(footnote):
        lines = ["u,v,class", "1,2,a", *map(",".join, rows), "3,4,b", *footnote]
        try:
            dataset = read("\n".join(lines), header=True)
        except InputError as error:
            return str(error)
        return dataset.X.to_csv(), dataset.X.dtypes.astype(str).tolist(), dataset.y.to_csv()

    assert outcome([]) == outcome(["A footnote"])


@pytest.mark.parametrize("bad_row", ["1,2", "1,2,3,a", '"1,2",a'])
def test_a_slipped_row_far_down_is_refused(bad_row):
    with pytest.raises(InputError, match="line 50002 has"):
        read("u,v,class\n" + "1.5,2,a\n3,4,b\n" * 25_000 + bad_row + "\n5,6,a\n")


@pytest.mark.parametrize("width", [2, 1200])
def test_text_far_down_and_in_wide_files_keeps_its_spelling(width):
    rows = [[*["1"] * width, "1.1"]] * (300_000 // width**2 + 2) + [["more", *["2"] * (width - 1), "1.10"]] * 2
    dataset = read("\n".join(map(",".join, rows)), header=False)
    assert (set(dataset.X.x0), set(dataset.y)) == ({"1", "more"}, {"1.1", "1.10"})


def test_without_a_header_words_of_their_own_in_the_first_column_may_be_the_classes():
    votes = " / ".join(f"{['left', 'right'][n % 2]},{'yn'[n % 3 % 2]},{'yn'[n % 5 % 2]}" for n in range(30))
    with pytest.raises(InputError, match="looks like classes: x0"):
        read(votes)
    assert read(votes, target="first").y.nunique() == 2
    board = " / ".join(f"{'xo'[n % 2]},{'xo'[n % 3 % 2]},{['won', 'lost'][n % 5 % 2]}" for n in range(30))
    assert set(read(board).y) == {"won", "lost"}


@pytest.mark.parametrize("mark", [-99.9, "-99,9"])
@pytest.mark.parametrize("content", ["v;class / 1,5;a / -99,9;b / 2,5;a", "v,class / 1.5,a / -99.9,b / 2.5,a"])
def test_a_gap_may_be_marked_with_either_decimal_mark(content, mark):
    assert read(content, missing=mark).X.v.isna().tolist() == [False, True, False]


@pytest.mark.parametrize("options", [{}, {"decimal": ","}])
def test_a_workbooks_own_numbers_keep_their_value_beside_text_with_decimal_commas(options):
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate([["typed", "text", "class"], [1.234, "1,5", "a"], [2.125, 3.125, "b"]]):
            sheet.write_row(row, 0, cells)
    assert read(buffer.getvalue(), "t.xlsx", **options).X.to_numpy().tolist() == [[1.234, 1.5], [2.125, 3.125]]


def test_a_wide_tables_nominal_columns_are_read_as_each_would_be_alone():
    random = np.random.RandomState(0)
    kinds = [["0", "1", "2.0", "?"], ["Yes", "yes", "no"], ["7", "007", "-9"], ["0.5", "NA", "-9"]]
    columns = [random.choice(kinds[number % 4], 8) for number in range(120)]
    text = pd.DataFrame(np.transpose(columns)).add_prefix("v").assign(label=list("ab") * 4).to_csv(index=False)
    wide = read(text, nominal="all", missing=-9, header=True)
    for name, cells in zip(wide.X, columns, strict=True):
        pd.testing.assert_series_equal(wide.X[name], column(cells, nominal="v", missing=-9, header=True).rename(name))
    assert sum("Read as one" in note for note in wide.notes) == sum({"Yes", "yes"} <= set(cells) for cells in columns)


@pytest.mark.skipif(not hasattr(rdata, "write_rda"), reason="this version of rdata cannot write")
def test_a_target_in_another_case_does_not_make_attributes_of_the_labels_beside_an_r_table():
    table = pd.DataFrame({"a": [1.5, 2.5, 3.5, 4.5], "Kind": [0.0, 1.0, 0.0, 1.0]})
    rdata.write_rda("t.rda", {"table": table, "y": table.Kind.to_numpy()})
    assert list(load_file(Path("t.rda"), FileOptions(target="kind")).dataset.X) == ["a"]

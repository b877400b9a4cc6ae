from datetime import date, datetime, time, timedelta
from zipfile import ZipFile

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font

from cdlang.support.errors import CdlangError
from cdlang.tables.cell_formats import UnknownFormat, shown
from cdlang.tables.datasets import read_dataset
from tests.models.samples import model_of
from tests.tables.applying import apply_model

MOMENT = datetime(2024, 3, 5, 14, 7, 9)


@pytest.mark.parametrize(
    ("value", "format", "text"),
    [
        (7, "00000", "00007"),
        (0.1 + 0.2, "General", "0.3"),
        (1 / 3, "General", "0.333333333"),
        (-1500.0, "General", "-1500"),
        (445551234567, "General", "445551234567"),
        (1.5e-12, "General", "1.5E-12"),
        (2.675, "0.00", "2.68"),
        (-0.001, "0.00", "0.00"),
        (0.5, "#.##", ".5"),
        (-1234.5, '"$"#,##0.00', "-$1,234.50"),
        (-1234.5, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "($1,234.50)"),
        (0, '_(* #,##0.00_);_(* \\(#,##0.00\\);_(* "-"??_);_(@_)', "-"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (1234567, '0.0,,"M"', "1.2M"),
        (0.256, "0.0%", "25.6%"),
        (12345.678, "0.00E+00", "1.23E+04"),
        (0.00099999, "0.0E+00", "1.0E-03"),
        (5551234, "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "555-1234"),
        (2125551234, "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "(212) 555-1234"),
        (1.75, "# ?/?", "1 3/4"),
        (5, "@", "5"),
        (True, "General", "TRUE"),
        ("x", '0;0;0;"<"@">"', "<x>"),
        (MOMENT, "mm-dd-yy", "3/5/2024"),
        (MOMENT, "yyyy\\-mm\\-dd hh:mm:ss", "2024-03-05 14:07:09"),
        (MOMENT, "[$-F800]dddd, mmmm dd, yyyy", "Tuesday, March 05, 2024"),
        (date(2024, 3, 5), "DD.MM.YY;@", "05.03.24"),
        (time(0, 7), "h:mm AM/PM", "12:07 AM"),
        (time(0, 7, 9, 260_000), "mm:ss.0", "07:09.3"),
        (timedelta(hours=30, minutes=5), "[h]:mm", "30:05"),
    ],
)
def test_what_a_sheet_shows(value, format, text):
    assert shown(value, format) == text


def test_month_names_in_another_language_are_not_guessed():
    with pytest.raises(UnknownFormat):
        shown(MOMENT, "[$-407]d. mmmm yyyy")


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    book.active.append(["nothing here"])
    sheet = book.create_sheet("Q3")
    for row in (
        ["Report"],
        [],
        ["n", "input", "twice"],
        [7, "id =1+1", "=A4*2"],
        [],
        [8, "id 007"],
    ):
        sheet.append(row)
    sheet.append([9, "none"])
    sheet["A4"].number_format, sheet["C3"].font = "000", Font(bold=True)
    return book


def saved(book, path, change=lambda name, part: part, extra=()):
    book.save(plain := path.with_name("plain.xlsx"))
    with ZipFile(plain) as before, ZipFile(path, "w") as after:
        for name in before.namelist():
            after.writestr(name, change(name, before.read(name)))
        for name in extra:
            after.writestr(name, "<x/>")
    return path


def with_result(_, part):
    return part.replace(b"<v />", b"<v>14</v>").replace(b"<v></v>", b"<v>14</v>")


def test_a_dataset_from_a_sheet(book, tmp_path):
    wrong_size = lambda name, part: with_result(name, part).replace(b"A1:C7", b"A1:A1")  # noqa: E731
    path = saved(book, tmp_path / "a.xlsx", wrong_size)
    dataset = read_dataset(path, sheet="q3", question="n", answer="twice")
    assert [(x.question, x.answer, x.place.line) for x in dataset.train] == [(("007",), "14", 4)]
    assert dataset.unlabelled == (("8",), ("9",))
    with pytest.raises(CdlangError, match='no sheet "Q4"; it has "Sheet" and "Q3"'):
        read_dataset(path, sheet="Q4")
    with pytest.raises(CdlangError, match='no column is called "n"') as raised:
        read_dataset(path, question="n", answer="twice")
    assert raised.value.hint == 'for another sheet, give `sheet`: "Q3"'
    with pytest.raises(CdlangError, match="the formula in C4 has no result"):
        read_dataset(tmp_path / "plain.xlsx", sheet="Q3", question="n", answer="twice")


def test_a_copy_keeps_sheets_formulas_results_and_formats(book, tmp_path):
    chart = BarChart()
    chart.add_data(Reference(book["Q3"], 1, 4, 1, 7))
    book["Q3"].add_chart(chart)
    path, target = saved(book, tmp_path / "a.xlsx", with_result), tmp_path / "b.xlsx"
    assert apply_model(model_of("after_id"), path, target, sheet="Q3").rows == 3
    copy = openpyxl.load_workbook(target)
    sheet = copy["Q3"]
    assert [(cell.value, cell.data_type) for cell in sheet["D"][2:] if cell.value] == [
        *(("answer", "s"), ("=1+1", "s"), ("007", "s"), ("#N/A", "e"))
    ]
    assert (sheet["C4"].value, sheet["A4"].number_format) == ("=A4*2", "000")
    assert sheet["D3"].font.bold and copy["Sheet"]["A1"].value == "nothing here"
    assert openpyxl.load_workbook(target, data_only=True)["Q3"]["C4"].value == 14
    assert "xl/charts/chart1.xml" in ZipFile(target).namelist()


def test_the_error_says_what_a_copy_would_lose(book, tmp_path):
    sparklines = b'<extLst><ext uri="{05C60535-1F16-4fd2-B633-F4F36F0B64E0}"/></extLst></worksheet>'
    path = saved(
        book,
        tmp_path / "a.xlsx",
        lambda _, part: part.replace(b"</worksheet>", sparklines),
        ["xl/threadedComments/threadedComment1.xml", "xl/calcChain.xml"],
    )
    with pytest.raises(CdlangError, match="would lose threaded comments and some sparkline group"):
        apply_model(model_of("after_id"), path, tmp_path / "b.xlsx", sheet="Q3")
    assert not (tmp_path / "b.xlsx").exists()


def test_filling_never_replaces_a_formula(book, tmp_path):
    path = saved(book, tmp_path / "a.xlsx", lambda _, x: x.replace(b'"C4"', b'"C4" t="str"'))
    with pytest.raises(CdlangError, match="filling C4 would lose its formula"):
        apply_model(model_of("after_id"), path, tmp_path / "b.xlsx", 2, sheet="Q3")


def test_a_sheet_becomes_csv_and_csv_a_sheet_of_text(book, tmp_path):
    model, path = model_of("after_id"), saved(book, tmp_path / "a.xlsx", with_result)
    apply_model(model, path, tmp_path / "b.csv", sheet="Q3")
    table = "n,input,twice,answer\n007,id =1+1,14,'=1+1\n8,id 007,,007\n9,none,,#N/A\n"
    assert (tmp_path / "b.csv").read_text() == table
    apply_model(model, tmp_path / "b.csv", tmp_path / "c.xlsx", "again")
    row = openpyxl.load_workbook(tmp_path / "c.xlsx").active[2]
    assert [(x.value, x.data_type) for x in (row[0], row[-1])] == [("007", "s"), ("=1+1", "s")]

import subprocess
import sys

import pytest

from lambdaci.errors import BadInput
from lambdaci.spreadsheets import Sheet, read_sheet, square

SAVED = {
    "clean": "a,b,c\n1.5,2,0.125\n4,1e-3,6\n",
    "excel": "\ufeffa,b,c\r\n1.5,2,0.125\r\n4,1e-3,6\r\n",
    "semicolons": "a;b;c\n1,5;2;0,125\n4;1e-3;6\n",
    "announced": "sep=;\na;b;c\n1,5;2;0,125\n4;1e-3;6\n",
    "quoted commas": 'a,b,c\n"1,5",2,"0,125"\n4,1e-3,6\n',
    "tabs": "a\tb\tc\n1.5\t2\t0.125\n4\t1e-3\t6",
    "write.csv": '"","a","b","c"\n"1",1.5,2,0.125\n"2",4,1e-3,6\n',
    "write.csv2": '"";"a";"b";"c"\n"1";1,5;2;0,125\n"2";4;1e-3;6\n',
    "write.table": '"a" "b" "c"\n"1" 1.5 2 0.125\n"2" 4 1e-3 6\n',
    "write.table, no quotes": "a b c\n1 1.5 2 0.125\n2 4 1e-3 6\n",
    "write.table, rows dropped": "a\tb\tc\n3\t1.5\t2\t0.125\n7\t4\t1e-3\t6\n",
    "write.table, named rows": "a;b;c\nmon;1,5;2;0,125\ntue;4;1e-3;6\n",
    "write.table, resampled": '"a","b","c"\n"7",1.5,2,0.125\n"7.1",4,1e-3,6\n',
    "pandas, no index label": "a,b,c\n0,1.5,2,0.125\n1,4,1e-3,6\n",
    "year as title": "2024\na,b,c\n1.5,2,0.125\n4,1e-3,6\n",
    "padded year": "2024,,\nFloods,,\na,b,c\n1.5,2,0.125\n4,1e-3,6\n",
    "zero-width space": "a\u200b,b,c\n1.5,2\u200b,0.125\n4,1e-3,6\n",
    "pandas": ",a,b,c\n0,1.5,2,0.125\n1,4,1e-3,6\n",
    "savetxt": "# a b c\n1.5 2 0.125\n4 1e-3 6\n",
    "savetxt with commas": "# a,b,c\n1.5,2,0.125\n4,1e-3,6\n",
    "title": "Floods, 2020\n\na,b,c\n1.5,2,0.125\n4,1e-3,6\n",
    "padded title": "Floods,,\n,,\na,b,c\n1.5,2,0.125\n,,\n4,1e-3,6\n\n\n",
    "margins": ",,,,\n,a,b,c,\n,1.5,2,0.125,\n,4,1e-3,6,\n",
    "spaces": "a , b , c\n1.5 , 2 , 0.125\n4, 1e-3, 6 \n",
}


@pytest.mark.parametrize("form", SAVED)
def test_every_saved_form_gives_the_same_table(form, tmp_path):
    (tmp_path / "a.csv").write_bytes(SAVED[form].encode())
    sheet = read_sheet(tmp_path / "a.csv")
    assert sheet.header[sheet.labelled :] == ["a", "b", "c"]
    cells = [[sheet.plain(cell) for cell in row.cells[sheet.labelled :]] for row in sheet.rows()]
    assert cells == [["1.5", "2", "0.125"], ["4", "1e-3", "6"]]


@pytest.mark.parametrize("first", ["1.5,,3", "NA,2.5,3", ",2.5,3", "1.5,oops,3", "x,y,z"])
def test_a_bad_first_row_is_not_taken_for_a_title(first):
    assert next(Sheet(f"a,b,c\n{first}\n1,2,3\n4,5,6\n").rows()) == (2, first.split(","))


@pytest.mark.parametrize(
    ("text", "cell", "plain"),
    [
        ("a;b\n1,234;2\n", "1,234", "1.234"),
        ("a;b\n1,5;2\n", "1.234,5", "1234.5"),
        ("a,b\n1.5,2\n", "1,234,567", "1234567"),
        ("a,b\n1.5,2\n", "1 234.5", "1234.5"),
        ("a,b\n1.5,2\n", "−0.10", "-0.10"),
        ("a,b\n1.5,2\n", "max(a,b)", "max(a,b)"),
    ],
)
def test_numbers_keep_their_digits(text, cell, plain):
    assert Sheet(text).plain(cell) == plain


@pytest.mark.parametrize(("text", "cell"), [("a\tb\n1,234\t2\n", "1,234"), ("a;b\n1,5;1.234\n", "1.234")])
def test_an_ambiguous_number_is_refused(text, cell):
    with pytest.raises(BadInput, match="thousands separator"):
        Sheet(text).plain(cell)


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("a,b\n1,5,2\n3,5,4\n", 3),
        ("a,b\n1,5,2\n2,5,4\n", 3),
        ('"a","b"\n1,5,2\n2,5,4\n', 3),
        ("a,b,\n1,5,2,5,\n2,5,4,5,\n", 4),
        ("a,b\n1,234,2\n3,500,4\n", 3),
        ("a,b\n1,234.5,2\n2,500.5,4\n", 3),
        ("a b\n1 234 2.5\n2 500 4\n", 3),
        ("a,b\n1,5,2,5\n3,5,4,5\n", 4),
        ("# a,b\n1,5,2,5\n3,5,4,5\n", 4),
        ("day,a\nmon,1,5\ntue,2,5\n", 3),
        ("a;b\n1,5;2;3\n2,5;4;5\n", 3),
        ("a;b\n7;2;3\n9;4;5\n", 3),
        ("a;b\n1;2;3;4\n5;6;7;8\n", 4),
    ],
)
def test_a_short_header_is_refused(text, cells):
    for read in (Sheet, square):
        with pytest.raises(BadInput, match=f"line 2 has {cells} cells, but line 1 names 2 columns"):
            read(text)


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ('"a","b"\n"1",5,2\n"2",5,4\n', ["", "a", "b"]),
        ("a b\n1 5 2\n2 5 4\n", ["", "a", "b"]),
        ("a,b,\n1,5,2\n2,5,4\n", ["a", "b", ""]),
        ("Floods, summer\n\n1.5,2,3,4\n2,5,4,1\n", None),
    ],
)
def test_what_a_short_first_row_means(text, header):
    assert Sheet(text).header == header


def test_a_long_row_is_refused():
    with pytest.raises(BadInput, match="line 4: there are more cells"):
        list(Sheet("a,b\n1,2\n3,4\n5,6,7\n").rows())


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("0,1.5\n2,0\n", None),
        ("0;1,5\n2;0\n", None),
        ("Title\n0 1.5\n2 0\n", None),
        ("a,b\n0,1.5\n2,0\n", ["a", "b"]),
        ("0,1\n0,1.5\n2,0\n", ["0", "1"]),
        ("a,0,1.5\nb,2,0\n", ["a", "b"]),
        (",a,b\na,0,1.5\nb,2,0\n", ["a", "b"]),
        (",a,b\nb,2,0\na,0,1.5\n", ["a", "b"]),
        (",1,2\n1,0,1.5\n2,2,0\n", ["1", "2"]),
        ('"","V1","V2"\n"1",0,1.5\n"2",2,0\n', ["V1", "V2"]),
        ('"a" "b"\n"a" 0 1.5\n"b" 2 0\n', ["a", "b"]),
        ("from,a,b\na,0,1.5\nb,2,0\n", ["a", "b"]),
    ],
)
def test_square_matrices(text, labels):
    assert square(text) == (labels, [["0", "1.5"], ["2", "0"]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,1.5,2\n0.5,1,0\n", "not square"),
        ("0,1.5\n0.5,1\n2,3\n", "it has 3 rows and 2 columns"),
        ("a,b,c\n" + "0,1,2\n" * 4, "it has 4 rows and 3 columns"),
        (",a,b\na,0,1\nb,1,0\nc,1,1\nd,1,1\n", "it has 4 rows and 2 columns"),
        ("0,1,2\n1,,2\n2,1,0\n", "line 2, column 2: the cell is empty"),
        ("a,a\n0,1\n1,0\n", "used twice"),
        (",a,b\na,0,1\nc,1,0\n", "not those above it"),
        ('0,1\n1,"0\n', "line 2: .*quotation"),
        ("\n\n", "empty"),
    ],
)
def test_bad_matrices(text, message):
    with pytest.raises(BadInput, match=message):
        square(text)


def test_numpy_is_not_loaded():
    code = "import sys, lambdaci.spreadsheets; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

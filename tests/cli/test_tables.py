"""No row is dropped from an answer, or added to it, without a word."""

import re
from pathlib import Path

import numpy as np
import pytest
from program import HOST_SUM, load, reducebench, refusal, result_of, saved

REDUCE = f"reduce {HOST_SUM} --input a.csv"


def read(text, flags=""):
    Path("a.csv").write_text(text)
    result = result_of(REDUCE, "--type f64", flags)
    return result.case["expected"], " ".join((result.stderr + result.stdout).split())


@pytest.mark.parametrize(
    ("text", "flags", "total", "account"),
    [
        ('"x" "y"\n"1" 1.5 10\n"2" 2.5 20\n', "--column y", "30", "column 3 ('y'), lines 2 to 3"),
        ('"x"\t"y"\n"a"\t1.5\t10\n"b"\t2.5\t20\n', "--column x", "4", "column 2 ('x')"),
        ('"x"\n"1" 1.5\n"2" 2.5\n', "--column x", "4", "header on line 1"),
        ("a,1\nb,2\n", "", "3", "2 numbers from column 2, lines 1 to 2; no header; no line passed"),
        ("name,v\nann,pending\nbob,5\ncy,6\n", "--column v", "11", "line 2 ('ann,pending')"),
        ("name,v\nann,pending\nbob,5\ncy,6\n", "", "11", "passed over as a row of units"),
        (
            "Title\n\nv\n1\n\n# 7\n2\n\n",
            "",
            "3",
            "line 1 ('Title'), line 5 (empty), line 6 ('# 7')",
        ),
        ("v\n1\n" + "\n" * 9 + "2\n", "", "3", "and 6 more"),
        ("k,v\na,1\nSubtotal,1\nb,2\n", "", "4", "line 3 was counted, but 'Subtotal'"),
        ("a 1\n# run 5\nb 2\n", "", "3", "line 2 ('# run 5')"),
        ('k,v\nbolt,1\n",2\n",4\n', "--column v", "5", "lines 3 to 4 were read as one row"),
        ("2023,1\n2024,2\n", "--column 1", "4047", "no header"),
    ],
)
def test_it_says_what_it_read(text, flags, total, account):
    expected, said = read(text, flags)
    assert expected == total
    assert account in said


@pytest.mark.parametrize(
    ("text", "flags", "line", "readings"),
    [
        ("order,total\n#1001,10\n#1002,20\n1003,5\n", "--column total", 2,
         {"--hash-lines data": "35", "--hash-lines comments": "5"}),
        ("region,2024\nN,20\nS,40\n", "", 1, {"--header 1": "60", "--header none": "2084"}),
        ("2024\n20\n40\n", "", 1, {"--header 1": "60"}),
        ("#1,10\n#2,20\n3,5\n", "--column 2", 1, {"--hash-lines data": "35"}),
        ("2023,2024\n1,2\n3,4\n", "--column 2", 1, {"--header 1": "6", "--header none": "2030"}),
        (",0\n0,1.5\n1,2.5\n2,3.5\n", "--column 2", 1, {"--header 1": "7.5"}),
        ("0,1\n0.5,1.5\n1.5,2.0\n", "--column 2", 1, {"--header 1": "3.5", "--header none": "4.5"}),
        ('item,amount\na,"1,234"\nb,"2,345"\nc,12\n', "", 2,
         {"--decimal point": "3591", "--decimal comma": "15.579"}),
        ("1,5\n2,25\n", "", 1, {"--decimal comma": "3.75"}),
        ("day,item,total\n,-,-\n2024-01-05,bolt,1234.50\n2024-02-11,nut,19.75\n",
         "--column total", 2, {"--skip 2": "1254.25"}),
        ("k,v\na,1\nb,\nc,2\n", "", 3, {"--skip 3": "3"}),
        ("k,v\na,1\nb,2\nTotal,3\n", "", 4, {"--skip 4": "3", "--skip none": "6"}),
        ("x,y\nr,1,10\ns,2,20\n", "--column 3", 2, {"--skip 1": "30"}),
    ],
)  # fmt: skip
def test_a_refusal_names_the_line_and_the_flags_that_settle_it(text, flags, line, readings):
    Path("a.csv").write_text(text)
    message = refusal(REDUCE, "--type f64", flags)
    assert f"line {line}:" in message
    for flag, total in readings.items():
        assert flag in message
        assert float(read(text, f"{flags} {flag}")[0]) == pytest.approx(float(total), rel=1e-15)


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        (
            "item,amount\na,$5.00\nb,$6.50\n",
            "",
            "line 2: '$5.00' is not a number, because of its '$'",
        ),
        ("id;share\n1;5,5 %\n2;7 %\n", "--column share", "because of its '%'"),
        ("item,amount\na,5.00 USD\n", "", "because of its 'USD'"),
        ("x y\n1 1.5 10\n2 2.5 20\n", "--column y", "line 1: it has 2 names for 3 columns"),
        ("my name v w\na 1 2\nb 3 4\n", "--column v", "line 1: it has 4 names for 3 columns"),
        ("colour,n\n#ff0000,1\n#00ff00,2\n", "", "--hash-lines data"),
        ("v\n1\n", "--header 9", "line 9: there is nothing there"),
        ("v\n1\n", "--skip 5..2", "--skip '2'"),
        ("v\n1\n", "--decimal dot", "choose point or comma"),
    ],
)
def test_a_refusal_names_the_cause(text, flags, cause):
    Path("a.csv").write_text(text)
    assert cause in refusal(REDUCE, flags)


def test_the_layout_is_stored_and_repeated():
    assert read('junk"\nv\n1\n2\n4\n8\n', "--header 2 --skip 3,5..5")[0] == "10"
    assert load("out.json")["cases"][0]["name"].endswith("/header:2/skip:3,5")
    assert result_of("reduce --like out.json", out="again.json").case["expected"] == "10"
    assert "need a text file" in refusal("--header 1")


def test_text_that_is_read_as_f32_says_so():
    Path("a.csv").write_text("212135216\n1\n")
    said = " ".join(reducebench(REDUCE).stdout.split())
    assert re.search(r"text was rounded to f32.*--type f64.* 212135220", said)


def test_bf16_as_ml_dtypes_saves_it_and_as_bits():
    bits = np.array([0x3FC0, 0x4020], np.uint16)  # 1.5 and 2.5
    np.save("void.npy", bits.view("V2"))
    np.save("bits.npy", bits)
    assert result_of(f"reduce {HOST_SUM} --input void.npy --type bf16").case["expected"] == "4"
    assert "--type bf16" in refusal(f"reduce {HOST_SUM} --input void.npy")
    assert "tofile" in reducebench(f"reduce {HOST_SUM} --input bits.npy --type bf16").stderr


@pytest.mark.parametrize(
    ("text", "flags", "n"),
    [
        ("k,v\na,1\nb,\nc,NA\nd,5\n", "--column v", 4),
        ("k,v\na,\nb,1\nc,n/a\nd,5\ne,\n", "--column v", 5),
        ("7,1\n8,\n,\n9,5\n", "--column 2", 4),
        ('v\n""\n1\n\nnull\n5\n\n', "", 5),
    ],
)
def test_a_missing_cell_is_nan_for_the_operators_that_skip_nan(text, flags, n):
    Path("a.csv").write_text(text)
    result = result_of("reduce --device host --strategy exact --op nanmean --input a.csv", flags)
    assert (result.case["value"], result.case["n"]) == ("3", n)
    assert f"{n - 2} missing, and read as NaN" in result.case["notes"]["read"]


def test_a_footer_is_no_row_of_missing_cells():
    Path("a.csv").write_text("k,a,b\nx,1,2\ny,3,4\nSource: ours\n")
    assert "--skip 4" in refusal("reduce --op nansum --input a.csv --axis 1")


@pytest.mark.parametrize("cell", ["", "NA"])
@pytest.mark.parametrize(
    ("ops", "advice"), [("mean", "nanmean"), ("nanmax,std", "nanstd"), ("argmax", None)]
)
def test_for_others_the_refusal_names_the_nan_form(cell, ops, advice):
    Path("a.csv").write_text(f"k,v\na,1\nb,{cell}\nc,2\n")
    line = refusal("reduce --input a.csv --op", ops)
    assert "line 3" in line
    assert re.findall(r"--op (\w+)", line) == ([advice] if advice else [])


@pytest.mark.parametrize(
    "text",
    [
        "1,2\n3,\n5,6\n",
        "1 2\n3 nan\n5 6\n",
        "day,a,b\nMon,1,2\nTue,3,\nWed,5,6\n",
        ",a,b\n0,1,2\n1,3,\n2,5,6\n",
        '"a";"b"\n"1";1,0;2\n"2";3,0;NA\n"3";5,0;6\n',
    ],
)
def test_with_an_axis_a_table_is_a_matrix(text):
    Path("a.csv").write_text(text)
    flags = "--device host --strategy tuned --op nansum --input a.csv --axis"
    assert (saved(flags, "0").tolist(), saved(flags, "1").tolist()) == ([9, 8], [3, 3, 11])


def test_the_outputs_of_columns_bear_their_names():
    Path("a.csv").write_text("day,rain,sun\nMon,1,\nTue,3,\nWed,5,6\n")
    shown = reducebench("reduce --device host --op nanmean --input a.csv --axis 0").stdout
    assert re.search(r"^  rain +3 .*\n  sun +6 ", shown, re.MULTILINE)

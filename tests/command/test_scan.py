"""`viaduct scan`: its results, its pictures and its input."""

import numpy as np
import pytest
from PIL import Image

ACCUMULATE = {"sum": np.add, "min": np.minimum, "max": np.maximum}
TYPES = {"i32": "<i4", "u32": "<u4", "i64": "<i8", "u64": "<u8", "f32": "<f4", "f64": "<f8"}


def printed(viaduct, *arguments, **options):
    return " ".join(viaduct.run("scan", "--print", *arguments, **options)[0].split())


def test_gaps_and_a_total_row_are_left_out_with_a_warning(viaduct):
    ledger = "item,amount\nrent,$900\nfood,n/a\nrefund,(50)\nfuel,150\nTotal,1000\n"
    output, errors = viaduct.run("scan", "--print", "--column", "amount", piped=ledger)
    assert output.split() == ["900", "850", "1000"]
    assert "total" in errors.lower() and "line 3" in errors


def test_the_default_input(viaduct):
    assert printed(viaduct) == "3 4 11 11 15 16 22 25"
    assert printed(viaduct, "--exclusive") == "0 3 4 11 11 15 16 22"


@pytest.mark.parametrize("op", ACCUMULATE)
@pytest.mark.parametrize(("count", "kind"), [(1, "i64"), (2, "f32"), (13, "i32"), (128, "f64")])
def test_the_steps_reach_the_scan(viaduct, op, count, kind):
    values = np.random.default_rng(count).integers(-9, 10, count)
    flags = ("--values", ",".join(map(str, values)), "--op", op, "--type", kind)
    flags += ("--view", "steps", "--headless", "--size", "160x90")
    expected = ACCUMULATE[op].accumulate(values).tolist()
    assert viaduct.json("scan", *flags)["result"] == expected
    assert viaduct.json("scan", *flags, "--exclusive")["result"][1:] == expected[:-1]


@pytest.mark.parametrize("view", [("--view", "steps"), ("--count", 100000, "--frames", 3)])
def test_both_apis_draw_the_same(viaduct, view):
    pictures = []
    for api in ("vulkan", "opengl"):
        flags = ("--api", api, "--headless", "--validate", "--check", "--output", "scan.png")
        assert viaduct.json("scan", *view, *flags)["checked"] is True
        below_the_timing = np.asarray(Image.open(viaduct.folder / "scan.png"))[70:]
        pictures.append(below_the_timing)
    assert np.array_equal(*pictures)
    assert 0.01 < (pictures[0][..., :3].max(axis=2) > 150).mean() < 0.5


@pytest.mark.parametrize("size", ["1x1", "3000x20"])
@pytest.mark.parametrize("view", ["steps", "live"])
def test_extreme_values_and_sizes_are_drawn(viaduct, view, size):
    flags = ("--view", view, "--size", size, "--headless", "--frames", 9)
    assert viaduct.json("scan", "--values", "1e308,-1e308,1e-320,inf,nan", *flags)["frames"] == 9


def test_nan_spreads(viaduct):
    for op in ACCUMULATE:
        assert printed(viaduct, "--values", "2,nan,1", "--op", op) == "2 nan nan"


def test_a_sum_wraps_with_a_warning(viaduct):
    output, errors = viaduct.run("scan", "--print", "--type", "i32", "--values", "1,2147483647")
    assert output.split() == ["1", "-2147483648"]
    assert "wrapped round at value 2" in errors
    assert viaduct.run("scan", "--print", "--values", "1,2147483647") == ("1\n2147483648\n", "")


def test_the_type_is_inferred(viaduct):
    for values, kind, result in [
        ("-1,9007199254740994", "i64", [-1, 9007199254740993]),
        ("1,18446744073709551614", "u64", [1, 18446744073709551615]),
        ("1,0.5", "f64", [1, 1.5]),
    ]:
        report = viaduct.json("scan", "--print", "--values", values)
        assert (report["type"], report["result"]) == (kind, result)


@pytest.mark.parametrize("kind", TYPES)
def test_npy_keeps_its_type(viaduct, kind):
    values = np.arange(5000).astype(TYPES[kind].replace("<", ">"))
    np.save(viaduct.folder / "a.npy", values)
    report = viaduct.json("scan", "--print", "a.npy")
    assert (report["type"], report["result"]) == (kind, np.cumsum(np.arange(5000)).tolist())


@pytest.mark.parametrize("order", "CF")
def test_a_column_of_npy(viaduct, order):
    np.save(viaduct.folder / "a.npy", np.array([[1, 2, 3], [4, 5.5, 6]], np.float16, order=order))
    assert printed(viaduct, "a.npy", "--column", 2) == "2 7.5"
    assert "--column" in viaduct.refuse("scan", "--print", "a.npy")


@pytest.mark.parametrize("text", ["1 2 3", "1,2,3\n", "1\n2\n3", "n\r\n\r\n1\r\n2\r\n3\r\n"])
def test_standard_input(viaduct, text):
    assert printed(viaduct, piped=text) == "1 3 6"


@pytest.mark.parametrize(
    "contents",
    [
        b"day,rain\n1,1.5\n2,1000.25\n3,-2\n",
        b"\xef\xbb\xbfday,rain\r\n\r\n1,1.5\r\n,\r\n2,1000.25\r\n3,-2",
        b"Rain in 2024, by day\n\nday,Rain (mm)\r1,1.5\r2,1000.25\r3,-2\r",
        "day;rain\n1;1,5\n2;1.000,25\n3;\u22122\n".encode("utf-16"),
        "day\train\n1\t1,5\n2\t1000,25\n3\t-2\n".encode("utf-16-be"),
        b'"day","note","rain"\n1,"a, ""b""","1.5"\n2,"two\nlines","1,000.25"\n3,,-2\n',
        b"# made by a script\n# day rain\n 1   1.5\n# gap\n 2   1.00025e3\n 3   -2\n",
        b"sep=;\nday;rain;\n1;1,5;\n2;1 000,25;\n3;-2;\n",
        b"rain\n1,5\n1000,25\n-2\n",
    ],
)
def test_tables_as_people_save_them(viaduct, contents):
    (viaduct.folder / "rain.csv").write_bytes(contents)
    assert printed(viaduct, "rain.csv", "--column", "rain") == "1.5 1001.75 999.75"


def test_a_long_table(viaduct):
    text = "name,n\n" + "".join(f"row {n},{n}\n" for n in range(100000))
    assert printed(viaduct, piped=text).split()[-1] == str(sum(range(100000)))


@pytest.mark.parametrize(
    ("text", "flags", "words"),
    [
        ("1\n\n2\nabc\n", (), "line 4: 'abc' is not a number"),
        ("1x\n2\n3\n", (), "line 1: '1x' is not a number"),
        ("a,b\n1,about 2\n2,3\n4,5\n", ("--column", "b"), "line 2: 'about 2' is not"),
        ("1\n-2\n", ("--type", "u32"), "line 2: -2 does not fit u32"),
        ("1\n2.5\n", ("--type", "i64"), "line 2: 2.5 does not fit i64"),
        ("1\n1e39\n", ("--type", "f32"), "line 2: 1e39 does not fit f32"),
        ("a,b\n1,2\n3,4,5\n6,7\n", ("--column", "b"), "line 3: '3,4,5' has 3 columns"),
        ("a,b\n1,2\n", (), "2 columns ('a', 'b'); choose one with --column"),
        ("a,b\n1,2\n", ("--column", "c"), "no column 'c'"),
        ("1,5\n2,5\n", (), "two columns, or one number with a decimal comma"),
        ("a\tb\nx\t1,234\n", (), "line 2: '1,234' is ambiguous"),
        ("a,b\n", (), "no row of numbers"),
        ('1\n"2\n3\n', (), "never closed"),
        ("", (), "empty"),
    ],
)
def test_bad_input_names_its_cause(viaduct, text, flags, words):
    assert words in viaduct.refuse("scan", "--print", *flags, piped=text)


@pytest.mark.parametrize("gap", ["", "n/a", "-", "#N/A"])
def test_a_gap_is_reported_with_its_line(viaduct, gap):
    output, errors = viaduct.run(
        "scan", "--print", "--column", "b", piped=f"a,b\nx,{gap}\ny,3\nz,5\n"
    )
    assert output == "3\n8\n" and "1 cell with no value, from line 2" in errors


def test_an_ambiguity_can_be_settled(viaduct):
    assert printed(viaduct, "--decimal", "comma", piped="1,5\n2,5\n") == "1.5 4"
    assert printed(viaduct, "--column", 2, piped="1,5\n2,5\n") == "5 10"


def test_impossible_requests(viaduct):
    assert "value 2, 'x', is not a number" in viaduct.refuse("scan", "--values", "1,x", status=2)
    assert "only one of" in viaduct.refuse("scan", "--values", "1", "--count", 5, status=2)
    assert "do not fit in memory" in viaduct.refuse("scan", "--print", "--count", 2**60)
    assert "--view live" in viaduct.refuse("scan", "--view", "steps", "--count", 129)


def test_a_word_in_the_first_row_never_drops_it_silently(viaduct):
    flags = ("scan", "--print", "--compute", "cpu", "--column")
    dated = "Date,Amount\n2024-01-05,pending\n2024-01-06,2\n2024-01-07,5\n"
    assert "line 2: 'pending' is not a number" in viaduct.refuse(*flags, "Amount", piped=dated)
    output, errors = viaduct.run(*flags, 2, piped="Item,Amount\nRent,pending\nFood,2\nGas,5\n")
    assert output.split() == ["2", "7"] and "line 2, 'Rent,pending', was taken for" in errors

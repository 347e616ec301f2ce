import csv
import json
import re
from xml.etree import ElementTree

import pytest

from reducebench_tools.report.palette import Palette
from synthetic import CUDA, HOST, POCL, SIZES, Speed, checks, find, plain, result, untimed

LATER = "2026-03-09T10:00:00+00:00"


def section(page, title):
    return page.split(f"\n## {title}\n")[1].split("\n## ")[0]


def rows(page, title):
    lines = [
        line[2:-2].split(" | ") for line in section(page, title).splitlines() if line[:1] == "|"
    ]
    return [dict(zip(lines[0], line, strict=False)) for line in lines[2:]]


def summary(page):
    return [line[2:] for line in page.split("\n## ")[0].splitlines() if line.startswith("- ")]


def host_with(**strategies):
    return result([HOST._replace(strategies=strategies)], noise=0)


def nodes(number, **per_node):
    return [
        result([CUDA], host=f"node{i}", seed=i, noise=0.02, **per_node.get(f"node{i}", {}))
        for i in range(number)
    ]


def test_the_summary_names_the_device_its_lead_and_the_gaps(report):
    assert summary(report(result([HOST, CUDA], noise=0)).page) == [
        "NVIDIA H100 80GB HBM3 (CUDA) is the fastest device for the f32 sum of 2^26 elements: "
        "2,909 GB/s, 50× as fast as AMD EPYC 9B14 (host).",
        "The strategy to use there is “tuned”, which reaches 90% of the measured memory ceiling "
        "and is 1.04× as fast as the best library, cub.",
        "Of 65 results, none was wrong and 2 were inaccurate (std_accumulate and atomic).",
        "Not tested: anything but sum over f32.",
    ]


def test_the_summary_never_exceeds_five_sentences(report):
    interrupted = result()
    interrupted["context"]["complete"] = False
    sentences = summary(report([*nodes(2), interrupted, checks(a="failed"), plain(("a", 1))]).page)
    assert len(sentences) == 5
    assert "1 of 1 device check failed on alpha opencl:0" in sentences[2]
    assert "1 interrupted run" in sentences[4]


def test_the_answer_changes_with_the_size_and_shows_ties(report):
    small, large = Speed(1e-7, 1e9, 0), Speed(1e-4, 50e9, 8)
    document = host_with(small=small, large=large, twin=large, std_reduce=Speed(2e-4, 25e9))
    first, second = rows(report(document).page, "What to use")
    assert (first["Elements"], first["Use"], first["Correct digits"]) == (
        "2^10 – 2^14",
        "**small**",
        "all",
    )
    assert (second["Elements"], second["Use"]) == ("2^18 – 2^26", "**large** (tie with twin)")
    assert (second["Correct digits"], second["Of ceiling"]) == ("5.1", "83%")
    assert second["Lead over best library"] == "2.0× (over std_reduce)"


def test_wrong_and_inaccurate_strategies_win_nothing(report):
    document = host_with(racy=Speed(0, 9e10), sloppy=Speed(0, 8e10, 1e6), sound=Speed(0, 1e10))
    untimed(find(document, "racy", SIZES[-1]), "wrong")
    outcome = report(document)
    assert [row["Use"] for row in rows(outcome.page, "What to use")] == ["**sound**"]
    found = [(row["Status"], row["Strategy"]) for row in rows(outcome.page, "Wrong or inaccurate")]
    assert found == [("**wrong**", "racy"), ("inaccurate", "sloppy")]
    assert (outcome.status, report(document, "--strict").status) == (0, 1)
    assert report(result(), "--strict").status == 0


def test_two_machines_opencl_0_are_different_devices(report):
    page = report([result([POCL]), result([CUDA._replace(id="opencl:0")], host="beta")]).page
    assert [row["Where"] for row in rows(page, "Hardware")] == ["beta opencl:0", "alpha opencl:0"]
    assert len(rows(page, "What to use")) == 2


def test_the_crossover_with_and_without_the_upload(report):
    (row,) = rows(report(result([HOST, CUDA])).page, "GPU or host")
    assert (row["Data already there"], row["With upload"]) == ("**2^18**", "not up to 2^26")
    slow_host = HOST._replace(strategies={"tuned": Speed(0, 5e9)})
    (row,) = rows(report(result([slow_host, CUDA])).page, "GPU or host")
    assert (row["Data already there"], row["With upload"]) == ("**2^14**", "**2^18**")


def test_a_fleet_names_the_slow_and_the_wrong_device(report):
    slow_memory = {"slowdown": lambda case: 1.3 if case["n"] == SIZES[-1] else 1}
    documents = nodes(8, node2=slow_memory)
    untimed(find(documents[5], "tuned"), "wrong")
    page = report(documents).page
    verdicts = {row["Device"].split()[0]: row["Verdict"] for row in rows(page, "Identical devices")}
    assert verdicts.pop("node5") == "**wrong in 1 case**"
    assert re.fullmatch(r"\*\*1\.[23]\d× slower\*\*", verdicts.pop("node2"))
    assert list(verdicts.values()) == ["in line"] * 6
    assert re.search("node5 cuda:0 is wrong .* node2 cuda:0 is .* slower", summary(page)[3])
    assert rows(page, "What to use")[0]["Device"].endswith("×8")
    assert "No device stands out" in report(nodes(8)).page


def test_same_bits_across_runs_and_devices(report):
    table = rows(report([result(), result(date=LATER)]).page, "Same bits")
    columns = ("From call to call", "Across runs", "Across devices")
    found = {row["Strategy"]: [row[name].split(" (")[0] for name in columns] for row in table}
    assert found["exact"] == ["same", "same", "same"]
    assert found["tuned"] == ["same", "same", "differ"]
    assert found["atomic"] == ["differ", "differ", "not tried"]


def test_the_latest_measurement_counts_and_all_make_the_history(report, tmp_path):
    def run(bandwidth, date):
        return result(
            [HOST._replace(strategies={"tuned": Speed(0, bandwidth)})], noise=0, date=date
        )

    answers_only = run(1e9, "2026-04-01T10:00:00Z")
    answers_only["devices"][0]["ceiling"] = None
    answers_only["context"]["warnings"] = ["a debug build"]
    for case in answers_only["cases"]:
        case["seconds"] = None
    documents = [run(20e9, LATER), run(10e9, "2026-01-01T10:00:00Z"), answers_only]
    page = report(documents, "--plots", tmp_path / "plots").page
    assert rows(page, "What to use")[0]["GB/s"] == "20.0"
    assert rows(page, "Hardware")[0]["Ceiling, GB/s"] == "59.0"
    assert "warnings in 1 run" in page
    assert "plots/history-" in section(page, "History")
    assert "; any GPU; anything but sum over f32; speed." in report(answers_only).page


def test_the_device_clock_leaves_out_what_has_none(report):
    page = report(result([HOST, CUDA], noise=0), "--clock", "device", "--max-rows", "99").page
    times = {
        (row["Strategy"], row["Device"][:3]): row["Time"]
        for row in rows(page, "Measurements")
        if row["Elements"] == "2^10"
    }
    assert (times["tuned", "NVI"], times["cublas", "NVI"], times["tuned", "AMD"]) == (
        "4.00 µs",
        "–",
        "171 ns",
    )


def test_check_files(report):
    page = report(checks(barrier="passed", counter="failed")).page
    assert "| 1 | 0 | 0 | 0 | **1** |" in page
    assert "(got 256, expected 65536) | reducebench check --only counter |" in page


def test_many_problems_get_a_grid_and_keep_the_page_short(report):
    problems = [(op, t, "uniform") for op in ("sum", "max", "min") for t in ("f32", "f64", "i32")]
    document = result([HOST], problems=problems, sizes=SIZES[-1:], noise=0)
    page = report(document, "--max-rows", "4", "--max-charts", "2").page
    assert rows(page, "Operators and types")[0] == {
        "Operator": "sum",
        "f32": "98%",
        "f64": "98%",
        "i32": "98%",
    }
    assert "5 more rows left out" in section(page, "What to use")
    assert section(page, "Heat map").count("###") == 2
    assert len(rows(report(document, "--op", "MAX", "--type", "f64,i32").page, "What to use")) == 2


def test_empty_input_and_single_repetitions_draw(report):
    outcome = report(result([HOST], sizes=[0, 1], repetitions=1), form="html")
    assert outcome.status == 0
    assert "<svg" in outcome.page


def test_a_strategy_keeps_its_own_style():
    names = [*HOST.strategies, *POCL.strategies, *CUDA.strategies, *map(str, range(40))]
    palette = Palette()
    styles = {name: palette.style(name) for name in names}
    assert len(set(styles.values())) == len(styles)
    assert Palette().style("cub") == styles["cub"]
    assert palette.style("7") == styles["7"]


def test_names_stay_text_everywhere(report, tmp_path):
    name = "=../<img src=x>|$\\bad{$ 世"
    document = json.dumps(
        result([HOST._replace(name=name, strategies={"@": Speed(0, 1e9)})], host=name)
    )
    document = json.loads(document.replace("@", json.dumps(f"_{name}")[1:-1]))
    plots, table = tmp_path / "plots", tmp_path / "cases.csv"
    markdown = report(document, "--plots", plots, "--csv", table).page
    html = report(document, form="html").page
    assert "<img" not in markdown + html
    assert "&lt;img src=x&gt;\\|\\$\\\\bad{\\$" in markdown
    assert all(re.fullmatch(r"[a-z0-9-]+\.(svg|png)", file.name) for file in plots.iterdir())
    (bandwidth,) = plots.glob("bandwidth-*.svg")
    assert f"_{name}" in ElementTree.parse(bandwidth).getroot().itertext()
    assert bandwidth.with_suffix(".png").read_bytes().startswith(b"\x89PNG")
    assert {row["host"] for row in csv.DictReader(table.read_text().splitlines())} == {f"'{name}"}


def test_csv_holds_every_case_with_its_numbers(report, tmp_path):
    document = result()
    document["cases"][0]["value"] = "-1.5e-07"
    report(document, "--csv", tmp_path / "cases.csv")
    table = list(csv.DictReader((tmp_path / "cases.csv").read_text().splitlines()))
    assert [row["name"] for row in table] == [case["name"] for case in document["cases"]]
    assert (float(table[0]["seconds"]), table[0]["value"]) == (
        document["cases"][0]["seconds"],
        "-1.5e-07",
    )


@pytest.mark.parametrize(
    ("document", "flags", "cause"),
    [
        (result(), ["-o", "report.pdf"], "must end in .html or .md"),
        (result(), ["--op", "prod"], "the files have sum"),
        (result(), ["--max-rows", "0"], "at least 1"),
        (result(), ["--csv", "0.json"], "one of the inputs"),
        (result(), ["--plots", "0.json/plots"], "cannot make the folder"),
        (plain(), [], "no case or check"),
    ],
)
def test_bad_usage_gets_one_line_and_writes_nothing(
    report, tmp_path, monkeypatch, document, flags, cause
):
    monkeypatch.chdir(tmp_path)
    outcome = report(document, *flags)
    assert (outcome.status, outcome.err.count("\n"), outcome.page) == (2, 1, None)
    assert cause in outcome.err

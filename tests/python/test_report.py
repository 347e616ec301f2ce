import csv
import json
import re
import shlex
from xml.etree import ElementTree

import pytest

from markdown_page import first_screen, rows, section, summary
from reducebench_tools.reader import read_runs
from reducebench_tools.report.charts import against_libraries
from reducebench_tools.report.dataset import Dataset
from reducebench_tools.report.palette import Palette
from synthetic import (
    CUDA,
    HOST,
    POCL,
    SIZES,
    Speed,
    checks,
    disturb,
    find,
    host_with,
    plain,
    result,
    untimed,
)

LATER = "2026-03-09T10:00:00+00:00"


def nodes(number, **per_node):
    return [
        result([CUDA], host=f"node{i}", seed=i, noise=0.02, **per_node.get(f"node{i}", {}))
        for i in range(number)
    ]


def test_the_first_screen_says_what_to_use_and_how_to_get_it(report):
    outcome = report(result([HOST, CUDA], noise=0))
    assert first_screen(outcome.page)[1:6] == [
        "**f32 sum, uniform, 2^26 elements: use “tuned” on NVIDIA H100 80GB HBM3 (CUDA).**",
        "2,909 GB/s at 92.3 µs a call; 1.04× as fast as cub, the best library; 90% of the "
        "3,230 GB/s ceiling; 6.0 digits correct. At 2^26 elements this device is 50× as fast as "
        "AMD EPYC 9B14 (host).",
        "```sh",
        "reducebench export --device cuda:0 --op sum --type f32 --size 2^26 --strategy tuned",
        "```",
    ]
    assert summary(outcome.page) == [
        "Of 65 results, none was wrong and 2 were inaccurate (std_accumulate and atomic).",
        "Not tested: anything but sum over f32.",
    ]
    assert "use “tuned” on NVIDIA" in outcome.out.splitlines()[0]


def test_the_summary_never_exceeds_three_sentences(report):
    interrupted = result()
    interrupted["context"]["complete"] = False
    sentences = summary(report([*nodes(2), interrupted, checks(a="failed"), plain(("a", 1))]).page)
    assert len(sentences) == 3
    assert "1 of 1 device check failed on alpha opencl:0" in sentences[0]
    assert "1 interrupted run" in sentences[2]


@pytest.mark.parametrize("form", ["md", "html"])
@pytest.mark.parametrize(
    "warning", ["the machine is busy (2 other running threads)", "the machine was busy", None]
)
def test_a_warning_about_load_comes_first(report, form, warning):
    document = result([HOST], sizes=SIZES[-1:])
    document["context"]["warnings"] = ["a debug build", *filter(None, [warning])]
    outcome = report(document if warning else disturb(document), form=form)
    top = first_screen(outcome.page)[1] if form == "md" else outcome.page.split("<body>\n")[1]
    for first in (top.splitlines()[0], outcome.out.splitlines()[0]):
        assert (warning or "took up to 1.5 cores, and spoilt the timing of 5 cases")[1:] in first
        assert "debug" not in first


def test_the_warning_names_the_busy_run_among_several(report):
    page = report([result(), disturb(result(host="beta"))]).page
    assert re.search(r"In 1 of 2 runs \(\S+/2\.json\) the machine was busy", first_screen(page)[1])
    assert "Warning" not in report(result()).page


@pytest.mark.parametrize("clock", ["wall", "device"])
def test_shares_and_charts_refer_to_one_ceiling(report, tmp_path, clock):
    document = result([CUDA], sizes=SIZES[-1:], noise=0)
    for case in filter(lambda case: case["seconds"], document["cases"]):
        case["ceiling_fraction"] /= 1.36  # the ceiling that was timed beside them was higher
    page = report(document, "--clock", clock, "--plots", tmp_path).page
    (chart,) = tmp_path.glob("bandwidth-*.svg")
    assert "ceiling 3,230 GB/s" in chart.read_text()
    assert rows(page, "Hardware")[0]["Ceiling, GB/s"] == "3,230"
    for row in (rows(page, "What to use")[0], rows(page, "Measurements")[0]):
        share = f"{float(row['GB/s'].replace(',', '')) / 3230:.0%}"
        assert row["Of ceiling"] == share
        assert f"{share} of the 3,230 GB/s ceiling" in page


def test_one_odd_run_does_not_set_the_ceiling(report):
    odd = result([HOST._replace(ceiling=20e9)], sizes=[2**27], date=LATER)
    assert rows(report([result([HOST]), odd]).page, "Hardware")[0]["Ceiling, GB/s"] == "59.0"


def test_caveats_stand_beside_the_recommendation_and_among_the_faults(report, tmp_path):
    caveat = "It drops NaN: reducebench check --kernel mine.cl --only " + "x" * 400
    document = host_with(mine=Speed(0, 5e10), tuned=Speed(0, 1e10))
    for n in SIZES[:2]:
        find(document, "mine", n)["caveats"] = [caveat]
    outcome = report(document, "--strict", "--csv", tmp_path / "cases.csv")
    assert outcome.status == 0
    assert f"> **Caveat:** {caveat}" in first_screen(outcome.page)
    assert rows(outcome.page, "What to use")[0]["Use"] == f"**mine** **Caveat:** {caveat}"
    (row,) = rows(outcome.page, "Wrong or inaccurate")
    assert (row["Status"], row["Elements"], row["Worst case"]) == ("caveat", "2^10 – 2^14", caveat)
    assert "there are caveats on mine" in summary(outcome.page)[0]
    assert next(csv.DictReader((tmp_path / "cases.csv").open()))["caveats"] == caveat
    assert caveat in report(document, form="html").page.split("</header>")[0]


def test_a_cold_speed_far_above_the_ceiling_is_flagged(report):
    page = report(host_with(remembers=Speed(0, 590e9), tuned=Speed(0, 5e10))).page
    (row,) = rows(page, "Wrong or inaccurate")
    assert (row["Status"], row["Strategy"]) == ("**too fast**", "remembers")
    assert "10× the ceiling" in row["Worst case"]
    assert "remembers read cold input far faster" in summary(page)[0]
    assert rows(page, "Measurements")[0]["Status"] == "ok (too fast)"
    assert [row["AMD EPYC 9B14 (host)"] for row in rows(page, "Heat map")] == [
        "50.0 (2^26)",
        "**too fast**",
    ]


@pytest.mark.parametrize(
    ("strategy", "run_with", "more"),
    [
        ("tuned", "--kernel other.cl --entry fold", []),
        (
            "my_k",
            "--kernel a.cl --kernel='k/my k.cl' --args x,n,out --finish=direct --size 9",
            ["--kernel", "k/my k.cl", "--args", "x,n,out", "--finish", "direct"],
        ),
        ("tuned.cl", "--kernel tuned.cl", ["--kernel", "tuned.cl"]),
        ("tuned", "--label 'unclosed", []),
    ],
)
def test_the_export_command_survives_a_shell(report, strategy, run_with, more):
    document = host_with(**{strategy: Speed(0, 1e10)})
    document["context"]["command_line"] = f"reducebench {run_with}"
    for case in document["cases"]:
        case["chosen_params"] = {"A": "$(x) 'y' `z`", "B": "2"}
    (command,) = (line for line in first_screen(report(document).page) if " export " in line)
    assert shlex.split(command) == [
        *("reducebench", "export", "--device", "host", "--op", "sum", "--type", "f32"),
        *("--size", "2^26"),
        *("--strategy", strategy, "--param", "A=$(x) 'y' `z`", "--param", "B=2", *more),
    ]


def test_long_tables_fold_away(report):
    page = report(result([HOST])).page
    assert "<details>" not in section(page, "What to use")
    folded = re.search("<details><summary>.*\n\n((?:.+\n)+)\n</details>", page)
    assert folded[1] in section(page, "Measurements")
    assert len(folded[1].splitlines()) == 2 + len(HOST.strategies) * len(SIZES)


def test_speed_is_charted_against_the_best_library_at_each_size(save):
    document = host_with(
        tuned=Speed(0, 4e10),
        **{f"slower{k}": Speed(0, 1e10 / k) for k in range(1, 6)},
        std_reduce=Speed(1e-4, 2e10),
        std_accumulate=Speed(0, 1e10),
    )
    (chart,) = against_libraries(Dataset(read_runs([save(document)]), "wall"))
    lines = {series.name: [mark.y for mark in series.marks] for series in chart.series}
    assert lines.keys() == {
        *("tuned", "slower1", "slower2", "slower3"),
        "std_reduce",
        "std_accumulate",
    }
    assert (lines["tuned"][0], lines["tuned"][-1]) == pytest.approx((4, 2), rel=0.01)
    assert lines["std_accumulate"][0] == lines["std_reduce"][-1] == 1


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
    assert re.search("node5 cuda:0 is wrong .* node2 cuda:0 is .* slower", summary(page)[1])
    assert rows(page, "What to use")[0]["Device"].endswith("×8")
    assert "No device stands out" in report(nodes(8)).page


def test_a_busy_machine_is_no_slow_device_and_leaves_the_fleet_its_winner(report):
    documents = nodes(3, node1={"drift": 2})
    disturb(documents[1])
    page = report(documents).page
    assert "No device stands out" in page
    assert "no winner" not in page
    disturb(documents[2])
    assert "no winner" in first_screen(report(documents).page)[2]


@pytest.mark.parametrize("runs", [[(1, 2, 3, 8)], [(1, 2), (3, 8)], [(1,), (3,)]])
def test_same_bits_across_parameters(report, runs):
    def run(counts):
        document = host_with()
        for threads in counts:
            for case in host_with(tuned=Speed(0, 1e10), exact=Speed(0, 1e10, 0))["cases"]:
                case["chosen_params"] = {"THREADS": str(threads)}
                case["value"] += "" if case["strategy"] == "exact" else str(min(threads, 3))
                document["cases"].append(case)
        return document

    table = rows(report([run(counts) for counts in runs]).page, "Same bits")
    assert [(row["Strategy"], row["Across parameters"], row["Across runs"]) for row in table] == [
        ("exact", "same (5 of 5 agree)", "not tried"),
        ("tuned", "differ (0 of 5 agree)", "not tried"),
    ]


def test_same_bits_compares_errors_on_one_input(report):
    def run(data, sizes, **ulps):
        strategies = {name: Speed(0, 1e10, error) for name, error in ulps.items()}
        hardware = HOST._replace(strategies=strategies)
        return result([hardware], problems=[("sum", "f32", data)], sizes=sizes)

    documents = [run("uniform", [2**20], good=1, poor=9, fair=5), run("uniform", [2**26], good=9)]
    page = report([*documents, run("cancel", [2**20], good=400, other=2)]).page
    errors = [(row["Strategy"], row["Error, ULP"]) for row in rows(page, "Same bits")]
    assert errors == [("good", "1"), ("fair", "5"), ("poor", "9"), ("other", "–")]
    assert "same input: f32 sum, uniform, 2^20 elements" in page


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
        (result(), ["--digits", "18"], "from 0 to 17"),
        (result(), ["--digits", "-1"], "from 0 to 17"),
        (result(), ["--digits", "2.5"], "--digits"),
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

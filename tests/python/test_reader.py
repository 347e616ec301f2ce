import gzip
import json

import pytest

from reducebench_tools import document
from reducebench_tools.errors import InputError
from reducebench_tools.memory import free_bytes
from reducebench_tools.model import Device
from reducebench_tools.reader import read_run, read_runs
from synthetic import ROOT, find, plain, result, untimed

SAMPLES = ROOT.parent / "shared" / "gbench-files"
TEXT = json.dumps(plain(("BM_é/8", 250), host_name="h"), indent=1, ensure_ascii=False)


@pytest.fixture
def read(tmp_path):
    def run_of(content):
        content = json.dumps(content) if isinstance(content, dict) else content
        path = tmp_path / "result.json"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_run(path)

    return run_of


def nanoseconds(run):
    return {case.name: case.wall and round(case.wall.median * 1e9, 3) for case in run.cases}


@pytest.mark.parametrize(
    "content",
    [
        *(
            TEXT.encode(e)
            for e in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")
        ),
        gzip.compress(TEXT.encode("utf-16")),
        TEXT.replace("\n", "\r\n"),
        f'Running ./bench {{fast}}\n{{"level": "info"}}\n{TEXT}\ndone {{0}}\n',
        TEXT.replace('"h"', r'"C:\users\bench.exe"'),
    ],
    ids=range(10),
)
def test_a_file_reads_the_same_however_it_was_saved(read, content):
    assert nanoseconds(read(content)) == {"BM_é/8": 250}


@pytest.mark.parametrize(
    "word", ["NaN", "nan", "-nan", "-nan(ind)", "inf", "-Infinity", "0", "1e999"]
)
def test_a_time_that_is_no_number_leaves_the_case_untimed(read, word):
    text = json.dumps(plain(("inf nan", 77), ("b", 5))).replace("77", word)
    assert nanoseconds(read(text)) == {"inf nan": None, "b": 5}


def test_units_repeats_and_complexity_rows(read):
    rows = [
        {"name": "a", "real_time": t, "time_unit": u} for t, u in ((1, "s"), (2, "ms"), (3, "us"))
    ]
    rows += [{"name": "a_BigO", "big_o": "N", "real_coefficient": 3}, {"name": "a_RMS", "rms": 0.1}]
    assert nanoseconds(read(plain(*rows))) == {"a": 2e6}


def test_aggregates_are_known_by_a_set_of_suffixes(read):
    run = read(
        plain(("a_mean", 10), ("a_median", 9), ("a_stddev", 1), ("a_cv", 0.1), ("run_mean", 4))
    )
    assert nanoseconds(run) == {"a": 9, "run_mean": 4}
    assert run.cases[0].wall.variation == pytest.approx(0.1)


def test_error_and_skipped_rows(read):
    failed = {"name": "a", "error_occurred": True, "error_message": "boom", "real_time": 0}
    run = read(plain(("a", 5), failed, {"name": "b", "skipped": True, "skip_message": "no GPU"}))
    found = [(case.status, case.reason, case.wall) for case in run.cases]
    assert found == [("error", "boom", None), ("skipped", "no GPU", None)]


def nested(levels):
    return '{"benchmarks": [], "x": ' + "[" * (levels - 1) + "]" * (levels - 1) + "}"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("name,time\na,1\n", "no JSON object"),
        ('{"name": "left-pad"}', "not a reducebench or Google Benchmark result"),
        (TEXT.replace("250", "2 50"), "invalid JSON at line"),
        (TEXT + TEXT, "several results"),
        (gzip.compress(TEXT.encode())[:-9], "gzip data is truncated"),
        (plain(schema_version=2), "schema_version is 2, newer"),
        (plain(("a", "fast")), r'"real_time" in benchmarks\[0\] should be a number'),
        (plain({"name": "a", "time_unit": "weeks"}), "one of ns, us, ms, s"),
        ({"benchmarks": [1]}, r"benchmarks\[0\] should be an object"),
        (result() | {"devices": []}, "an id listed under"),
        (nested(65), "more than 64 levels"),
        (nested(200_000), "more than 64 levels"),
    ],
    ids=range(13),
)
def test_a_bad_file_is_named_with_its_cause(read, content, cause):
    with pytest.raises(InputError, match=f"result.json: .*{cause}"):
        read(content)


def test_every_truncation_is_called_one(read):
    for length in range(1, len(TEXT)):
        with pytest.raises(InputError, match="truncated"):
            read(TEXT[:length])


def test_limits_are_exact(read, monkeypatch):
    assert read(nested(64)).cases == []
    monkeypatch.setattr(document, "MAX_BYTES", 1 << 20)
    assert read(gzip.compress(nested(2).ljust(1 << 20).encode())).cases == []
    with pytest.raises(InputError, match="more than 1 MiB"):
        read(gzip.compress(nested(2).ljust((1 << 20) + 1).encode()))


def test_a_file_that_would_not_fit_in_memory_is_refused(read, monkeypatch):
    monkeypatch.setattr(document, "free_bytes", lambda: 10 << 20)
    with pytest.raises(InputError, match="free memory"):
        read(gzip.compress(nested(2).ljust(2 << 20).encode()))


@pytest.mark.parametrize(
    ("files", "free"),
    [
        ({}, 2048),
        ({"memory.max": "max\n"}, 2048),
        ({"memory.max": "1000\n", "memory.stat": "file 500\nanon 300\n"}, 700),
        ({"memory/memory.limit_in_bytes": "900", "memory/memory.stat": "total_rss 100"}, 800),
    ],
)
def test_free_memory_heeds_the_container(tmp_path, files, free):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/meminfo": "MemFree: 1 kB\nMemAvailable:  2 kB\n"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert free_bytes(tmp_path) == free


def test_a_case_keeps_its_repetitions_and_a_wrong_one_has_no_time(read):
    written = result()
    untimed(find(written, "tree"), "wrong")
    find(written, "tree")["seconds"] = 1e-9
    cases = {case.name: case for case in read(written).cases}
    tuned = cases[find(written, "tuned")["name"]]
    assert (tuned.wall.median, len(tuned.wall.samples)) == (find(written, "tuned")["seconds"], 5)
    assert cases[find(written, "tree")["name"]].wall is None


def test_caveats_and_load_are_read_and_may_be_absent(read):
    written = result()
    written["cases"][0].update(caveats=["It drops NaN."], load=1.5, disturbed=True)
    for key in ("caveats", "load", "disturbed"):
        del written["cases"][1][key]
    found = [(case.caveats, case.load, case.disturbed) for case in read(written).cases[:2]]
    assert found == [(("It drops NaN.",), 1.5, True), ((), None, False)]


def test_whole_numbers_written_with_a_point_change_nothing(read):
    written = result()
    written["cases"][0].update(stride=1.0, offset=2.0, seed=1.0, n=1024.0)
    case = read(written).cases[0]
    assert (str(case.problem), case.n) == ("f32 sum, uniform, offset 2", 1024)


def test_a_date_is_read_or_said_to_be_ignored(read):
    assert f"{read(plain(date='03/04/18 05:06:07')).date:%F}" == "2018-03-04"
    assert "03/04/2018, is not ISO 8601" in read(plain(date="03/04/2018")).warnings[0]


def test_runs_come_oldest_first_and_once(save):
    dates = {"b": "2026-01-01T10:00:00Z", "a": "2026-01-01T11:00:00+02:00"}
    folder = save([plain(date=date, host_name=host) for host, date in dates.items()])
    assert [run.host for run in read_runs([folder, *folder.iterdir()])] == ["a", "b"]


@pytest.mark.parametrize(
    ("names", "hardware"),
    [
        (
            ["pthread-Intel(R) Xeon(R) 8480", "cpu-skylake-avx512-Intel(R) Xeon(R) 8480"],
            "Intel Xeon 8480 (PoCL)",
        ),
        (["llvmpipe (LLVM 15.0.6, 256 bits)", "llvmpipe (LLVM 17, 256 bits)"], "llvmpipe (OpenCL)"),
    ],
)
def test_hardware_names_lose_the_drivers_part(names, hardware):
    assert {Device("opencl:0", name, "opencl").hardware for name in names} == {hardware}


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="no folder of third-party samples")
@pytest.mark.parametrize(
    ("file", "cases", "repetitions"),
    [
        ("2018-03-minimal-context", 28, 1),
        ("2018-gpu-repetitions-suffix-only", 26, 5),
        ("2023-windows-counters", 39, 1),
        ("upstream-test1_run1", 14, 1),
        ("upstream-test3_run0", 4, 1),
        ("v1.8.4-macos-aggregates-only", 31, 10),
        ("v1.9.5-mixed-units", 154, 1),
    ],
)
def test_real_google_benchmark_files(file, cases, repetitions, compare, report):
    path = SAMPLES / f"{file}.json"
    run = read_run(path)
    assert (len(run.cases), run.cases[0].wall.repetitions) == (cases, repetitions)
    assert {case["verdict"] for case in compare(path, path).cases.values()} == {"unchanged"}
    assert run.cases[0].name in report(path, form="html").page

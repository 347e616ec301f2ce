"""The flags that choose cases, and the names that those get."""

import pytest
from program import BRIEF, HOST_SUM, names_of, result_of


def parts(place, *arguments):
    return list(dict.fromkeys(name.split("/")[place] for name in names_of(*arguments)))


def test_the_default_is_a_sweep_of_sum_and_dot_on_every_device(pocl):
    names = names_of()
    assert len(set(names)) == len(names)
    ops, types, strategies, devices, data, sizes = map(
        set, zip(*(name.split("/")[:6] for name in names), strict=True)
    )
    others = {part for name in names for part in name.split("/")[6:7]}
    assert others == {"axis:0", "axis:1", "segments:power_law"}
    assert (ops, types, data) == ({"sum", "dot"}, {"f32"}, {"uniform"})
    assert devices == {"host", "opencl:0"}
    assert {"atomic", "host_partials", "tree", "two_pass", "tuned"} <= strategies
    assert {"1024", "4096", str(2**24)} <= sizes


@pytest.mark.parametrize(
    ("given", "devices"),
    [
        ("host", ["host"]),
        ("OpenCL", ["opencl:0"]),
        ("opencl:0", ["opencl:0"]),
        ("cpu", ["host", "opencl:0"]),
        ("all", ["host", "opencl:0"]),
        ("opencl,host", ["host", "opencl:0"]),
    ],
)
def test_device(pocl, given, devices):
    assert parts(3, "--size 1 --device", given) == devices


def test_device_by_part_of_its_name(pocl):
    [device] = result_of("reduce --device opencl --strategy tree --op sum --size 1").document[
        "devices"
    ]
    assert parts(3, "--size 1", ["--device", device["name"][1:-1].upper()]) == ["opencl:0"]


def test_lists_take_commas_repeats_and_any_case():
    assert parts(0, "--size 1 --op MAX,min --op Sum --op max") == ["max", "min", "sum"]
    assert len(parts(0, "--size 1 --op all --type all")) == 24
    assert len(parts(1, "--size 1 --op all --type all")) == 10
    assert {"tuned", "exact", "std_accumulate"} <= set(parts(2, "--size 1 --strategy all"))


@pytest.mark.parametrize(
    ("given", "sizes"),
    [("0", [0]), ("1000,1e6,2^20", [1000, 10**6, 2**20]), ("2^10..2^14", [1024, 4096, 16384])],
)
def test_size(given, sizes):
    assert parts(5, HOST_SUM, "--size", given) == list(map(str, sizes))


def test_a_name_ends_in_what_was_moved_from_its_default(pocl):
    tree = "--device opencl --strategy tree --op sum --size 100"
    stem = "sum/f32/tree/opencl:0/uniform/100"
    assert names_of(tree, "--stride 1 --offset 0 --seed 1 --cache cold") == [stem]
    assert names_of(
        tree, "--stride 2 --seed 4 --offset 3 --cache warm --param GROUP_SIZE=8,64"
    ) == [f"{stem}/GROUP_SIZE:{size}/cache:warm/offset:3/seed:4/stride:2" for size in (8, 64)]


def test_param_reaches_the_kernel(pocl):
    flags = "--strategy tree --op sum --data sequence --size 10 --param GROUP_SIZE=5"
    case = result_of("reduce --device opencl", flags).case
    assert (case["params"]["GROUP_SIZE"], float(case["value"])) == (5, 55)


def test_filter():
    assert names_of("--size 10,20 --benchmark_filter", ["^dot/.*/exact/.*/2.$"]) == [
        "dot/f32/exact/host/uniform/20"
    ]


def test_the_seed_sets_the_data():
    def digest(seed):
        return result_of("reduce", HOST_SUM, f"--size 100 --seed {seed}").case["input_digest"]

    assert digest(7) == digest(7) != digest(8)


def test_generators():
    result = result_of("reduce --strategy exact --op sum --size 100 --data all")
    assert set(result.by("data", "status").values()) == {"ok"}
    values = result.by("data", "value")
    assert len(set(values.values())) == 6
    assert (float(values["ones"]), float(values["sequence"])) == (100, 5050)


def test_a_senseless_pairing_is_skipped():
    result = result_of("reduce", HOST_SUM, "--size 10 --type i32 --data ones,cancel")
    assert result.by("data", "status") == {"ones": "ok", "cancel": "skipped"}


def test_an_inaccurate_answer_is_timed_but_neither_fails_nor_wins():
    flags = "--strategy std_accumulate,exact --op sum --size 1000 --data cancel"
    result = result_of(flags, BRIEF)
    assert result.by("strategy", "status") == {"exact": "ok", "std_accumulate": "inaccurate"}
    assert result.by("strategy", "seconds")["std_accumulate"] > 0
    assert not [
        line for line in result.stdout.splitlines() if "std_acc" in line and "fastest" in line
    ]


@pytest.mark.parametrize(("factor", "status"), [(1000, "ok"), (0.01, "inaccurate")])
def test_tolerance(factor, status):
    flags = f"--strategy std_accumulate --op sum --size 1000 --tolerance {factor}"
    assert result_of("reduce", flags).case["status"] == status


def test_budget_skips_what_would_be_slow():
    result = result_of("--strategy tuned --op sum --size 10,2^20 --budget 1e-9", BRIEF)
    assert result.by("n", "reason_code") == {10: None, 2**20: "budget"}
    assert result.by("n", "predicted_seconds")[2**20] > 1e-9


@pytest.mark.parametrize(("flags", "budget"), [("", 0.25), ("--strategy tuned", None)])
def test_the_budget_is_off_for_named_cases(flags, budget):
    settings = result_of("reduce --op sum --size 10", flags).document["context"]["settings"]
    assert settings["budget"] == budget


def test_clock_changes_the_table(pocl):
    flags = "--device opencl --strategy tree --op sum --size 1000 --clock device"
    result = result_of(flags, BRIEF)
    # On a busy machine the event timer may be judged unsound.
    clock = "wall" if result.case["device_seconds"] is None else "device"
    assert f"{clock} time" in result.stdout


def test_a_parameter_may_be_repeated_in_any_case():
    names = names_of(HOST_SUM, "--size 10 --param threads=1 --param THREADS=2")
    assert [name.split("/")[-1] for name in names] == ["THREADS:1", "THREADS:2"]

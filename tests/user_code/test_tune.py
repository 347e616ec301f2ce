import json

import pytest

SMALL = ["--device=opencl:0", "--size=1000", "--cache=warm"]

# With WAY=slow it does the same work thousands of times; with WAY=lazy, none.
WAYS = """
enum { slow, quick, lazy };
__kernel void k(volatile __global const float* x, ulong n, __global float* out) {
  float total = 0;
  for (int turn = 0; turn < (WAY == slow ? 2000 : WAY == quick); ++turn) {
    total = 0;
    for (ulong i = 0; i < n; ++i) total += x[i];
  }
  out[0] = total;
}
#define GROUP_SIZE 1
#define GROUPS 1
"""


def winners(bench):
    return json.loads(bench.tuning.read_text())["winners"]


def tune_starter(bench, *flags):
    return bench("tune", "--kernel=starter.cl", *SMALL, "--time=0.001", *flags)


def is_tuned(bench, *flags):
    (case,) = bench.reduce("starter.cl", *SMALL, *flags)
    assert case["status"] == "ok"
    return case["tuned"]


def test_the_fastest_verified_candidate_wins_and_is_used(bench):
    kernel = bench.write("ways.cl", WAYS)
    flags = ["--args=x,n,out", *SMALL]
    output = bench("tune", "--kernel", kernel, *flags, "--param=WAY=slow,lazy,quick", "--time=500")
    assert "1 failed, and did not count. The first was WAY=lazy" in output
    (case,) = bench.reduce(kernel, *flags)
    assert (case["tuned"], case["params"]["WAY"]) == (True, "quick")
    assert case["name"] == "sum/f32/ways/opencl:0/uniform/1000/cache:warm"


def test_a_winner_is_for_its_own_case_only(bench):
    tune_starter(bench)
    assert is_tuned(bench)
    assert f"Tuned parameters: {bench.tuning}" in bench.output
    assert not is_tuned(bench, "--tuning=none")
    assert not is_tuned(bench, "--param=ITEMS=2")
    cases = bench.reduce("starter.cl", "--cache=warm", "--size=16383,16384")
    assert [case["tuned"] for case in cases] == [True, False]


def test_a_changed_kernel_or_driver_is_a_warning(bench):
    tune_starter(bench)
    fresh = bench.tuning.read_text()
    bench.tuning.write_text(fresh.replace('"driver": "', '"driver": "older '))
    assert not is_tuned(bench)
    assert "is stale" in bench.output
    bench.tuning.write_text(fresh)
    bench.edit("starter.cl", "mine", "own", "starter.cl")
    assert not is_tuned(bench)
    assert "is stale" in bench.output
    tune_starter(bench)
    assert len(winners(bench)) == 1


@pytest.mark.parametrize("damage", ['{"tuning_version": 1, "winn', "[]"])
def test_a_damaged_file_is_a_warning_and_is_kept(bench, damage):
    bench.write("mine.json", damage)
    assert not is_tuned(bench, "--tuning=mine.json")
    assert "warning: the tuning file mine.json is not used" in bench.output
    assert "started afresh" in tune_starter(bench, "--tuning=mine.json")
    assert (bench.folder / "mine.json.damaged").read_text() == damage
    assert is_tuned(bench, "--tuning=mine.json")


def test_a_damaged_entry_costs_only_itself(bench):
    tune_starter(bench)
    bench.tuning.write_text(json.dumps({"tuning_version": 1, "winners": [7, *winners(bench)]}))
    assert is_tuned(bench)
    assert "damaged entries" in bench.output


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--tuning=newer.json", "a newer reducebench"),
        ("--tuning=absent/t.json", "cannot write"),
        ("--param=TREADS=1,2", "no selected strategy has the --param TREADS"),
        ("--time=-1", "--time '-1'"),
    ],
)
def test_refusals(bench, flag, message):
    bench.write("newer.json", '{"tuning_version": 2}')
    assert message in bench("tune", "--device=host", flag, status=2)


def test_a_wrong_kernel_is_not_tuned(bench):
    assert "reads beyond" in bench("tune", "--kernel=no_bounds_check.cl", *SMALL, status=1)
    assert not bench.tuning.exists()


def test_tuners_at_once_lose_nothing(bench):
    ops = ["sum", "max", "min", "asum", "sumsq", "nrm2"]
    flags = ["--device=host", "--size=100", "--cache=warm", "--time=0.001"]
    tuners = [bench.start("tune", *flags, "--op", op) for op in ops]
    for tuner in tuners:
        output, _ = tuner.communicate(timeout=600)
        assert tuner.returncode == 0, output
    assert sorted(winner["key"]["op"] for winner in winners(bench)) == sorted(ops)

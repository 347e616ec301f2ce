"""The figures of the headline table, from cases whose ratios are known."""

import pytest

from reducebench_tools.geometry import Geometry
from reducebench_tools.headline.command import EXPERIMENTS, main
from reducebench_tools.headline.measure import reached
from reducebench_tools.headline.targets import BANDWIDTH, CEILING, HOST_CEILING, Target
from reducebench_tools.model import Case, Device, Problem, Timing
from synthetic import CUDA, HOST, POCL, Speed, find, result, untimed, write

DEVICE = Device("cuda:0", "A GPU", "cuda")


def case(strategy, n, seconds, op="sum", width=None, **fields):
    geometry = Geometry((None, width), 1) if width else Geometry()
    problem = Problem(op, "f32", "uniform", geometry=geometry)
    wall = Timing(seconds) if seconds else None
    return Case("", DEVICE, strategy, problem=problem, n=n, wall=wall, **fields)


CASES = [
    case("tuned", 2**10, 1, bytes=4e9, ceiling_fraction=0.5),
    case("a", 2**10, 4),
    case("b", 2**10, 8),
    case("tuned", 2**12, 2),
    case("a", 2**12, 6),
    case("b", 2**12, 2),
    case("tuned", 2**10, 1, op="max"),
    case("a", 2**10, 9, op="max"),
]


def figures(against, cases=CASES, **selection):
    return reached(Target("", against, 1, **selection), cases, cases)[:2]


def test_a_drivers_ceiling_is_held_against_the_hosts():
    target = Target("", HOST_CEILING, 1)
    driver = [case("tuned", 8, 2, bytes=40, ceiling_fraction=1)]
    host = [case("tuned", 8, 1, bytes=40, ceiling_fraction=0.8)]
    assert reached(target, driver, host).lowest == 0.4
    assert reached(target, driver, []).lowest == 0


@pytest.fixture
def table(tmp_path, capsys):
    def read(**runs):
        for name, document in runs.items():
            write(tmp_path / f"{name.replace('_', '-')}.json", document)
        status = main(["--read", str(tmp_path)])
        return status, capsys.readouterr().out.splitlines()[-1].strip("| ").split(" | ")[-1]

    return read


def test_each_case_is_held_against_its_fastest_rival():
    assert figures("a,b") == (1, 9)
    assert figures("a,b", ops="sum", powers=(10, 10)) == (4, 4)


def test_a_mean_is_taken_for_each_operator_apart():
    assert figures("a,b", mean=True) == pytest.approx((2, 9))


def test_a_pooled_mean_is_over_all_operators():
    assert figures("a,b", mean=True, pooled=True) == pytest.approx([36 ** (1 / 3)] * 2)


def test_the_atlas_outlines_each_cell_that_beats_tuned(tmp_path):
    speeds = {"tuned": Speed(0, 2e12), "torch": Speed(0, 3e12), "jax": Speed(0, 1e12)}
    hardware = CUDA._replace(strategies=speeds)
    document = result([hardware], sizes=[2**28], geometries=[(128, 1), (4096, 1)], noise=0)
    untimed(find(document, "jax", 2**28, "cuda:0"), "wrong")
    write(tmp_path / "atlas-cuda-rows.json", document)
    assert main([str(tmp_path), "--atlas", str(tmp_path / "plots")]) == 0
    [chart] = (path.read_text() for path in (tmp_path / "plots").iterdir())
    assert chart.count("stroke: #d55e00") == 2
    assert chart.count(">wrong<") == 1


def test_ceiling_and_bandwidth_need_no_rival():
    assert figures(CEILING, CASES[:1]) == (0.5, 0.5)
    assert figures(BANDWIDTH, CASES[:1]) == (4, 4)


def test_a_rival_has_the_same_shape_and_a_mean_is_over_the_shapes():
    times = {("tuned", 2): 1, ("a", 2): 2, ("tuned", 32): 2, ("a", 32): 16}
    cases = [case(name, 2**10, time, width=width) for (name, width), time in times.items()]
    assert figures("a", cases) == (2, 8)
    assert figures("a", cases, widths=(32, 99)) == (8, 8)
    assert figures("a", cases, mean=True) == pytest.approx((4, 4))


@pytest.mark.parametrize("mean", [False, True])
@pytest.mark.parametrize(
    "more",
    [
        *(
            [case("tuned", 2**14, 1, status=status)]
            for status in ("inaccurate", "skipped", "wrong")
        ),
        [case("tuned", 2**14, 1), case("a", 2**14, None, status="skipped")],
        [case("tuned", 2**14, 1)],
    ],
)
def test_a_case_that_is_not_ok_or_has_no_rival_misses_the_target(more, mean):
    assert figures("a", [*CASES, *more], mean=mean)[0] == 0


def test_a_wrong_rival_gives_no_ratio():
    cases = [*CASES, case("tuned", 2**14, 1), case("a", 2**14, None, status="wrong")]
    assert figures("a", cases) == figures("a")


def test_opencl_is_held_against_the_same_cards_cuda_run(table):
    def run(device, bandwidth, **options):
        hardware = CUDA._replace(id=device, strategies={"tuned": Speed(5e-6, bandwidth)})
        return result([hardware], sizes=[2**28], geometries=[(3, 1), (8, 1)], noise=0, **options)

    opencl = run("opencl:0", 2.4e12, slowdown=lambda case: 2 if case["shape"][1] == 8 else 1)
    assert table(opencl_gpu_rows=opencl)[1].startswith("**missed** (no figure")
    assert table(cuda_rows_sum=run("cuda:0", 3e12)) == (
        1,
        "**0.40× to 0.80×: missed** (lowest: sum f32, rows of 8)",
    )


def test_exact_must_give_one_digest_on_every_device(table):
    def run(*devices):
        return result(devices, sizes=[2**12], geometries=[(3, 1), (8, 1)])

    assert table(agreement_rows=run(HOST, POCL, CUDA)) == (0, "2 of 2 inputs")
    assert table(agreement_rows=run(HOST)) == (1, "**0 of 2 inputs: missed**")
    for spoil in (lambda case: case.update(output_digest="0"), lambda c: untimed(c, "skipped")):
        document = run(HOST, POCL, CUDA)
        spoil(find(document, "exact", 2**12, "cuda:0"))
        assert table(agreement_rows=document) == (1, "**1 of 2 inputs: missed**")


def test_a_refused_experiment_does_not_stop_the_others(tmp_path, capsys):
    document = result([HOST], sizes=[2**26], geometries=[(3, 0), (32, 0)], noise=0)
    program = tmp_path / "reducebench"
    program.write_text(
        f'#!/bin/bash\n[[ $* == *"--axis 1"* ]] && exit 2\n'
        f'cp {write(tmp_path / "run.json", document)} "${{@: -1}}"\n'
    )
    program.chmod(0o755)
    folder, only = tmp_path / "runs", "host-rows-sum,host-columns-sum,cuda"
    assert main([str(folder), "--only", only, "--program", str(program)]) == 2
    ran = capsys.readouterr()
    assert "wrote no result for host-rows-sum\n" in ran.err
    assert [path.name for path in folder.iterdir()] == ["host-columns-sum.json.gz"]
    assert main(["--read", str(folder)]) == 0
    assert capsys.readouterr().out == ran.out


def test_names_are_unique_and_rivals_come_from_an_experiment():
    names = [experiment.name for experiment in EXPERIMENTS]
    assert len(set(names)) == len(names)
    assert {t.rivals_from for e in EXPERIMENTS for t in e.targets} - {""} <= set(names)


def test_each_frameworks_timing_has_its_own_row_and_device(tmp_path, capsys):
    (tmp_path / "python-timers.csv").write_text(
        "device,group,case,seconds,rival_seconds\nCPU,timers,numpy,1,1.01\nGPU,timers,jax,1,1.2\n"
    )
    assert main([str(tmp_path), "--read", "--only=python-timers"]) == 1
    numpy, jax = capsys.readouterr().out.splitlines()[2:]
    assert numpy.startswith("| CPU | Python | numpy") and "missed" not in numpy
    assert jax.startswith("| GPU | Python | jax") and "missed" in jax

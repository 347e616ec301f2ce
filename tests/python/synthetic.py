"""Made-up result files, shaped like real ones, whose right answers the tests know."""

import itertools
import json
import math
import random
import statistics
import zlib
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]


class Speed(NamedTuple):
    latency: float
    bandwidth: float
    ulps: float = 1  # at 2^20 elements


class Hardware(NamedTuple):
    id: str
    name: str
    physical_id: str
    ceiling: float
    strategies: dict


HOST = Hardware(
    "host",
    "AMD EPYC 9B14 96-Core Processor",
    "cpu",
    59e9,
    {
        "tuned": Speed(1e-7, 58e9),
        "exact": Speed(4e-7, 50e9, 0),
        "compensated": Speed(3e-7, 40e9, 0),
        "std_reduce": Speed(2e-6, 57.5e9, 12),
        "std_accumulate": Speed(2e-8, 4.5e9, 90),
    },
)
POCL = Hardware(
    "opencl:0",
    "pthread-znver3-AMD EPYC 9B14 96-Core Processor",
    "cpu",
    36e9,
    {
        "tuned": Speed(2e-5, 34e9),
        "exact": Speed(4e-5, 18e9, 0),
        "two_pass": Speed(5e-5, 0.8e9, 2),
        "tree": Speed(3e-5, 0.6e9, 3),
        "host_partials": Speed(3e-5, 1.5e9, 1),
        "atomic": Speed(2e-5, 0.1e9, 150),
        "clblast": Speed(9e-5, 0.5e9, 2),
        "boost_compute": Speed(6e-5, 6.1e9, 60),
    },
)
CUDA = Hardware(
    "cuda:0",
    "NVIDIA H100 80GB HBM3",
    "GPU-5c1f",
    3230e9,
    {
        "tuned": Speed(9e-6, 3223e9),
        "exact": Speed(12e-6, 3150e9, 0),
        "two_pass": Speed(13e-6, 1400e9, 2),
        "tree": Speed(15e-6, 700e9, 3),
        "atomic": Speed(9e-6, 2.3e9, 150),
        "cub": Speed(12e-6, 3190e9, 2),
        "cub_deterministic": Speed(17e-6, 2950e9, 1),
        "cublas": Speed(14e-6, 2340e9, 2),
    },
)
PEERS = ("std_", "cub", "clblast", "boost_compute")
SIZES = tuple(2**e for e in range(10, 27, 4))
BUDGET = 0.25


def _device(hardware):
    gpu = hardware.physical_id != "cpu"
    return {
        "id": hardware.id,
        "name": hardware.name,
        "physical_id": hardware.physical_id,
        "backend": hardware.id.partition(":")[0],
        "kind": "gpu" if gpu else "cpu",
        "vendor": "NVIDIA" if gpu else "AMD",
        "driver": "580.65" if gpu else "3.1",
        "limits": {
            "compute_units": 132 if gpu else 2,
            "max_group_size": 1024,
            "memory_bytes": (80 if gpu else 24) << 30,
            "max_allocation_bytes": 8 << 30,
            "local_memory_bytes": 48 << 10,
            "cache_bytes": 32 << 20,
        },
        "features": ["f64"],
        "ceiling": {"bytes_per_second": hardware.ceiling, "clock": "wall", "shape": "4 streams"},
        "libraries": {"CUB": "3.2"} if gpu else {},
    }


def _case(hardware, strategy, problem, n):
    op, type_, data = problem
    ulps = round(hardware.strategies[strategy].ulps * (n / 2**20) ** 0.5)
    unknown = ["reason", "reason_code", "seconds", "device_seconds", "ceiling_fraction"]
    unknown += ["reference_seconds", "predicted_seconds", "column"]
    return dict.fromkeys(unknown) | {
        "name": f"{op}/{type_}/{strategy}/{hardware.id}/{data}/{n}",
        "op": op,
        "type": type_,
        "strategy": strategy,
        "device": hardware.id,
        "data": data,
        "n": n,
        "stride": 1,
        "offset": 0,
        "cache": "cold",
        "seed": 1,
        "input_digest": f"{n:016x}",
        "params": {},
        "chosen_params": {},
        "tuned": False,
        "notes": {},
        "files": [],
        "peer": strategy.startswith(PEERS),
        "status": "ok",
        "value": repr(n / 2 * (1 + (ulps and ulps + len(hardware.id)) * 2**-23)),
        "expected": repr(n / 2),
        "ulp_error": ulps,
        "relative_error": ulps * 2**-23,
        "repeatable": strategy != "atomic",
        "upload_seconds": None if hardware.id == "host" else 1e-5 + n * 4 / 12e9,
        "bytes": n * 4 * (2 if op == "dot" else 1),
        "ceiling_bytes_per_second": hardware.ceiling,
        "caveats": [],
        "load": 0.0,
        "disturbed": False,
    }


def _reshape(case, geometry):
    """`geometry` is a kind of segments, or a matrix's width and the axis to reduce."""
    if isinstance(geometry, str):
        case.update(segments=geometry, outputs=case["n"] // 8)
        case["name"] += f"/segments:{geometry}"
    else:
        width, axis = geometry
        shape = [case["n"] // width, width]
        case.update(shape=shape, axis=axis, outputs=shape[1 - axis], n=shape[0] * width)
        stem = case["name"].rpartition("/")[0]
        case["name"] = f"{stem}/{case['n']}/axis:{axis}/shape:{shape[0]}x{width}"
    digest = zlib.crc32(f"{geometry} {case['value']}".encode())
    case.update(output_index=1, output_digest=f"{digest:016x}")
    case["batch_invariant"] = case["ulp_error"] == 0


def _rows(name, samples):
    def row(seconds, **fields):
        times = {"real_time": seconds * 1e9, "cpu_time": seconds * 1e9, "time_unit": "ns"}
        return {"run_name": name, "repetitions": len(samples), "iterations": 9, **times, **fields}

    rows = [
        row(seconds, name=name, run_type="iteration", repetition_index=index)
        for index, seconds in enumerate(samples)
    ]
    for kind, of in (("mean", statistics.fmean), ("median", statistics.median)):
        aggregate = {"run_type": "aggregate", "aggregate_name": kind, "aggregate_unit": "time"}
        rows.append(row(of(samples), name=f"{name}_{kind}", **aggregate))
    return rows


def _context(host, date):
    return {
        "date": date,
        "host_name": host,
        "executable": "reducebench",
        "num_cpus": 2,
        "schema_version": 1,
        "reducebench_version": "0.1.0",
        "commit": "6c342a4",
        "compiler": "GCC 12.2.0",
        "build_type": "Release",
        "command": "run",
        "command_line": "reducebench run --out result.json",
        "complete": True,
        "labels": {},
        "warnings": [],
        "rank": None,
        "settings": {
            "repetitions": 5,
            "min_time": 0.01,
            "budget": BUDGET,
            "timeout": 60,
            "tolerance": 1000,
        },
    }


def result(
    devices=(HOST, POCL),
    *,
    problems=(("sum", "f32", "uniform"),),
    sizes=SIZES,
    geometries=(None,),
    host="alpha",
    date="2026-03-01T10:00:00+00:00",
    seed=0,
    noise=0.005,
    scatter=0.0,
    repetitions=5,
    drift=1.0,
    slowdown=lambda case: 1.0,
):
    """`noise` is between repetitions, `scatter` between runs; `drift` slows the reference too."""
    rng = random.Random(seed)
    cases, rows = [], []
    for hardware in devices:
        for problem, geometry, n, strategy in itertools.product(
            problems, geometries, sizes, hardware.strategies
        ):
            case = _case(hardware, strategy, problem, n)
            if geometry:
                _reshape(case, geometry)
            cases.append(case)
            speed = hardware.strategies[strategy]
            seconds = speed.latency + case["bytes"] / speed.bandwidth
            if seconds > BUDGET:
                untimed(case, "skipped", "predicted to exceed the budget", "budget")
                continue
            seconds *= drift * slowdown(case) * math.exp(rng.gauss(0, scatter))
            samples = [seconds * math.exp(rng.gauss(0, noise)) for _ in range(repetitions)]
            rows += _rows(case["name"], samples)
            case["seconds"] = statistics.median(samples)
            case["ceiling_fraction"] = case["bytes"] / case["seconds"] / hardware.ceiling
            case["reference_seconds"] = (1e-5 + case["bytes"] / hardware.ceiling) * drift
            if hardware.physical_id != "cpu" and strategy != "cublas":
                case["device_seconds"] = case["seconds"] - 5e-6
            if case["ulp_error"] > 500:
                case.update(status="inaccurate", reason_code="tolerance")
                case["reason"] = "the error is beyond the tolerance"
    return {
        "context": _context(host, date),
        "devices": [_device(hardware) for hardware in devices],
        "benchmarks": rows,
        "cases": cases,
        "checks": [],
    }


def host_with(**strategies):
    return result([HOST._replace(strategies=strategies)], noise=0)


def untimed(case, status, reason="an element was lost", code="pattern"):
    case.update(status=status, reason=reason, reason_code=code)
    case.update(dict.fromkeys(["seconds", "device_seconds", "ceiling_fraction"]))
    case.update(dict.fromkeys(["value", "ulp_error", "relative_error", "repeatable"]))


def disturb(document, where=lambda case: True, load=1.5):
    """Marks cases as timed while other processes kept `load` cores busy."""
    for case in filter(where, document["cases"]):
        case.update(load=load, disturbed=True)
    return document


def find(document, strategy, n=SIZES[2], device=None):
    return next(
        case
        for case in document["cases"]
        if (case["strategy"], case["n"]) == (strategy, n) and device in (None, case["device"])
    )


def checks(**statuses):
    """A file from reducebench check."""
    document = result([POCL], sizes=())
    document["context"]["command"] = "check"
    for name, status in statuses.items():
        details = {
            "reason": "increments were lost",
            "expected": "65536",
            "got": "256",
            "reproduce": f"reducebench check --only {name}",
        }
        entry = {"name": name, "device": POCL.id, "status": status, "seconds": 0.1}
        document["checks"].append(
            entry | (dict.fromkeys(details) if status == "passed" else details)
        )
    return document


def plain(*rows, **context):
    """A Google Benchmark file; a row may be a (name, nanoseconds) pair."""
    rows = [r if isinstance(r, dict) else {"name": r[0], "real_time": r[1]} for r in rows]
    return {"context": context, "benchmarks": rows}


def write(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document, indent=1))
    return path

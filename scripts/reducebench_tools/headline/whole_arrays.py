"""The experiments on whole arrays."""

import os
import shlex
from pathlib import Path

from .targets import BANDWIDTH, CEILING, HOST_CEILING, Experiment, Target, on_device

_BASIC_ON_FLOATS = "sum,dot,sumsq,asum,nrm2,min,max,argmin,argmax,iamax,iamax_last"
_BASIC = f"{_BASIC_ON_FLOATS},and,or,xor"
_STATISTICAL = "mean,var,std,logsumexp,nansum,nanmean,nanvar,nanstd,nanmin,nanmax"
_GIB_OF_EVERY_TYPE = (
    "--strategy tuned --type all --size 2^26,2^27,2^28,2^29 --benchmark_repetitions 3 "
    "--benchmark_filter /c128/.*/67108864$|64/tuned.*/134217728$|32/.*/268435456$|16/.*/536870912$"
)
_HALF_GIB_OF_FLOATS = (
    "--strategy tuned --type f32,f64 --size 2^26,2^27 "
    "--benchmark_filter /f64/.*/67108864$|/f32/.*/134217728$"
)
_ALL_DATA = "--data uniform,normal,wide,cancel"
_CUB_MODES = "cub,cub_atomic,cub_deterministic"
_LIBRARIES = "clblast,boost_compute"
_UP_TO_2_27 = "--size 2^10..2^27,3001,100003,10000019"  # and three primes
_MANY = "--benchmark_repetitions 61"  # a CPU's bandwidth drifts within seconds
# The path is relative, because a published run shows its command line.
_PLAIN_CHUNKS = (
    f"--kernel {shlex.quote(os.path.relpath(Path(__file__).with_name('plain_chunks.cl')))} "
    "--args x,n,out --param GROUP_SIZE=1 --param GROUPS=64,256"
)

# fmt: off
EXPERIMENTS = (
    Experiment("cuda-sums", "cuda", "gpu",
        "--strategy tuned,cub,cub_atomic,cub_deterministic --op sum,max,argmax --type f32,f64,i32 "
        "--size 2^10..2^30 --benchmark_filter ^sum|/f32/", (
        on_device("sum f32, f64, i32; max, argmax f32; mean over 2^10..2^24", "cub", 1.2,
                  powers=(10, 24), mean=True),
        on_device("the same, each of 2^26..2^30", "cub", 1.0, powers=(26, 30)),
        on_device("sum f32, every size", _CUB_MODES, 0.98,
                  ops="sum", types="f32"),
        on_device("sum f32, f64, i32; mean over 2^10..2^24", _CUB_MODES, None,
                  ops="sum", powers=(10, 24), mean=True),
        Target("the same", _CUB_MODES, None, ops="sum", powers=(10, 24), mean=True),
    )),
    Experiment("cuda-blas", "cuda", "gpu",
        "--strategy tuned,cublas --op asum,nrm2,iamax,dot --size 2^28", (
        on_device("asum, nrm2, iamax f32, 2^28", "cublas", 1.25, ops="asum,nrm2,iamax"),
        on_device("dot f32, 2^28", "cublas", 1.0, ops="dot"),
    )),
    Experiment("cuda-operators", "cuda", "gpu", f"--op {_BASIC} {_GIB_OF_EVERY_TYPE}", (
        Target("basic operators, every type, 1 GiB", CEILING, 0.95),
    )),
    Experiment("cuda-statistics", "cuda", "gpu", f"--op {_STATISTICAL} {_GIB_OF_EVERY_TYPE}", (
        Target("statistical operators, every type, 1 GiB", CEILING, 0.95),
    )),
    Experiment("cuda-exact", "cuda", "gpu",
        f"--strategy exact,cub,cub_deterministic --op sum --size 2^10..2^30 {_ALL_DATA}", (
        on_device("sum f32, from 2^26, four kinds of data", "cub", 0.97,
                  strategy="exact", powers=(26, 30)),
        on_device("sum f32, every size, four kinds of data", "cub_deterministic", 1.0,
                  strategy="exact"),
    )),
    Experiment("cuda-exact-long", "cuda", "gpu",
        "--strategy tuned,exact --op sum,dot --type f32,f64 --size 2^28 --data uniform,normal,wide "
        "--benchmark_filter ^sum/f64|^dot/f32", (
        on_device("sum f64, dot f32, 2^28, uniform and normal", "tuned", 0.9,
                  strategy="exact", data="uniform,normal"),
        on_device("the same, wide", "tuned", 0.4, strategy="exact", data="wide"),
    )),
    Experiment("opencl-gpu", "opencl", "gpu",
        f"--strategy tuned,exact,{_LIBRARIES} --op sum,dot,iamax --size 2^10..2^20,2^28", (
        on_device("sum f32, 2^28", BANDWIDTH, 3100, ops="sum", powers=(28, 28)),
        Target("sum, dot, iamax f32, up to 2^20", _LIBRARIES, 1.1, powers=(10, 20)),
        Target("the same, 2^28", _LIBRARIES, 1.03, powers=(28, 28)),
        on_device("sum f32, 2^28", "tuned", 0.9, strategy="exact", ops="sum", powers=(28, 28)),
    )),
    Experiment("opencl-gpu-operators", "opencl", "gpu",
        f"--op {_BASIC_ON_FLOATS} {_HALF_GIB_OF_FLOATS}", (
        Target("basic operators, f32 and f64, 512 MiB", CEILING, 0.9),
    )),
    Experiment("opencl-gpu-statistics", "opencl", "gpu",
        f"--op {_STATISTICAL} {_HALF_GIB_OF_FLOATS}", (
        Target("statistical operators, f32 and f64, 512 MiB", CEILING, 0.9),
    )),
    Experiment("opencl-cpu", "opencl", "cpu",
        f"--strategy tuned,{_LIBRARIES} --op sum,dot,iamax --size 2^27 --benchmark_repetitions 3", (
        Target("sum, dot, iamax f32, 2^27", _LIBRARIES, 5),
    )),
    Experiment("host-ceiling", "host", "cpu", f"--strategy tuned --op sum --size 2^27 {_MANY}", ()),
    Experiment("opencl-cpu-sums", "opencl", "cpu",
        f"--strategy tuned,exact,plain_chunks --op sum --size 2^27 {_PLAIN_CHUNKS} {_MANY}", (
        Target("sum f32, 2^27", CEILING, 0.9),
        Target("sum f32, 2^27", "plain_chunks", 0.95),
        Target("sum f32, 2^27", "tuned", 0.6, strategy="exact"),
        Target("the ceiling beside it", HOST_CEILING, 0.9, rivals_from="host-ceiling"),
    )),
    Experiment("opencl-cpu-wide", "opencl", "cpu",
        "--strategy exact --op sum --type f32,f64 --size 2^24 --data wide", (
        Target("sum f32 and f64, 2^24, wide", CEILING, 0.16, strategy="exact"),
    )),
    Experiment("opencl-cpu-operators", "opencl", "cpu",
        f"--op {_BASIC_ON_FLOATS} {_HALF_GIB_OF_FLOATS}", (
        Target("basic operators, f32 and f64, 512 MiB", CEILING, 0.7),
    )),
    Experiment("opencl-cpu-statistics", "opencl", "cpu",
        f"--op {_STATISTICAL} {_HALF_GIB_OF_FLOATS}", (
        Target("statistical operators, f32 and f64, 512 MiB", CEILING, 0.7),
    )),
    Experiment("host-sums", "host", "cpu",
        f"--strategy tuned,std_reduce --op sum {_UP_TO_2_27} {_MANY}", (
        Target("sum f32, each of 2^10..2^27", "std_reduce", 0.97),
        Target("the same, mean", "std_reduce", 1.3, mean=True),
        Target("the same, each of 2^20..2^27", "std_reduce", None, powers=(20, 27)),
    )),
    Experiment("host-busy", "host", "cpu",
        "--strategy tuned,std_reduce --op sum --size 2^10..2^27 --benchmark_repetitions 15", (
        Target("sum f32, each of 2^10..2^27, beside a busy core", "std_reduce", 0.5),
    ), busy=True),
    Experiment("host-blas", "host", "cpu",
        "--strategy tuned,openblas --op iamax,nrm2,asum,dot --size 2^27", (
        Target("iamax, nrm2 f32, 2^27", "openblas", 1.4, ops="iamax,nrm2"),
        Target("asum, dot f32, 2^27", "openblas", 0.97, ops="asum,dot"),
    )),
    Experiment("host-dots", "host", "cpu",
        f"--strategy tuned,openblas --op dot {_UP_TO_2_27} {_MANY}", (
        Target("dot f32, each of 2^10..2^27", "openblas", 0.97),
    )),
    Experiment("host-operators", "host", "cpu",
        f"--op {_BASIC_ON_FLOATS} {_HALF_GIB_OF_FLOATS} {_MANY}", (
        Target("basic operators, f32 and f64, 512 MiB", CEILING, 0.85),
    )),
    Experiment("host-statistics", "host", "cpu",
        f"--op {_STATISTICAL} {_HALF_GIB_OF_FLOATS} --benchmark_repetitions 15", (
        Target("statistical operators, f32 and f64, 512 MiB", CEILING, 0.85),
    )),
    Experiment("host-exact", "host", "cpu",
        "--strategy tuned,exact,std_accumulate --op sum --type f32,f64 --size 2^27 "
        "--data uniform,normal,wide --benchmark_repetitions 15 "
        "--benchmark_filter=-accumulate.*(uniform|normal)|f64.*wide", (
        Target("sum f32, 2^27, uniform and normal", "tuned", 0.85,
               strategy="exact", types="f32", data="uniform,normal"),
        Target("the same, f64", "tuned", 0.6, strategy="exact", types="f64"),
        Target("sum f32, 2^27, wide", "std_accumulate", 1.0, strategy="exact", data="wide"),
        Target("the same", "tuned", 0.45, strategy="exact", data="wide"),
    )),
)
# fmt: on

"""How the package behaves in the caller's process."""

import subprocess
import sys
import textwrap
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import reducebench as rb
from reducebench import _plans


def printed_by(program):
    command = [sys.executable, "-c", textwrap.dedent(program)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def test_importing_and_summing_load_nothing_heavy():
    loaded = printed_by("import sys, reducebench as rb; rb.sum([1.0]); print(*sys.modules)")
    heavy = {"torch", "jax", "cupy", "dask", "matplotlib", "scipy", "reducebench._suite"}
    assert "numpy" in loaded
    assert not heavy.intersection(loaded)


def test_a_child_forked_while_threads_reduce():
    statuses = printed_by("""
        import os, threading, warnings, numpy as np, reducebench as rb
        warnings.simplefilter("ignore")
        x = np.ones(1 << 21, np.float32)
        def work():
            for n in range(10**9):
                rb.sum(x[n % 1000 :])
        threading.Thread(target=work, daemon=True).start()
        for n in range(20):
            if (child := os.fork()) == 0:
                os._exit(int(rb.sum(x[2000 + n :]) != len(x) - 2000 - n))
            print(os.waitpid(child, 0)[1], flush=True)
    """)
    assert statuses == ["0"] * 20


def test_a_child_forked_during_another_threads_first_call():
    statuses = printed_by("""
        import os, signal, threading, time, warnings, numpy as np, reducebench as rb
        warnings.simplefilter("ignore")
        x = np.ones(1 << 17, np.float32)
        def in_child(work):
            if (child := os.fork()) == 0:
                signal.alarm(30)
                os._exit(work())
            return int(os.waitpid(child, 0)[1] != 0)
        def trial(microseconds):
            threading.Thread(target=rb.sum, args=(x,)).start()
            start = time.perf_counter()
            while time.perf_counter() - start < microseconds / 1e6:
                pass
            return in_child(lambda: int(rb.sum(x) != len(x)))
        print(any(in_child(lambda: trial(5 * k)) for k in range(200)))
    """)
    assert statuses == ["False"]


@pytest.mark.parametrize("n", [2**16, 2**28])
def test_python_exits_while_a_daemon_thread_reduces(n):
    assert printed_by(f"""
        import threading, numpy as np, reducebench as rb
        started = threading.Event()
        def work():
            while True:
                rb.sum(np.broadcast_to(1.0, {n}))
                started.set()
        threading.Thread(target=work, daemon=True).start()
        print(started.wait())
    """) == ["True"]


def test_another_thread_runs_during_a_call():
    # No thread is made to give up the GIL, so the second runs only if the call releases it.
    assert printed_by("""
        import sys, threading, numpy as np, reducebench as rb
        x, go, ran = np.broadcast_to(1.0, 1 << 24), threading.Event(), []
        rb.sum(x)
        sys.setswitchinterval(1000)
        threading.Thread(target=lambda: ran.append(go.wait())).start()
        go.set()
        for _ in range(100):
            ran or rb.sum(x)
        print(ran)
    """) == ["[True]"]


def test_several_threads_and_more_shapes_than_the_cache_holds():
    x = np.ones((1000, 300), np.float32)
    with ThreadPoolExecutor(4) as pool:
        sums = list(pool.map(lambda rows: set(rb.sum(x[:rows], axis=0)), range(1000)))
    assert sums == [{rows} for rows in range(1000)]
    assert _plans.over_axes.cache_info().currsize < 1000


@pytest.mark.parametrize(
    "call",
    [
        lambda x: rb.mean(x),
        lambda x: rb.var(x.reshape(-1, 4), axis=0),
        lambda x: rb.argmax(x[::-1]),
        lambda x: rb.sum(x, offsets=[0, 5, x.size]),
        lambda x: rb.dot(x.view(">f4"), x.view("f4")[::-1]),
    ],
)
def test_no_input_is_converted_whole(call):
    x = np.zeros(1 << 25, np.int8)
    tracemalloc.start()
    call(x)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < x.nbytes / 4

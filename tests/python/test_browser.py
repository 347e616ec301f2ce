"""The page in headless Chromium, driven from a parent frame of a chosen width."""

import html
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from synthetic import CUDA, HOST, checks, result

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
@pytest.mark.parametrize("width", [360, 1366])
def test_filters_sorting_and_layout(report, tmp_path, width):
    problems = [("sum", "f32", "uniform"), ("dot", "f32", "uniform")]
    documents = [result([HOST, CUDA], problems=problems, host="h" * 60), checks(counter="failed")]
    page = report(documents, form="html").page
    assert not re.search(r'(?:src|href)="(?!#|data:)|url\((?!#)|@import', page)

    probe = Path(__file__).with_name("browser_probe.js").read_text()
    frame = f'<iframe width="{width}" height="800" srcdoc="{html.escape(page)}"></iframe>'
    parent = tmp_path / "parent.html"
    parent.write_text(f'<meta charset="utf-8">{frame}<script>{probe}</script>')
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    flags += [f"--user-data-dir={tmp_path / 'profile'}", "--virtual-time-budget=5000", "--dump-dom"]
    done = subprocess.run(
        [CHROMIUM, *flags, parent.as_uri()], capture_output=True, text=True, timeout=120
    )
    seen = json.loads(html.unescape(re.search("<body>(.*)</body>", done.stdout, re.DOTALL)[1]))

    assert seen["overflow"] == 0
    assert seen["command"].startswith("reducebench export --device cuda:0 --op sum --type f32 ")
    assert 0 < seen["commandEnds"] < 800
    assert (seen["folded"], seen["stillFolded"]) == (["measurements"], 0)
    assert seen["all"] == seen["cleared"] == {"answers": 4, "charts": 4, "runs": 2}
    assert seen["dot"] == {"answers": 2, "charts": 2, "runs": 2}
    assert seen["dotOnHost"] == {"answers": 1, "charts": 1, "runs": 2}
    assert seen["searched"] == ["cublas"]
    assert seen["noMatchShown"]
    seconds = [
        float(t.split()[0]) * {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3}[t.split()[1]] for t in seen["up"]
    ]
    assert len(seconds) > 100
    assert seconds == sorted(seconds)
    assert seen["down"] == seen["up"][::-1]
    assert seen["names"] == sorted([*HOST.strategies.keys() | CUDA.strategies.keys()])

import itertools
import json
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import synthetic

sys.path.insert(0, str(synthetic.ROOT / "scripts"))

from reducebench_tools.compare.command import main as compare_main
from reducebench_tools.report.command import main as report_main


@pytest.fixture
def save(tmp_path):
    """Writes a document to a new file, or a list of them to a new folder."""
    numbers = itertools.count()

    def saved(content, folder=tmp_path):
        if isinstance(content, Path):
            return content
        path = folder / str(next(numbers))
        if isinstance(content, dict):
            return synthetic.write(path.with_suffix(".json"), content)
        for document in content:
            saved(document, path)
        return path

    return saved


@pytest.fixture
def compare(save, tmp_path, capsys):
    def compared(old, new, *flags):
        out = tmp_path / "verdicts.json"
        out.unlink(missing_ok=True)
        sides = [save(side) for side in (old, new) if side is not None]
        status = compare_main([*map(str, [*sides, "--json", out, *flags])])
        cases = json.loads(out.read_text())["cases"] if out.exists() else []
        return SimpleNamespace(
            status=status,
            cases={case["name"]: case for case in cases},
            failures={case["name"]: case["verdict"] for case in cases if case["fails"]},
            **dict(zip(("out", "err"), capsys.readouterr(), strict=True)),
        )

    return compared


@pytest.fixture
def report(save, tmp_path, capsys):
    def reported(documents, *flags, form="md"):
        out = tmp_path / f"report.{form}"
        status = report_main([*map(str, [save(documents), "-o", out, *flags])])
        page = out.read_text() if out.exists() else None
        return SimpleNamespace(
            status=status,
            path=out,
            page=page,
            **dict(zip(("out", "err"), capsys.readouterr(), strict=True)),
        )

    return reported

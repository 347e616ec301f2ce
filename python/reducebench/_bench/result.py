"""What rb.bench and rb.verify return."""

import html
import json
import os
from pathlib import Path
from typing import Any


class Result:
    """The cases of one run. It prints as the command's tables.

    `cases` has a dictionary for each, with the fields of a result file.
    """

    def __init__(self, document: str, console: str, strategy: str) -> None:
        self._document = document
        self._console = console.strip("\n")
        self._strategy = strategy
        self.cases: list[dict[str, Any]] = json.loads(document)["cases"]

    @property
    def ok(self) -> bool:
        """Whether the function ran, and none of its cases is wrong, inaccurate or an error."""
        statuses = {case["status"] for case in self.cases if case["strategy"] == self._strategy}
        return statuses - {"skipped"} == {"ok"}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the result file, which reducebench-report and reducebench-compare read."""
        Path(path).write_text(self._document, encoding="utf-8")

    def __bool__(self) -> bool:
        # An assertion that forgets `.ok` must still be able to fail.
        return self.ok

    def __repr__(self) -> str:
        return self._console

    def _repr_html_(self) -> str:
        rows = [_cells(case) for case in self.cases]
        headings = [heading for heading in rows[0] if any(row[heading] for row in rows)]
        lines = ["".join(f"<th>{heading}</th>" for heading in headings)]
        lines += [
            "".join(f"<td>{html.escape(row[heading])}</td>" for heading in headings) for row in rows
        ]
        return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def _cells(case: dict[str, Any]) -> dict[str, str]:
    seconds, ulps = case["seconds"], case["ulp_error"]
    return {
        "case": case["name"],
        "status": case["status"],
        "wall time, µs": f"{seconds * 1e6:,.1f}" if seconds else "",
        "GB/s": f"{case['bytes'] / seconds / 1e9:.4g}" if seconds else "",
        "ULP off": "" if ulps is None else f"{ulps:.3g}",
        "batch-invariant": {True: "yes", False: "no", None: ""}[case["batch_invariant"]],
        "findings": " ".join(filter(None, [case["reason"], *case["caveats"]])),
    }

"""Runs the program that REDUCEBENCH names as a user would, in the current folder."""

import json
import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

import jsonschema
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("REDUCEBENCH", ROOT / "build/release/reducebench")).resolve()
FAULTY_DRIVER = Path(
    os.environ.get("FAULTY_DRIVER", PROGRAM.parent / "tests/cli/libfaulty_driver.so")
).resolve()
SCHEMA = json.loads((ROOT / "docs" / "result.schema.json").read_text())
PATIENCE = 600

BRIEF = "--cache warm --benchmark_repetitions=2 --benchmark_min_time=2x"
HOST_SUM = "--device host --strategy tuned --op sum"
TREE = "strategies/tree.cl"


def words(arguments):
    """Splits text as a shell would; a list is taken word for word."""
    return [
        str(word)
        for part in arguments
        for word in (part if type(part) is list else shlex.split(part))
    ]


def environment(changes):
    return os.environ | (changes or {})


def execute(command, env=None, **options):
    return subprocess.run(
        command,
        env=environment(env),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        **options,
    )


def reducebench(*arguments, status=0, **options):
    done = execute([PROGRAM, *words(arguments)], **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def python_tool(*arguments, status=0):
    done = execute([ROOT / "scripts" / "python-tool", *words(arguments)])
    assert done.returncode == status, done.stdout + done.stderr
    return done


def refusal(*arguments, **options):
    """The one line with which the program turns the arguments down."""
    done = reducebench(*arguments, status=2, **options)
    assert done.stdout == ""
    [line] = done.stderr.splitlines()
    assert line.startswith("reducebench: ")
    return line


def parse(text):
    """A result document, which must be strict JSON and follow the schema."""

    def refuse(constant):
        raise ValueError(f"{constant} is not JSON")

    document = json.loads(text, parse_constant=refuse)
    jsonschema.validate(document, SCHEMA)
    return document


def load(path):
    return parse(Path(path).read_text(encoding="utf-8"))


@dataclass
class Result:
    document: dict
    stdout: str
    stderr: str

    @property
    def case(self):
        [case] = self.document["cases"]
        return case

    def by(self, key, field):
        return {case[key]: case[field] for case in self.document["cases"]}

    @property
    def checks(self):
        return {check["name"]: check["status"] for check in self.document["checks"]}


def result_of(*arguments, out="out.json", **options):
    done = reducebench(*arguments, ["--out", out], **options)
    return Result(load(out), done.stdout, done.stderr)


def saved(*arguments):
    """The outputs of the one case that the arguments select."""
    reducebench("reduce", *arguments, "--save saved.npy")
    return np.load("saved.npy")


def names_of(*arguments):
    return reducebench(*arguments, "--benchmark_list_tests").stdout.splitlines()


def fault(kind, within=TREE, after=0):
    """The environment for a driver that fails; faulty_driver.cpp lists the kinds."""
    assert FAULTY_DRIVER.exists(), "build the target faulty_driver"
    return {
        "LD_PRELOAD": str(FAULTY_DRIVER),
        "FAULT": kind,
        "FAULT_IN": within,
        "FAULT_AFTER": str(after),
        "FAULT_NOTE": "hung",
    }

"""The commands as processes, and the scripts around them, with a fake reducebench."""

import gzip
import json
import os
import pty
import re
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from synthetic import HOST, ROOT, Speed, find, result, untimed, write

SCRIPTS = ROOT / "scripts"
ENVIRONMENT = os.environ | {"PYTHON": sys.executable, "TERM": "xterm", "NO_COLOR": ""}
FAKE = """#!/bin/bash
printf '%s\\n' "$@" > "$0.arguments"
[[ $FAKE_STATUS == 2 ]] || cp "$FAKE_RESULT" "${@: -1}"
exit "$FAKE_STATUS"
"""


def script(name, *arguments, stdout=subprocess.PIPE, **variables):
    environment = ENVIRONMENT | {key: str(value) for key, value in variables.items()}
    command = [SCRIPTS / name, *arguments]
    return subprocess.run(
        command, env=environment, stdout=stdout, stderr=subprocess.PIPE, text=True
    )


def small(bandwidth=1e9):
    return result([HOST._replace(strategies={"tuned": Speed(0, bandwidth)})], sizes=[1024])


@pytest.mark.parametrize("tool", ["report", "compare"])
def test_version_and_help(tool):
    assert script("python-tool", tool, "--version").stdout == f"reducebench-{tool} 0.2.0\n"
    assert f"examples:\n  reducebench-{tool} " in script("python-tool", tool, "--help").stdout


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal_unless_no_color(save, no_color, coloured):
    screen, terminal = pty.openpty()
    path = save(small())
    script("python-tool", "compare", path, path, stdout=terminal, NO_COLOR=no_color)
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        assert (b"\x1b[32mPASS" in shown.read(4096)) == coloured


def test_publishing_replaces_the_page_and_its_plots_or_nothing(tmp_path):
    stale = write(tmp_path / "plots" / "stale.svg", {})
    (tmp_path / "cpu").mkdir()
    (tmp_path / "cpu" / "run.json.gz").write_bytes(gzip.compress(json.dumps(small()).encode()))
    assert script("publish-results", tmp_path).returncode == 0
    page = (tmp_path / "README.md").read_text()
    links = {tmp_path / link for link in re.findall(r"!\[.*\]\((.*)\)", page)}
    assert links == set(stale.parent.iterdir()) != set()
    (tmp_path / "cpu" / "cut.json").write_text("{")
    assert script("publish-results", tmp_path).returncode == 2
    assert (tmp_path / "README.md").read_text() == page


@pytest.fixture
def gate(tmp_path, save):
    program = tmp_path / "bin" / "reducebench"
    program.parent.mkdir()
    program.write_text(FAKE)
    program.chmod(0o755)

    def gated(document, status=0, **variables):
        summary, baseline = tmp_path / "summary.md", tmp_path / "gate" / "baseline" / "1.json"
        summary.write_text("")
        done = script(
            "ci-gate",
            "run",
            PATH=f"{program.parent}:{os.environ['PATH']}",
            FAKE_RESULT=save(document),
            FAKE_STATUS=status,
            GATE_FOLDER=tmp_path / "gate",
            GITHUB_STEP_SUMMARY=summary,
            GITHUB_OUTPUT=tmp_path / "outputs",
            **variables,
        )
        return SimpleNamespace(
            status=done.returncode,
            log=done.stdout,
            summary=summary.read_text(),
            baseline=json.loads(baseline.read_text()) if baseline.exists() else None,
            arguments=program.with_suffix(".arguments").read_text().splitlines(),
        )

    return gated


def test_the_gate_keeps_a_baseline_and_fails_a_slowdown(gate, tmp_path):
    first = gate(small(), GATE_UPDATE_BASELINE="true", GATE_RUNS=2)
    assert (first.status, first.baseline) == (0, small())
    assert "No baseline yet" in first.summary
    assert (tmp_path / "outputs").read_text() == "baseline-updated=true\n"
    slower = gate(small(0.7e9))
    assert (slower.status, slower.baseline) == (1, small())
    assert slower.summary.startswith("## FAIL: 1 slower")
    assert "What to use" in slower.summary
    assert gate(small(0.7e9), GATE_THRESHOLD="60%").status == 0
    assert (tmp_path / "gate" / "report.html").exists()


def test_an_inconclusive_gate_warns_and_fails_only_if_strict(gate):
    gate(small(), GATE_UPDATE_BASELINE="true")
    busy = small()
    busy["cases"][0]["disturbed"] = True
    for strict, status in (("false", 0), ("true", 1)):
        outcome = gate(busy, GATE_STRICT=strict)
        assert (outcome.status, outcome.summary[:16]) == (status, "## INCONCLUSIVE:")
        assert "::warning::The comparison is INCONCLUSIVE" in outcome.log
    assert gate(small(), GATE_STRICT="true").status == 0
    assert gate(small(), GATE_STRICT="yes").status == 2


def test_a_wrong_run_fails_and_never_becomes_the_baseline(gate):
    wrong = small()
    untimed(find(wrong, "tuned", 1024), "wrong")
    outcome = gate(wrong, status=1, GATE_UPDATE_BASELINE="true")
    assert (outcome.status, outcome.baseline) == (1, None)
    assert outcome.summary.startswith("## FAIL")


def test_inputs_reach_the_program_as_text_and_its_refusal_fails_the_job(gate):
    outcome = gate(small(), status=2, GATE_DEVICE="RTX 4090", GATE_ARGS="--label a=$(id)\n * ;b")
    assert outcome.arguments[:-2] == [
        "run",
        "--device",
        "RTX 4090",
        "--label",
        "a=$(id)",
        "*",
        ";b",
    ]
    assert outcome.status == 2
    assert "did not finish" in outcome.summary


def test_each_device_and_selection_has_its_own_baseline():
    def key(**variables):
        return script("ci-gate", "plan", **variables).stdout.splitlines()[0]

    assert re.fullmatch(r"key=reducebench-default-opencl-0-\w{12}", key(GATE_DEVICE="opencl:0"))
    assert len({key(), key(), key(GATE_DEVICE="host"), key(GATE_ARGS="--op dot")}) == 3


def test_each_arm_processor_has_its_own_baseline(tmp_path):
    grep = tmp_path / "grep"
    grep.write_text(f'#!/bin/bash\nexec {shutil.which("grep")} "${{@/#\\/proc/$FAKE_PROC}}"\n')
    grep.chmod(0o755)

    def key(part, speed):
        cpuinfo = f"BogoMIPS\t: {speed}\nCPU implementer\t: 0x41\nCPU part\t: {part}\n"
        (tmp_path / "cpuinfo").write_text(cpuinfo)
        path = f"{tmp_path}:{os.environ['PATH']}"
        return script("ci-gate", "plan", PATH=path, FAKE_PROC=tmp_path).stdout

    assert key("0xd0c", 50) == key("0xd0c", 51) != key("0xd4f", 50)


@pytest.mark.parametrize(
    ("event", "ref_type", "ref_name", "updates"),
    [
        ("push", "branch", "main", True),
        ("schedule", "branch", "main", True),
        ("push", "branch", "topic", False),
        ("push", "tag", "main", False),
        ("pull_request", "branch", "7/merge", False),
        ("pull_request_target", "branch", "main", False),
        ("issue_comment", "branch", "main", False),
        ("workflow_run", "branch", "main", False),
    ],
)
def test_only_the_default_branchs_own_code_becomes_the_baseline(event, ref_type, ref_name, updates):
    action = (ROOT / "action.yml").read_text()
    rule = re.search(r"update-baseline:.*?default: \$\{\{ (.*?) }}", action, re.DOTALL)[1]
    github = SimpleNamespace(event_name=event, ref_type=ref_type, ref_name=ref_name)
    github.event = SimpleNamespace(repository=SimpleNamespace(default_branch="main"))
    names = {"github": github, "contains": list.__contains__, "fromJSON": json.loads}
    assert eval(rule.replace("&&", "and"), names) == updates


@pytest.mark.parametrize(
    ("slowed_bandwidth", "flags", "caught", "status"),
    [(0.8e9, [], 1, 0), (1e9, [], 0, 1), (1e9, ["--load", "1"], 0, 0)],
)
def test_the_trial_counts_what_the_gate_catches(tmp_path, slowed_bandwidth, flags, caught, status):
    for name, bandwidth in (("plain", 1e9), ("slowed", slowed_bandwidth)):
        hardware = HOST._replace(strategies={"rereader": Speed(0, bandwidth)})
        write(tmp_path / name, result([hardware], sizes=[1024]))
    program = tmp_path / "reducebench"
    program.write_text(
        "#!/bin/bash\nkind=plain\ngrep -q 'PASSES 9' \"${@: -3:1}\" && kind=slowed\n"
        'cp "${0%/*}/$kind" "${@: -1}"\n'
    )
    program.chmod(0o755)
    done = script("gate-trial", program, "--pairs", "1", *flags)
    assert f"False alarms: 0 of 1\nCaught: {caught} of 1" in done.stdout
    assert done.returncode == status


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_example_workflow_and_the_action_lint(tmp_path):
    shutil.copytree(ROOT / "docs" / "examples", tmp_path / ".github" / "workflows")
    shutil.copy(ROOT / "action.yml", tmp_path)
    (tmp_path / ".git").mkdir()
    done = subprocess.run(["actionlint"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout

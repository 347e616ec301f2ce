"""scripts/bench and the installing of packages, with stand-ins for apt and the compilers."""

import os
import shutil
from pathlib import Path

import pytest
from program import BRIEF, HOST_SUM, PROGRAM, ROOT, execute, fault, load, parse, words

APT = """echo "$*" >> apt.log
case " $* " in *" absent "*) echo "E: Unable to locate package absent"; exit 100 ;; esac"""


def stand_in(name, body):
    tool = Path("tools") / name
    tool.unlink(missing_ok=True)
    tool.write_text(f"#!/bin/sh\n{body}\n")
    tool.chmod(0o755)


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch):
    """One where the program is built, and where only packages named `here` or `lib*` are in."""
    (tmp_path / "build" / "release").mkdir(parents=True)
    (tmp_path / "build" / "release" / "reducebench").symlink_to(PROGRAM)
    monkeypatch.setenv("REDUCEBENCH_BUILDS", str(tmp_path / "build"))
    monkeypatch.setenv("PATH", f"{tmp_path / 'tools'}:{os.environ['PATH']}")
    Path("tools").mkdir()
    stand_in("dpkg-query", "case $4 in here | lib*) echo installed ;; *) exit 1 ;; esac")
    stand_in("apt-get", APT)
    stand_in("id", "echo 0")
    stand_in("sudo", 'touch used-sudo; exec "$@"')
    stand_in("cmake", "echo noise")
    stand_in("ninja", "echo '[1/1] noise'")


def helpers(commands, status=0):
    done = execute(["bash", "-c", f'source "$0"; {commands}', ROOT / "scripts/lib/common.sh"])
    assert done.returncode == status, done.stderr
    return done.stderr


def installs():
    log = Path("apt.log")
    lines = log.read_text().splitlines() if log.exists() else []
    return [line.split("--no-remove ")[1] for line in lines if " install " in line]


def bench(*arguments, status=0, env=None):
    done = execute([ROOT / "scripts" / "bench", *words(arguments)], env)
    assert done.returncode == status, done.stdout + done.stderr
    return done


@pytest.mark.parametrize("user", [0, 1000])
def test_only_what_is_missing_is_installed(user):
    stand_in("id", f"echo {user}")
    assert helpers("require 'here false' 'found true' 'new false'") == "Installing new\n"
    assert installs() == ["new"]
    assert Path("used-sudo").exists() == (user != 0)


def test_apt_is_left_alone_when_all_is_there():
    assert helpers("require 'here false'; prefer 'found true'") == ""
    assert not Path("apt.log").exists()


def test_a_required_package_that_cannot_be_had_stops_it():
    assert "Unable to locate package absent" in helpers("require 'absent false'", status=2)


def test_an_optional_package_that_cannot_be_had_is_tried_once():
    assert "without the optional absent " in helpers("prefer 'absent false' 'new false'")
    assert installs() == ["absent new", "absent", "new"]
    assert helpers("prefer 'absent false'") == ""
    assert len(installs()) == 3


def test_without_apt_the_packages_are_listed(monkeypatch):
    Path("tools/apt-get").unlink()
    for name in ("bash", "dirname", "realpath", "mkdir"):
        (Path("tools") / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", str(Path("tools").resolve()))
    assert helpers("require 'one false' 'two false'", status=2).endswith(": one two\n")


def test_a_stranger_python_on_path_is_passed_over():
    stand_in("python3", "exit 1")
    assert "Report: " in bench("reduce", HOST_SUM, "--size 10 --out out.json").stdout
    assert "python3" not in " ".join(installs())


@pytest.mark.parametrize("out", ["", "--out 'a [b]*.json'", "--benchmark_out={host}-{date}"])
def test_the_report_lands_beside_the_result(out):
    done = bench(HOST_SUM, "--size 10", BRIEF, out)
    assert "noise" not in done.stdout + done.stderr
    result, report = (Path(line.split(": ")[1]) for line in done.stdout.splitlines()[-2:])
    assert load(result)["context"]["complete"]
    assert report == Path.cwd() / (result.name.removesuffix(".json") + ".html")
    assert "tuned" in report.read_text()


def test_a_wrong_case_gets_its_report_and_its_status(pocl):
    flags = "reduce --device opencl --strategy tree --op sum --size 1000 --out out.json"
    bench(flags, env=fault("idle"), status=1)
    assert "wrong" in Path("out.html").read_text()


def test_json_stays_alone_on_standard_output():
    done = bench("reduce", HOST_SUM, "--size 10 --benchmark_format=json --out out.json")
    assert parse(done.stdout)["cases"]
    assert "Report: " in done.stderr


@pytest.mark.parametrize(
    ("arguments", "status"), [("list", 0), ("--help", 0), ("--op median --out old.json", 2)]
)
def test_no_result_no_report(arguments, status):
    shutil.copy(ROOT / "tests" / "fixtures" / "result-v1.json", "old.json")
    bench(arguments, status=status)
    assert list(Path().glob("*.html")) == []


def test_a_failed_build_shows_why():
    stand_in("ninja", "echo '[1/2] noise'; echo 'error: no such header'; exit 1")
    told = bench("list", status=2).stderr
    assert "no such header" in told
    assert "noise" not in told

"""The commands in the manual do what it says."""

import re
import shlex


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.S)


def test_the_tutorial(bench, root, oclgrind, two_cpus):
    page = (root / "docs/tutorial.md").read_text()
    commands = "".join(blocks(page, "sh")).replace("2^22", "2^14")  # less to wait for
    printed = ""
    for command in commands.splitlines():
        printed += bench(*shlex.split(command)[1:], status=int("racy_dot" in command))
    for line in "".join(blocks(page, "text")).splitlines():
        assert line == "..." or " ".join(line.split()) in printed
    sources = "".join(path.read_text() for path in bench.folder.glob("*_dot.cl"))
    for line in "".join(blocks(page, "c")).splitlines():
        assert line in sources
    assert (bench.folder / "mine/dot_f32_wide_dot_main.cpp").exists()


def test_the_tutorials_exercise(bench):
    lossy = bench.edit("wide_dot.cl", "for (; i < end; ++i) mine += a[i] * b[i];", "", "lossy.cl")
    assert "smallest failing size found: n = 1," in bench("check", "--kernel", lossy, status=1)


def test_the_reference_page(bench, root):
    for command in "".join(blocks((root / "docs/your-kernel.md").read_text(), "sh")).splitlines():
        bench(*shlex.split(command)[1:])

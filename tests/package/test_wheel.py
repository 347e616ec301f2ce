"""What a wheel holds runs from any folder, on the libraries that it carries."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import reducebench_tools


def test_the_installed_binaries_need_only_what_is_beside_them(tmp_path):
    install = [os.environ["CMAKE"], "--install", os.environ["BUILD"], "--component", "wheel"]
    subprocess.run([*install, "--prefix", tmp_path], check=True, capture_output=True)
    package = tmp_path / "reducebench"
    shutil.copytree(Path(__file__).parents[2] / "python/reducebench", package, dirs_exist_ok=True)

    def printed_by(*command):
        bare = {"PYTHONPATH": str(tmp_path), "OCL_ICD_VENDORS": str(tmp_path / "none")}
        return subprocess.check_output(command, env=bare, cwd=tmp_path, text=True)

    linked = printed_by(shutil.which("ldd"), *package.glob("*.so"), package / "bin/reducebench")
    outside = set(re.findall(rf"(\S+)\.so\S* => (?!{re.escape(str(package))})", linked))
    assert (
        {"libc"}
        < outside
        <= {"libc", "libdl", "libgcc_s", "libm", "libpthread", "librt", "libstdc++"}
    )

    program = "import reducebench as rb; print(rb.__file__, rb.sum([1e30, 1, -1e30]))"
    assert printed_by(sys.executable, "-c", program) == f"{package}/__init__.py 1.0\n"
    version = printed_by(sys.executable, "-m", "reducebench", "--version")
    assert version.startswith(f"reducebench {reducebench_tools.__version__} ")

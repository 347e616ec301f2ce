import os
import shutil
from pathlib import Path

import pytest

pytest.register_assert_rewrite("program")


@pytest.fixture(scope="session")
def kernel_cache(tmp_path_factory):
    return os.environ.get("POCL_CACHE_DIR") or str(tmp_path_factory.mktemp("kernels"))


@pytest.fixture(autouse=True)
def vendors(tmp_path, tmp_path_factory, monkeypatch, kernel_cache):
    """Each test gets an empty folder, no tuning, no GPU, and only the drivers that it asks for."""
    folder = tmp_path_factory.mktemp("vendors")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OCL_ICD_VENDORS", str(folder))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setenv("POCL_CACHE_DIR", kernel_cache)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    for name in ("OCL_ICD_FILENAMES", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    return folder


def register(name, vendors):
    driver = Path("/etc/OpenCL/vendors") / f"{name}.icd"
    if not driver.exists():
        pytest.skip(f"the OpenCL driver {name} is not installed")
    shutil.copy(driver, vendors)


@pytest.fixture
def pocl(vendors):
    register("pocl", vendors)


@pytest.fixture
def rusticl(vendors, monkeypatch, kernel_cache):
    register("rusticl", vendors)
    monkeypatch.setenv("RUSTICL_ENABLE", "llvmpipe")
    monkeypatch.setenv("MESA_SHADER_CACHE_DIR", kernel_cache)

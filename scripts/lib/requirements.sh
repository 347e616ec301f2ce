# shellcheck shell=bash disable=SC2154  # common.sh sets the folders
# What the program and its tests need; packages.sh explains the form.

report_modules=(jinja2 matplotlib scipy)
test_modules=("${report_modules[@]}" jsonschema numpy pytest)

# What tests use where they find it, and are skipped without.
test_tools=(
  "libbenchmark-tools has_file /usr/share/benchmark/compare.py"
  "libblas3 has_file /usr/lib/*/blas/libblas.so.3"
  "mesa-opencl-icd has_file /etc/OpenCL/vendors/rusticl.icd"
  "locales has_file /usr/share/i18n/locales/de_DE"
  "oclgrind has_command oclgrind"
  "openmpi-bin has_command mpirun"
  "libopenmpi-dev has_file /usr/lib/*/openmpi/include/mpi.h"
  "pkg-config has_command pkg-config"
)

# Mesa registers itself even where there is no GPU for it to drive.
has_opencl_driver() {
  [[ ${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-} ]] && return
  local driver
  for driver in /etc/OpenCL/vendors/*.icd; do
    case ${driver##*/} in
      mesa.icd | rusticl.icd) has_file '/dev/dri/renderD*' && return ;;
      *) [[ -f $driver ]] && return ;;
    esac
  done
  return 1
}

# One interpreter must have all the modules.
require_modules() {
  python_with "$@" >/dev/null && return
  local module requirements=()
  for module; do requirements+=("python3-$module false"); done
  require "${requirements[@]}"
}

install_for_program() {
  require \
    "g++ has_command ${CXX:-c++}" \
    "cmake has_command cmake" \
    "ninja-build has_command ninja" \
    "ocl-icd-opencl-dev has_header CL/cl.h" \
    "opencl-clhpp-headers has_header CL/opencl.hpp" \
    "libbenchmark-dev has_header benchmark/benchmark.h" \
    "libcli11-dev has_header CLI/CLI.hpp" \
    "libfmt-dev has_header fmt/format.h" \
    "nlohmann-json3-dev has_header nlohmann/json.hpp"
  require_modules "${report_modules[@]}"
  prefer \
    "pocl-opencl-icd has_opencl_driver" \
    "libboost-dev has_header boost/compute/core.hpp" \
    "libclblast-dev has_header clblast.h" \
    "libhwy-dev has_header hwy/highway.h" \
    "libopenblas-dev has_header openblas_config.h" \
    "libtbb-dev has_header oneapi/tbb.h"
}

# The package needs newer libraries than a distribution has, so it gets an environment of its own.
# shellcheck disable=SC2034  # for the scripts
package_python=$builds/package-venv/bin/python

install_for_package() {
  require_modules "${report_modules[@]}"
  require "python3-dev false"
  environment_with package-venv "$root/tests/package/requirements.txt"
}

install_for_tests() {
  install_for_program
  require "libgtest-dev has_header gtest/gtest.h" "libgmock-dev has_header gmock/gmock.h"
  require_modules "${test_modules[@]}"
  prefer "${test_tools[@]}" "chromium has_command google-chrome" \
    "pocl-opencl-icd has_file /etc/OpenCL/vendors/pocl.icd"
}

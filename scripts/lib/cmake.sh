# shellcheck shell=bash disable=SC2154  # common.sh sets the folders
# Configures, builds and tests a preset of CMakePresets.json, in $builds/PRESET.

# The fewest of: the CPUs, the container's share of them, and the compilers that memory holds.
parallel_jobs() {
  local bytes_per_job=$((1500 << 20)) jobs bytes limit quota period
  # nproc would take OpenMP's settings for the number of CPUs.
  jobs=$(env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc)
  if read -r quota period 2>/dev/null </sys/fs/cgroup/cpu.max && [[ $quota != max ]]; then
    jobs=$((quota / period < jobs ? (quota + period - 1) / period : jobs))
  fi
  bytes=$(($(awk '/^MemAvailable:/ { print $2 }' /proc/meminfo) << 10))
  while read -r limit; do
    if [[ $limit != max ]] && ((limit < bytes)); then bytes=$limit; fi
  done < <(cat /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes 2>/dev/null)
  jobs=$((bytes / bytes_per_job < jobs ? bytes / bytes_per_job : jobs))
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((jobs > 1 ? jobs : 1))}"
}

if has_command ccache; then
  export CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER-ccache}
  export CCACHE_BASEDIR=${CCACHE_BASEDIR-$root}
fi

# configure PRESET [OPTION...]. Done every time, so that a newly installed library is found.
configure() {
  local folder=$builds/$1 extra
  mkdir -p "$folder"
  read -r -a extra <<<"${REDUCEBENCH_CMAKE_ARGS:-}"
  quietly flock -o "$folder" cmake -S "$root" --preset "$1" -B "$folder" "${@:2}" "${extra[@]}" ||
    die "CMake could not configure $folder; mend the fault above, or delete that folder"
}

# The options that build the Python package too, after install_for_package.
# shellcheck disable=SC2034  # for the scripts
with_package=(-DREDUCEBENCH_PYTHON_PACKAGE=ON "-DPython_EXECUTABLE=$package_python")

# configure_tests PRESET [OPTION...]
configure_tests() {
  configure "$@" -DREDUCEBENCH_TESTS=ON "-DREDUCEBENCH_PYTHON=$(python_with "${test_modules[@]}")"
}

# compile PRESET [TARGET...]
compile() {
  local folder=$builds/$1 log=$builds/$1/build.log line
  [[ -x $folder/reducebench ]] || say "Building in $folder; the first time takes some minutes"
  NINJA_STATUS='[%f/%t] ' flock -o "$folder" ninja -C "$folder" -j "$(parallel_jobs)" "${@:2}" 2>&1 |
    tee "$log" | while read -r line; do
      if [[ -t 2 && $line == \[*\]\ * ]]; then printf '\r%s\r' "${line%% *}" >&2; fi
    done || {
    grep -v '^\[[0-9]*/[0-9]*\] ' "$log" >&2
    die "the build failed"
  }
  if [[ -t 2 ]]; then printf '\r%16s\r' '' >&2; fi
}

# set_up_program [OPTION...] installs what is missing, builds, and sets `program` to its path.
# shellcheck disable=SC2120  # most callers have no option
set_up_program() {
  install_for_program
  configure release "$@"
  compile release reducebench
  # shellcheck disable=SC2034  # for the caller
  program=$builds/release/reducebench
}

# Runs a command with one kernel cache for all builds, and away from the user's tuning.
isolated() {
  mkdir -p "$builds/cache/pocl"
  XDG_CACHE_HOME=$builds/cache POCL_CACHE_DIR=$builds/cache/pocl "$@"
}

# run_tests PRESET [CTEST_OPTION...]. CTest hides what a passing test program skipped; this tells.
run_tests() {
  local status=0
  PYTEST_ADDOPTS="-rsfE ${PYTEST_ADDOPTS:-}" isolated ctest --test-dir "$builds/$1" \
    --output-on-failure --no-tests=error -j "$(parallel_jobs)" "${@:2}" || status=$?
  awk '/: Skipped$/ { getline reason }
    /^\[  SKIPPED \] .* ms\)$/ { print "Skipped " $4 (reason ? ": " reason : ""); reason = "" }
    /^SKIPPED / { sub(/^SKIPPED/, "Skipped"); print }' "$builds/$1/Testing/Temporary/LastTest.log"
  return "$status"
}

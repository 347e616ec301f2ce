# shellcheck shell=bash
# What scripts/bench, scripts/test and their like share. Source this file; it brings the others.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
builds=$(realpath -m "${REDUCEBENCH_BUILDS:-$root/build}")
mkdir -p "$builds"

# On standard error, which leaves standard output to the program.
say() { printf '%s\n' "$*" >&2; }

die() {
  say "${0##*/}: $*"
  exit 2
}

# Runs a command, and shows its output only if it fails.
quietly() {
  local output status=0
  output=$("$@" 2>&1 </dev/null) || status=$?
  ((status == 0)) || say "$output"
  return "$status"
}

# shellcheck source=scripts/lib/packages.sh
source "$root/scripts/lib/packages.sh"
# shellcheck source=scripts/lib/requirements.sh
source "$root/scripts/lib/requirements.sh"
# shellcheck source=scripts/lib/cmake.sh
source "$root/scripts/lib/cmake.sh"

# shellcheck shell=bash disable=SC2154  # common.sh sets the folders
# Finds what is missing and installs it. A requirement is "PACKAGE PROBE ARGUMENT...": the Debian
# package that provides a thing, and a command that finds the thing however it was installed.

has_command() { command -v "$1" >/dev/null; }
has_file() { compgen -G "$1" >/dev/null; }

has_header() {
  printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" |
    "${CXX:-c++}" -E -x c++ - >/dev/null 2>&1
}

# Prints the first interpreter that has all the modules. The distribution's goes before the one on
# PATH, which may be pyenv's or conda's and blind to what apt installs.
python_with() {
  local python
  for python in ${PYTHON:+"$PYTHON"} /usr/bin/python3 python3; do
    if "$python" -c 'import importlib.util as u, sys
sys.exit(not all(map(u.find_spec, sys.argv[1:])))' "$@" 2>/dev/null; then
      command -v "$python"
      return
    fi
  done
  return 1
}

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]; }

missing_packages() {
  local requirement words
  for requirement; do
    read -r -a words <<<"$requirement"
    is_installed "${words[0]}" || "${words[@]:1}" >/dev/null || echo "${words[0]}"
  done
}

can_install() { has_command apt-get && { [[ $(id -u) == 0 ]] || has_command sudo; }; }

apt_get() {
  local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 "$@")
  if [[ $(id -u) == 0 ]]; then "${command[@]}"; else sudo "${command[@]}"; fi
}

apt_install() {
  # One dead source fails the update, and the others may still have what is asked for.
  [[ ${apt_updated:-} ]] || apt_get update >/dev/null 2>&1 || true
  apt_updated=yes
  apt_get install -y --no-install-recommends --no-remove "$@"
}

# Installs what is missing, or stops with the list.
require() {
  local missing
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0
  can_install || die "install these, as Debian and Ubuntu name them, and run again: ${missing[*]}"
  say "Installing ${missing[*]}"
  quietly apt_install "${missing[@]}" || die "apt-get could not install ${missing[*]}"
}

# Installs what is missing and can be had. The rest is noted, so that no later run waits for it.
prefer() {
  local noted=$builds/unavailable-packages missing package lacking=()
  touch "$noted"
  mapfile -t missing < <(missing_packages "$@" | grep -vxFf "$noted")
  ((${#missing[@]} > 0)) || return 0
  if can_install; then
    say "Installing the optional ${missing[*]}"
    apt_install "${missing[@]}" &>/dev/null </dev/null && return
  fi
  for package in "${missing[@]}"; do
    { can_install && apt_install "$package"; } &>/dev/null </dev/null || lacking+=("$package")
  done
  ((${#lacking[@]} > 0)) || return 0
  printf '%s\n' "${lacking[@]}" >>"$noted"
  say "Going on without the optional ${lacking[*]} (to try again, delete $noted)"
}

# environment_with NAME PINS [OPTION...] keeps a virtual environment with those pins in $builds/NAME.
environment_with() {
  local venv=$builds/$1 pins=$2
  cmp -s "$pins" "$venv/pins" && return
  require "python3-venv false"
  say "Installing ${pins#"$root/"} in $venv"
  "$(python_with "${report_modules[@]}")" -m venv --clear "${@:3}" "$venv"
  quietly "$venv/bin/pip" install -r "$pins" || die "pip could not install $pins"
  cp "$pins" "$venv/pins"
}

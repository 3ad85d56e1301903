# shellcheck shell=bash
# What the scripts in this folder share. Sourcing it enters the top of the tree.
set -euo pipefail
cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/.."

# need LIST...: installs what is missing of scripts/packages/LIST.txt.
need() {
  local list package wanted=() missing=() as_root=()
  for list; do
    mapfile -t -O "${#wanted[@]}" wanted <"scripts/packages/$list.txt"
  done
  if ! command -v apt-get >/dev/null; then
    echo "This needs what Debian calls: ${wanted[*]}" >&2
    return
  fi
  for package in "${wanted[@]}"; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing missing packages: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# build FOLDER [CMAKE OPTION...]: prints only warnings and errors.
build() {
  local folder=$1
  shift
  echo "Building in $folder/" >&2
  cmake -S . -B "$folder" "$@" >/dev/null
  cmake --build "$folder" --parallel "$(nproc)" >/dev/null
}

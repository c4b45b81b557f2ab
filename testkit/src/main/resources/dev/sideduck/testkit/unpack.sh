#!/usr/bin/env bash
# unpack.sh ROOT debian|conda PACKAGE...
# Unpacks packages and their libraries under ROOT, without installing them system-wide. DEBIAN_SUITE is sid unless set.
set -euo pipefail
root=$1 origin=$2
shift 2

need() {
  command -v "$1" >/dev/null || { echo "$1 is missing. Start Docker, or put mysqld on PATH, or install $1." >&2; exit 1; }
}

unpack_debian() {
  need apt-get
  local apt=$root.apt keyring=/usr/share/keyrings/debian-archive-keyring.gpg mirror
  [[ -e $keyring ]] || { echo "Debian's keyring is missing. Start Docker, or put mysqld on PATH." >&2; exit 1; }
  mkdir -p "$apt"/{lists/partial,cache/archives/partial} "$root"
  mirror=$(apt-get indextargets --format '$(REPO_URI)' --no-release-info | grep -v security | sed -n 1p)
  echo "deb [signed-by=$keyring] $mirror ${DEBIAN_SUITE:-sid} main" >"$apt/sources.list"
  : >"$apt/status"
  local isolated=(-qq -o "Dir::Etc::sourcelist=$apt/sources.list" -o Dir::Etc::sourceparts=-
    -o "Dir::State::lists=$apt/lists" -o "Dir::Cache=$apt/cache" -o "Dir::State::status=$apt/status"
    -o Debug::NoLocking=1 -o APT::Sandbox::User="$(id -un)")
  apt-get "${isolated[@]}" update
  apt-get "${isolated[@]}" install --download-only --no-install-recommends -y "$@"
  for deb in "$apt"/cache/archives/*.deb; do dpkg-deb -x "$deb" "$root"; done
  rm -rf "$apt"
}

unpack_conda() {
  need micromamba
  [[ $(uname -m) == x86_64 ]] || need qemu-x86_64-static
  CONDA_OVERRIDE_GLIBC=2.28 micromamba create -q -y -p "$root" -c conda-forge --platform linux-64 "$@" 'sysroot_linux-64=2.28'
}

"unpack_$origin" "$@"

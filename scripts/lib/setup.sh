# shellcheck shell=bash
# What the scripts share: progress, steps that survive an interruption, and system packages.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)

say() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# The names and contents of the files under the given paths of the checkout, as one word.
digest() {
  (cd "$root" && find "$@" -name __pycache__ -prune -o -type f -print0 | LC_ALL=C sort -z |
    xargs -0 sha256sum | sha256sum | cut -c1-16)
}

# once STAMP KEY TITLE COMMAND...: runs the command unless it has already succeeded for this key.
# Its output goes to stderr, which leaves stdout to the user's own command.
once() {
  local stamp=$1 key=$2 title=$3 started=$SECONDS
  shift 3
  [[ -f $stamp && $(<"$stamp") == "$key" ]] && return
  say "$title"
  rm -f "$stamp"
  "$@" >&2 </dev/null
  printf '%s' "$key" >"$stamp"
  say "Done in $((SECONDS - started)) s"
}

has_system_package() {
  case $1 in
    build-essential) command -v c++ && command -v make ;;
    iproute2) PATH=$PATH:/usr/sbin:/sbin command -v ip ;;
    # bindgen needs the library and clang's own headers.
    libclang-dev) [[ -n ${LIBCLANG_PATH:-} ]] || compgen -G '/usr/lib/llvm-*/lib/libclang.so' ||
      compgen -G '/usr/lib*/libclang.so' ;;
    python3-dev) python3 -c 'import os, sys, sysconfig
sys.exit(not os.path.exists(sysconfig.get_path("include") + "/Python.h"))' ;;
    python3-venv) python3 -c 'import ensurepip' ;;
    *) command -v "$1" ;;
  esac >/dev/null 2>&1
}

# Installs those of the named Debian packages that are missing, or says how to.
need_system_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    has_system_package "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  command -v apt-get >/dev/null ||
    fail "install your system's equivalents of these Debian packages: ${missing[*]}"
  if ((EUID != 0)); then
    sudo -n true 2>/dev/null ||
      fail "system packages are missing. Run: sudo apt-get update && sudo apt-get install ${missing[*]}"
    as_root=(sudo -n)
  fi
  say "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -q --no-install-recommends "${missing[@]}" >&2 </dev/null
}

need_cargo() {
  command -v cargo >/dev/null || PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
  command -v cargo >/dev/null || fail "Rust is missing. Install it from https://rustup.rs"
}

# install_locked VENV NAME [PIP_OPTION...]: installs scripts/requirements/NAME.txt.
install_locked() {
  "$1/bin/python" -m pip install --disable-pip-version-check --no-compile --no-deps \
    --require-hashes -r "$root/scripts/requirements/$2.txt" "${@:3}" |
    sed -un 's/^Collecting \([^ ]*\).*/    \1/p'
}

# Keeps DDS on this machine, and away from the domain of any robot that it is connected to.
use_private_domain() {
  export ROS_DOMAIN_ID=$1 ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST
  [[ ${ROS_DISTRO:-} != humble ]] || export ROS_LOCALHOST_ONLY=1
  unset ROS_DISCOVERY_SERVER ROS_STATIC_PEERS
}

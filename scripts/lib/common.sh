# shellcheck shell=bash
# Shared by the scripts: the project's folders, progress lines, and the build step.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
deps=$root/.deps
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(env -u OMP_NUM_THREADS nproc)}

say() { printf '==> %s\n' "$*" >&2; }

die() {
  printf 'kybos: %s\n' "$*" >&2
  exit 1
}

# Prints the comment that opens the calling script.
usage() { sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"; }

# For scripts that take no arguments.
refuse_arguments() {
  case ${1:-} in
    '') ;;
    -h | --help) usage && exit 0 ;;
    *) die "unknown argument '$1'; try --help" ;;
  esac
}

# quietly LOG COMMAND...: runs the command, and shows its output only if it fails.
quietly() {
  local log=$1
  shift
  mkdir -p "$(dirname "$log")"
  "$@" >"$log" 2>&1 || {
    tail -n 30 "$log" >&2
    return 1
  }
}

# prepare [SETUP_OPTION...]: gets the dependencies and puts them in the environment.
prepare() {
  "$root/scripts/setup" "$@"
  # shellcheck source=/dev/null
  source "$deps/env.sh"
  cd "$root" || exit
}

# configure PRESET [CMAKE_OPTION...]
configure() {
  say "Configuring build/$1"
  quietly "$root/build/$1.log" cmake --preset "$@" || die "configuring failed; see build/$1.log"
}

# build PRESET [TARGET...]
build() {
  local preset=$1
  shift
  configure "$preset"
  say "Building ${*:-everything}"
  cmake --build --preset "$preset" --parallel "$jobs" --target "${@:-all}" >&2
}

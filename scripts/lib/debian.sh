# shellcheck shell=bash disable=SC2154  # common.sh sets $deps
# Gets Debian packages for scripts/setup: installed from the system's suite, or unpacked under .deps/
# from a newer suite, which leaves the system as it is.

unpacked=$deps/debian

# as_root COMMAND...
as_root() {
  if [[ $EUID == 0 ]]; then
    "$@"
  elif [[ -t 0 ]]; then
    sudo "$@"
  else
    sudo -n "$@"
  fi
}

refresh_package_lists() {
  [[ -n ${lists_are_fresh:-} ]] || quietly "$deps/logs/apt.log" as_root apt-get update || return
  lists_are_fresh=yes
}

# install_packages PACKAGE...
install_packages() {
  say "Installing $*"
  { command -v apt-get >/dev/null && refresh_package_lists &&
    quietly "$deps/logs/apt.log" as_root env DEBIAN_FRONTEND=noninteractive \
      apt-get install --yes --no-install-recommends "$@"; } ||
    die "please install these packages (Debian's names), then run this again: $*"
}

# system_offers PACKAGE VERSION: whether the system's own suite has that version or a later one.
system_offers() {
  command -v apt-get >/dev/null || return
  [[ $EUID != 0 ]] || refresh_package_lists || return
  local offered
  offered=$(LC_ALL=C apt-cache policy "$1" | sed -n 's/^ *Candidate: \([0-9]\)/\1/p')
  [[ -n $offered ]] && dpkg --compare-versions "$offered" ge "$2"
}

# private_apt TOOL ARGUMENT...: runs apt-get or apt-cache on the suites trixie and sid alone.
private_apt() {
  "$1" -o Dir::Etc::SourceList="$deps/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null \
    -o Dir::State::Lists="$deps/apt/lists" -o Dir::Cache="$deps/apt/cache" \
    -o APT::Sandbox::User="$(id -un)" "${@:2}"
}

read_newer_suites() {
  [[ -z ${newer_suites_are_read:-} ]] || return 0
  local mirror=${KYBOS_DEBIAN_MIRROR:-} suite
  # shellcheck disable=SC2016  # apt expands the field
  [[ -n $mirror ]] ||
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
  [[ -n $mirror ]] || die "found no Debian mirror: run 'apt-get update', or set KYBOS_DEBIAN_MIRROR"
  say "Reading the package lists of Debian trixie and sid"
  mkdir -p "$deps/apt/lists/partial" "$deps/apt/cache/archives/partial"
  for suite in trixie sid; do
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
  done >"$deps/apt/sources.list"
  quietly "$deps/logs/apt.log" private_apt apt-get update --error-on=any || return
  newer_suites_are_read=yes
}

# fetch_package PACKAGE SUITE: prints the path of its archive, from $KYBOS_PACKAGE_CACHE if it is there.
fetch_package() {
  local folder archive
  for folder in ${KYBOS_PACKAGE_CACHE:+"$KYBOS_PACKAGE_CACHE"} "$deps/apt/archives"; do
    for archive in "$folder/$1"_*_"$(dpkg --print-architecture)".deb; do
      [[ -f $archive ]] || continue
      if [[ -f $folder/SHA256SUMS ]]; then
        (cd "$folder" && grep -F "${archive##*/}" SHA256SUMS | sha256sum --check --status) ||
          die "$archive does not match SHA256SUMS beside it"
      fi
      echo "$archive"
      return
    done
  done
  [[ $# == 2 ]] || return
  mkdir -p "$deps/apt/archives"
  (cd "$deps/apt/archives" && quietly "$deps/logs/apt.log" private_apt apt-get download "$1/$2") &&
    fetch_package "$1"
}

# unpack_package PACKAGE SUITE PREFIX [PATTERN]: also unpacks its dependency that matches the pattern.
unpack_package() {
  local archive
  read_newer_suites && archive=$(fetch_package "$1" "$2") || return
  say "Unpacking ${archive##*/}"
  mkdir -p "$3" && dpkg --extract "$archive" "$3" || return
  [[ $# == 3 ]] || unpack_package "$(dpkg-deb --field "$archive" Depends | grep -o "$4")" "$2" "$3"
}

unpack_highway() { unpack_package libhwy-dev trixie "$unpacked/highway" 'libhwy[0-9a-z]*'; }

# Sid's Kokkos needs a newer glibc and libstdc++ than Debian 12 has, so programs that link it are pointed
# at private copies of those and of their loader.
unpack_kokkos() {
  local prefix=$unpacked/kokkos runtime=$unpacked/runtime config libraries loader
  rm -rf "$prefix"
  unpack_package libc6 trixie "$runtime" && unpack_package libstdc++6 trixie "$runtime" &&
    unpack_package libkokkos-dev sid "$prefix" 'libkokkos[0-9.]*' || return
  config=$(echo "$prefix"/usr/lib/*/cmake/Kokkos)
  libraries=${config%/cmake/Kokkos}
  loader=$(find "$runtime" -type f -name 'ld-linux*.so*')
  # shellcheck disable=SC2016  # CMake expands the variable
  sed -i 's|"/usr/include|"${_IMPORT_PREFIX}/include|' "$config/KokkosTargets.cmake"
  # The package's CMake files name these two archives, but it does not ship them.
  ar rc "$libraries/libkokkosalgorithms.a"
  ar rc "$libraries/libkokkossimd.a"
  cat >>"$config/KokkosTargets.cmake" <<CMAKE
set_property(TARGET Kokkos::kokkoscore APPEND PROPERTY INTERFACE_LINK_OPTIONS
  [[-Wl,--dynamic-linker=$loader]] [[-Wl,-rpath,${loader%/*}]] [[-Wl,-rpath,$libraries]]
  -Wl,--disable-new-dtags -Wl,--allow-shlib-undefined)
CMAKE
}

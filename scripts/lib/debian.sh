# shellcheck shell=bash disable=SC2154  # common.sh sets $deps
# Gets Debian packages for scripts/setup: installed from the system's suite, or unpacked under .deps/
# from a newer suite, which leaves the system as it is.

unpacked=$deps/debian
staging=$unpacked/staging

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
      apt-get install --yes --no-remove --no-install-recommends "$@"; } ||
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

# private_apt TOOL ARGUMENT...: runs apt-get or apt-cache on the newer suites alone.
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
  say "Reading the package lists of Debian trixie, sid and experimental"
  mkdir -p "$deps/apt/lists/partial" "$deps/apt/cache/archives/partial"
  for suite in trixie sid experimental; do
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
  done >"$deps/apt/sources.list"
  quietly "$deps/logs/apt.log" private_apt apt-get update --error-on=any || return
  newer_suites_are_read=yes
}

# cached_archive PACKAGE: prints the path of its archive, from $KYBOS_PACKAGE_CACHE or an earlier download.
cached_archive() {
  local folder archive
  for folder in ${KYBOS_PACKAGE_CACHE:+"$KYBOS_PACKAGE_CACHE"} "$deps/apt/archives"; do
    for archive in "$folder/$1"_*_"$(dpkg --print-architecture)".deb; do
      [[ -f $archive ]] && echo "$archive" && return
    done
  done
  return 1
}

download() {
  read_newer_suites || return
  rm -rf "$deps/apt/partial"
  mkdir -p "$deps/apt/partial" "$deps/apt/archives"
  (cd "$deps/apt/partial" && quietly "$deps/logs/apt.log" private_apt apt-get download "$1" && mv ./*.deb ../archives)
}

# unpack_package PACKAGE SUITE [PATTERN]: into $staging, with its dependency that matches the pattern.
unpack_package() {
  local archive folder
  cached_archive "$1" >/dev/null || download "$1/$2" || return
  archive=$(cached_archive "$1") || return
  folder=${archive%/*}
  if [[ -f $folder/SHA256SUMS ]]; then
    (cd "$folder" && grep -F "${archive##*/}" SHA256SUMS | sha256sum --check --status) ||
      die "$archive does not match SHA256SUMS beside it"
  fi
  say "Unpacking ${archive##*/}"
  dpkg --extract "$archive" "$staging" || return
  [[ $# == 2 ]] || unpack_package "$(dpkg-deb --field "$archive" Depends | grep -o "$3")" "$2"
}

# make_prefix NAME COMMAND...: the prefix appears only once the command has filled it, so that an interrupted run
# leaves nothing for CMake to stumble on.
make_prefix() {
  rm -rf "$staging" "${unpacked:?}/$1"
  mkdir -p "$staging" && "${@:2}" && mv "$staging" "$unpacked/$1"
}

unpack_highway() { unpack_package libhwy-dev trixie 'libhwy[0-9a-z]*'; }

# Sid's Kokkos needs a newer glibc and libstdc++ than Debian 12 has, so programs that link it are pointed
# at private copies of those and of their loader.
# shellcheck disable=SC2016  # CMake expands its variables
unpack_kokkos() {
  local targets libraries loader
  unpack_package libc6 trixie && unpack_package libstdc++6 trixie || return
  # Out of the prefix's own library folder, where CMake would take them for the ones to link.
  mv "$staging/usr" "$staging/runtime"
  unpack_package libkokkos-dev sid 'libkokkos[0-9.]*' || return
  targets=$(echo "$staging"/usr/lib/*/cmake/Kokkos/KokkosTargets.cmake)
  libraries=${targets%/cmake/Kokkos/*}
  loader=$(cd "$staging" && find runtime -type f -name 'ld-linux*.so*')
  sed -i 's|"/usr/include|"${_IMPORT_PREFIX}/include|' "$targets" || return
  # The package's CMake files name these two archives, but it does not ship them.
  ar rc "$libraries/libkokkosalgorithms.a" && ar rc "$libraries/libkokkossimd.a" || return
  cat >>"$targets" <<CMAKE
get_filename_component(_top "\${CMAKE_CURRENT_LIST_DIR}/../../../../.." ABSOLUTE)
set_property(TARGET Kokkos::kokkoscore APPEND PROPERTY INTERFACE_LINK_OPTIONS
  "-Wl,--dynamic-linker=\${_top}/$loader" "-Wl,-rpath,\${_top}/${loader%/*}"
  "-Wl,-rpath,\${_top}/${libraries#"$staging"/}" -Wl,--disable-new-dtags -Wl,--allow-shlib-undefined)
CMAKE
}

# Trilinos's package is built for another Kokkos. Without its ready-made instances it is headers alone, which serve
# sid's.
# shellcheck disable=SC2016  # CMake expands its variables
unpack_kernels() {
  local headers=$staging/usr/include/trilinos package=$staging/usr/lib/cmake/KokkosKernels
  unpack_package libtrilinos-kokkos-kernels-dev experimental || return
  sed -Ei '/^#define KOKKOSKERNELS_(INST_|ENABLE_(TPL_|HOST_ONLY|SUPERNODAL)|(TEST_)?ETI_ONLY)/d' \
    "$headers/KokkosKernels_config.h" || return
  sed -Ei '/^[A-Z0-9_]+_ETI_SPEC_(AVAIL|DECL)\(/d' "$headers"/generated_specializations_hpp/* || return
  rm -r "${staging:?}/usr/lib" && mkdir -p "$package" || return
  cat >"$package/KokkosKernelsConfig.cmake" <<'CMAKE'
get_filename_component(_headers "${CMAKE_CURRENT_LIST_DIR}/../../../include/trilinos" ABSOLUTE)
add_library(Kokkos::kokkoskernels INTERFACE IMPORTED)
set_target_properties(Kokkos::kokkoskernels PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${_headers}" INTERFACE_LINK_LIBRARIES Kokkos::kokkos)
CMAKE
}

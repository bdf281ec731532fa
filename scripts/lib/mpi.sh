# shellcheck shell=bash
# Starts MPI programs on this machine. Source it after common.sh.

# on_ranks N PROGRAM [ARGUMENT...]: runs the program on N ranks of one thread each, even with fewer cores or as root.
# The launcher is the one that CMake found for build/default, or for the folder in KYBOS_BUILD. Any variable of
# cmake/one-machine.env that is already set keeps its value.
on_ranks() (
  ranks=$1 program=$2
  shift 2
  cache=${KYBOS_BUILD:-${root:?}/build/default}/CMakeCache.txt
  for name in MPIEXEC_{EXECUTABLE,NUMPROC_FLAG,PREFLAGS,POSTFLAGS}; do
    [[ -n ${!name+set} || ! -f $cache ]] || printf -v "$name" %s "$(sed -n "s/^$name:[A-Z]*=//p" "$cache")"
  done
  command -v "${MPIEXEC_EXECUTABLE:-}" >/dev/null ||
    die "found no MPI launcher ('${MPIEXEC_EXECUTABLE:-}'); install one, or name it in MPIEXEC_EXECUTABLE"
  IFS='; ' read -ra before <<<"${MPIEXEC_PREFLAGS:-}"
  IFS='; ' read -ra after <<<"${MPIEXEC_POSTFLAGS:-}"

  while IFS='=' read -r name value; do
    export "$name=${!name-$value}"
  done < <(grep '^[A-Z]' "${root:?}/cmake/one-machine.env")
  exec "$MPIEXEC_EXECUTABLE" "${MPIEXEC_NUMPROC_FLAG:--n}" "$ranks" "${before[@]}" "$program" "${after[@]}" "$@" </dev/null
)

# shellcheck shell=bash
# Starts MPI programs on this machine. Source it after common.sh.

# on_ranks N PROGRAM [ARGUMENT...]: runs the program on N ranks of one thread each, even with fewer cores or as root.
# The launcher is the one that CMake found for build/default, or for the folder in KYBOS_BUILD. Any variable below
# that is already set keeps its value.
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

  # The OMPI and PRTE settings are Open MPI's. MPICH needs none.
  defaults=(
    OMP_NUM_THREADS=1 OMP_PROC_BIND=false KOKKOS_DISABLE_WARNINGS=1
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
    OMPI_MCA_pml=ob1 'OMPI_MCA_btl=self,vader' OMPI_MCA_oob_tcp_if_include=lo
  )
  for setting in "${defaults[@]}"; do
    name=${setting%%=*}
    export "$name=${!name-${setting#*=}}"
  done
  exec "$MPIEXEC_EXECUTABLE" "${MPIEXEC_NUMPROC_FLAG:--n}" "$ranks" "${before[@]}" "$program" "${after[@]}" "$@" </dev/null
)

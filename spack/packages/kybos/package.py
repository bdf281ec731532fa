# Spack runs on Python 3.6, hence the quoted annotations.
from pathlib import Path

from spack.package import (
    Executable,
    cache_extra_test_sources,
    conflicts,
    depends_on,
    join_path,
    license,
    run_after,
    variant,
    version,
    working_dir,
)

try:
    from spack_repo.builtin.build_systems.cmake import CMakePackage
    from spack_repo.builtin.build_systems.cuda import CudaPackage
except ImportError:  # before Spack 1.0
    from spack.package import CMakePackage, CudaPackage

QUICK_START = "examples/quick_start"


class Kybos(CMakePackage, CudaPackage):
    """Reproducible random numbers, distributions, shuffles and samples for Kokkos."""

    # The checkout that holds this recipe
    git = Path(__file__).resolve().parents[3].as_uri()

    test_requires_compiler = True

    license("Apache-2.0")

    version("main", branch="main")

    variant("openmp", default=False, description="Require Kokkos's OpenMP back end")
    variant("mpi", default=False, description="Build Kybos::mpi")
    variant("simd", default=True, description="Build the vector kernels, with Highway")
    variant("kernels", default=False, description="Provide Kybos::kernels, for Kokkos Kernels")
    variant("boost", default=True, description="Give the gamma family and the counts their cdf and quantile")
    variant("shared", default=True, description="Build shared libraries")

    # The oldest versions are those of cmake/KybosVersions.cmake.
    depends_on("cxx", type="build")
    depends_on("cmake@3.22:", type="build")
    depends_on("kokkos@4.6:")
    depends_on("highway@1.2:", when="+simd")
    depends_on("boost@1.74:", type="build", when="+boost")
    depends_on("mpi@3:", when="+mpi")
    depends_on("kokkos-kernels@4.6:", when="+kernels")

    depends_on("kokkos+openmp", when="+openmp")
    depends_on("kokkos-kernels+openmp", when="+kernels+openmp")

    depends_on("cuda@12:", when="+cuda")  # the first nvcc with C++20
    depends_on("kokkos+cuda+wrapper", when="+cuda")
    for arch in CudaPackage.cuda_arch_values:
        depends_on(f"kokkos+cuda cuda_arch={arch}", when=f"+cuda cuda_arch={arch}")
        depends_on(f"kokkos-kernels+cuda cuda_arch={arch}", when=f"+kernels+cuda cuda_arch={arch}")
    conflicts("+cuda", when="cuda_arch=none", msg="Kokkos needs the GPU's architecture, such as cuda_arch=90")
    conflicts("^kokkos@:4~cuda_lambda", when="+cuda", msg="Kybos's kernels are lambdas")

    def cmake_args(self) -> "list[str]":
        return [
            self.define_from_variant("BUILD_SHARED_LIBS", "shared"),
            self.define_from_variant("Kybos_ENABLE_MPI", "mpi"),
            self.define_from_variant("Kybos_ENABLE_KERNELS", "kernels"),
            self.define_from_variant("Kybos_ENABLE_SIMD", "simd"),
            self.define_from_variant("Kybos_ENABLE_BOOST", "boost"),
            # Kybos would go on without these two, and then not be what its spec says.
            self.define_from_variant("CMAKE_REQUIRE_FIND_PACKAGE_hwy", "simd"),
            self.define_from_variant("CMAKE_REQUIRE_FIND_PACKAGE_Boost", "boost"),
            *self.dependency_args(),
        ]

    def dependency_args(self) -> "list[str]":
        """What Kybos's build and a project that uses Kybos both tell CMake."""
        spec = self.spec
        args = [self.define("Kokkos_ROOT", spec["kokkos"].prefix)]
        if spec.satisfies("+simd"):
            args.append(self.define("hwy_ROOT", spec["highway"].prefix))
        if spec.satisfies("+kernels"):
            args.append(self.define("KokkosKernels_ROOT", spec["kokkos-kernels"].prefix))
        if spec.satisfies("+mpi"):
            args.append(self.define("MPI_CXX_COMPILER", spec["mpi"].mpicxx))
        # An external Kokkos may come without this package. Its compiler launcher then calls nvcc.
        if spec.satisfies("^kokkos-nvcc-wrapper"):
            args.append(self.define("CMAKE_CXX_COMPILER", spec["kokkos-nvcc-wrapper"].prefix.bin.nvcc_wrapper))
        return args

    @run_after("install")
    def keep_quick_start(self) -> None:
        cache_extra_test_sources(self, QUICK_START)

    def test_quick_start(self) -> None:
        """Build the quick start against the installed Kybos, and run it."""
        tools = self.spec["cmake"].prefix.bin
        cmake = Executable(tools.cmake)
        # Spack 1.x names no compiler in a test's environment.
        cmake.add_default_env("CXX", self.compiler.cxx)
        cmake.add_default_env("NVCC_WRAPPER_DEFAULT_COMPILER", self.compiler.cxx)
        with working_dir("quick_start_build", create=True):
            cmake(
                join_path(self.test_suite.current_test_cache_dir, QUICK_START),
                self.define("Kybos_ROOT", self.prefix),
                self.define("CMAKE_PREFIX_PATH", [node.prefix for node in self.spec.traverse(deptype="link")]),
                self.define_from_variant("WITH_MPI", "mpi"),
                *self.dependency_args(),
            )
            cmake("--build", ".")
            Executable(tools.ctest)("--verbose", "--no-tests=error")

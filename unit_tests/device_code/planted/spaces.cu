// Faults that the check of validity must find, one for each value of FAULT from 1 on. Each is in a template,
// and is wrong only on the side that it is instantiated for.
#include <algorithm>

int declared_for_host(int x);
inline int defined_for_host(int x) { return x; }
inline constexpr int host_table[] = {1, 2, 3};
__device__ int for_device(int x) { return x; }

template <class T>
__host__ __device__ T in_kernel(T x) {
#if FAULT == 1
  x = declared_for_host(x);
#elif FAULT == 2
  x = defined_for_host(x);
#elif FAULT == 3
  x = std::max(x, 1);
#elif FAULT == 4
  x = host_table[x];
#elif FAULT == 5 && defined(__CUDA_ARCH__)
  x = defined_for_host(x);
#endif
  return x;
}

template <class T>
__host__ __device__ T on_host(T x) {
#if FAULT == 6
  x += for_device(1);
#endif
  return x;
}

template <class Work>
__global__ void run(Work work) {
  work();
}

struct Idle {
  __device__ void operator()() const {}
};

int launch(int* x) {
  run<<<1, 1>>>([=] __host__ __device__() { *x = in_kernel(*x); });
#if FAULT == 7 && !defined(__CUDA_ARCH__)
  run<<<1, 1>>>(Idle());  // a kernel that the device's side never sees
#endif
  return on_host(1);
}

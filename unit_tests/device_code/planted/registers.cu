// Faults that the check of registers must find. A kernel's name starts with what is wrong, or with "sound".

__device__ __noinline__ int look_up(int* x) {
  int table[64];
  for (int i = 0; i < 64; ++i) table[i] = x[i];
  return table[x[64] & 63];
}

extern "C" {

__global__ void stack_in_a_callee(int* x) { x[0] = look_up(x); }

__global__ void __launch_bounds__(1024, 2) spills_of_many_values(volatile double* x) {
  double values[32];
#pragma unroll
  for (int i = 0; i < 32; ++i) values[i] = x[i];
#pragma unroll
  for (int i = 0; i < 32; ++i) x[i] = values[31 - i];
}

__global__ void narrow_stores(int2* x) { x[threadIdx.x] = {1, 2}; }
__global__ void sound_words(int4* x) { x[threadIdx.x] = {1, 2, 3, 4}; }
__global__ void sound_doubles(double2* x) { x[threadIdx.x] = {1, 2}; }
}

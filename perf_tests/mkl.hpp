// oneMKL's Philox4x32-10, by each of its methods that could be the fastest. Without oneMKL the lists are
// empty.
#pragma once

#include "harness.hpp"

namespace bench::mkl {

std::vector<Work> bits(std::uint64_t* out, int n);
std::vector<Work> uniform(float* out, int n, float low, float high);
std::vector<Work> uniform(double* out, int n, double low, double high);
std::vector<Work> range(int* out, int n, int first, int last);
std::vector<Work> normal(float* out, int n);
std::vector<Work> normal(double* out, int n);
std::vector<Work> exponential(float* out, int n);
std::vector<Work> exponential(double* out, int n);

}  // namespace bench::mkl

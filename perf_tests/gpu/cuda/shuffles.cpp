#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/random.h>
#include <thrust/shuffle.h>

#include "thrust_policy.hpp"

namespace bench::gpu {
namespace {

template <class Iterator>
Work in_place(Iterator data, int64_t n) {
  return with_thrust([=](const auto& policy) {
    thrust::shuffle(policy, data, data + n, thrust::default_random_engine(42));
  });
}

template <class Iterator, class T>
Work copying(Iterator from, T* to, int64_t n) {
  return with_thrust([=](const auto& policy) {
    thrust::shuffle_copy(policy, from, from + n, to, thrust::default_random_engine(42));
  });
}

}  // namespace

Ways thrust_permutation(int* out, int64_t n) {
  return {in_place(out, n), copying(thrust::counting_iterator<int>(0), out, n)};
}

Ways thrust_shuffle(double* data, int64_t n) { return {in_place(data, n)}; }

Ways thrust_shuffle_copy(const double* from, double* to, int64_t n) { return {copying(from, to, n)}; }

Ways thrust_shuffle_left_rows(double* data, int64_t n) {
  return {in_place(thrust::make_zip_iterator(data, data + n, data + 2 * n), n)};
}

Ways thrust_shuffle_right_rows(double* data, int64_t n) {
  return {in_place(reinterpret_cast<double3*>(data), n)};
}

}  // namespace bench::gpu

// What the vector distributions with a dimension chosen at run time share.
#pragma once

#include <kybos/distribution/detail/vector_arguments.hpp>
#include <kybos/sampling/weight_table.hpp>

namespace kybos::detail {

/// For Crew::reduce: what the thread that prepared the parameters tells the caller.
template <class Report>
struct Reported {
  Report report{};
  bool is_set = false;

  KYBOS_INLINE void join(const Reported& other) {
    if (other.is_set) *this = other;
  }
};

template <class Job>
struct InOneThread {
  Job job;

  KYBOS_FUNCTION auto operator()(i64 /*first*/, i64 /*last*/) const {
    return Reported<decltype(job())>{with_fma([](const Job* own) { return (*own)(); }, &job), true};
  }
};

/// Returns job(), as one of the crew's threads computed it.
template <class Exec, class Job>
auto in_one_thread(const Crew<Exec>& crew, const Job& job) {
  return crew.template reduce<Reported<decltype(job())>>({1, 1}, InOneThread<Job>{job}).report;
}

/// Owns the parameters, as an array of Part. Derived has name() and law().
template <class Derived, class Component, class Part, class Space>
class DynamicVector {
 public:
  using result_type = IntoRowsOf<Component>;
  using memory_space = Space;

  KYBOS_INLINE int dimension() const { return dimension_; }

  KYBOS_INLINE int bits() const {
    check_drawable();
    return derived().law().bits();
  }

  template <class Source, class Row>
  KYBOS_INLINE void sample(Source& source, const Row& row) const {
    derived().law().sample(source, row);
  }

  template <class Source>
  KYBOS_INLINE result_type sample(Source& /*source*/) const {
    static_assert(!std::is_same_v<Source, Source>,
                  "kybos: a draw whose dimension is chosen at run time needs a row to go to: use rand_fill");
    return {};
  }

  KYBOS_INLINE void check_drawable() const {
    if (dimension_ == 0) fail(Derived::name(), "the distribution was never built");
  }

 private:
  friend Derived;

  DynamicVector() = default;

  /// Takes the dimension from a vector.
  template <class Exec, class Vector>
  void measure(const Exec& /*exec*/, const char* what, const Vector& vector, i64 most) {
    static_assert(std::is_same_v<Space, MemoryOf<Exec>>,
                  "kybos: a distribution's memory space must be that of the execution space that builds it");
    check_given<1, Exec>(vector);
    const i64 length = length_of(vector);
    require(length >= 1 && length <= most, Derived::name(), what, length,
            ("it must be from 1 to " + std::to_string(most)).c_str());
    dimension_ = static_cast<int>(length);
  }

  template <int Rank, class Exec, class V>
  static void check_given(const V& view) {
    static_assert(may_reach<Exec, typename V::memory_space>(),
                  "kybos: the execution space cannot access a distribution's parameters");
    if constexpr (std::is_same_v<Exec, CallingThread>) check_in_reach(Derived::name(), view);
    check_view<Rank>(Derived::name(), view);
  }

  template <class Vector>
  KYBOS_INLINE void check_point(const char* what, const Vector& x) const {
    check_drawable();
    check_reach<Space>(Derived::name());
    check_own_vector(Derived::name(), what, x, dimension_);
  }

  KYBOS_INLINE const Derived& derived() const { return static_cast<const Derived&>(*this); }

  Kokkos::View<Part*, Space> parts_;
  int dimension_ = 0;
};

}  // namespace kybos::detail

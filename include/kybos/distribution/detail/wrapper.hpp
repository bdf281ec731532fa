#pragma once

#include <kybos/core/concepts.hpp>
#include <kybos/generator/detail/source.hpp>

namespace kybos::detail {

/// Holds a distribution that another is made from, and passes on what the verbs check about it.
template <class D>
class Wrapper {
 public:
  using memory_space = typename SpaceOf<D>::type;

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION explicit Wrapper(const D& base) : base_(base) {}

  KYBOS_INLINE const D& base() const { return base_; }
  KYBOS_INLINE void check_drawable() const { detail::check_drawable(base_); }

  /// The data that a fill's destination must not overlap.
  KYBOS_INLINE decltype(auto) items() const
    requires requires(const D& base) { base.items(); }
  {
    return base_.items();
  }

  KYBOS_INLINE decltype(auto) search() const
    requires requires(const D& base) { base.search(); }
  {
    return base_.search();
  }

 private:
  D base_;
};

}  // namespace kybos::detail

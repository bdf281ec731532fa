// A vector of independent components, drawn in order. Its density is the product of theirs.
#pragma once

#include <kybos/distribution/detail/own_functions.hpp>
#include <kybos/generator/detail/source.hpp>

#include <utility>

namespace kybos {
namespace detail {

template <std::size_t I, class D>
struct Component {
  D distribution;
};

/// The first of the memory spaces that says where data lives.
template <class... Spaces>
struct FirstSpace {
  using type = Kokkos::AnonymousSpace;
};

template <class Space, class... Rest>
struct FirstSpace<Space, Rest...> : std::conditional_t<std::is_same_v<Space, Kokkos::AnonymousSpace>,
                                                       FirstSpace<Rest...>, std::type_identity<Space>> {};

template <class Indices, class... D>
class Components;

template <std::size_t... I, class... D>
class Components<std::index_sequence<I...>, D...> : Component<I, D>... {
  using T = std::common_type_t<typename D::result_type...>;
  static_assert((std::is_same_v<T, typename D::result_type> && ...),
                "kybos::Independent: the components must have one result type");

 public:
  using result_type = Kokkos::Array<T, sizeof...(D)>;
  using memory_space = typename FirstSpace<typename SpaceOf<D>::type...>::type;
  static_assert((OneOf<typename SpaceOf<D>::type, Kokkos::AnonymousSpace, memory_space> && ...),
                "kybos::Independent: the components' data must be in one memory space");

  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION explicit Components(const D&... parts) : Component<I, D>{parts}... {}

  KYBOS_INLINE int bits() const {
    const i64 sum = (i64{draw_bits("Independent", Component<I, D>::distribution)} + ...);
    return static_cast<int>(smaller(sum, i64{max_draw_bits} + 1));  // which the verbs refuse
  }

  KYBOS_INLINE void check_drawable() const { (detail::check_drawable(Component<I, D>::distribution), ...); }

  KYBOS_ALLOW_HOST_TYPES
  template <class Source>
  KYBOS_INLINE result_type sample(Source& source) const {
    result_type x{};
    ((x[I] = source(Component<I, D>::distribution)), ...);
    return x;
  }

  KYBOS_FUNCTION T pdf(const result_type& x) const
    requires(HasDensity<D> && ...)
  {
    return Kokkos::exp(logpdf(x));
  }

  KYBOS_FUNCTION T logpdf(const result_type& x) const
    requires(HasDensity<D> && ...)
  {
    const result_type logs{static_cast<T>(log_density(Component<I, D>::distribution, x[I]))...};
    // Outside one component's support the density is 0, even at a pole of another.
    const bool outside = ((logs[I] == -Format<T>::infinity) || ...) && !(Kokkos::isnan(logs[I]) || ...);
    return outside ? -Format<T>::infinity : (logs[I] + ...);
  }
};

}  // namespace detail

/// Write Independent(a, b, ...), for distributions of one result type T. A draw is a Kokkos::Array of T.
template <Distribution... Parts>
class Independent : public detail::Components<std::index_sequence_for<Parts...>, Parts...> {
 public:
  KYBOS_ALLOW_HOST_TYPES
  KYBOS_FUNCTION explicit Independent(const Parts&... parts)
      : detail::Components<std::index_sequence_for<Parts...>, Parts...>(parts...) {}
};

}  // namespace kybos

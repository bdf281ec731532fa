#pragma once

#include <kybos/distribution/detail/offsets.hpp>
#include <kybos/distribution/detail/pick_items.hpp>

namespace kybos {

/// Uniform on the items of a collection: write Pick(collection), and leave Items to be deduced.
///
/// It never dangles: it shares a View, and copies anything else, so make it once, outside a loop. A Pick from
/// a View, an array, a braced list, a tuple or a string literal also works on a device.
template <class Items>
class Pick {
 public:
  using result_type = typename Items::Item;
  using memory_space = typename Items::memory_space;
  using Vectorised = Pick;

  KYBOS_ALLOW_HOST_TYPES
  template <class Collection>
    requires(!std::is_same_v<Collection, Pick>)
  KYBOS_FUNCTION explicit Pick(const Collection& collection) : items_(collection) {
    check();
  }

  KYBOS_ALLOW_HOST_TYPES
  template <std::size_t N>
  KYBOS_FUNCTION explicit Pick(result_type (&&list)[N]) : items_(static_cast<result_type (&&)[N]>(list)) {
    check();
  }

  KYBOS_INLINE std::int64_t size() const { return items_.size(); }
  KYBOS_INLINE const Items& items() const { return items_; }
  KYBOS_INLINE std::uint64_t last_offset() const { return static_cast<std::uint64_t>(size()) - 1; }

  /// The item at an offset, in the collection's logical order.
  KYBOS_ALLOW_HOST_TYPES
  KYBOS_INLINE result_type operator[](std::uint64_t offset) const {
    return items_[static_cast<std::int64_t>(offset)];
  }

  KYBOS_INLINE int bits() const { return offsets().bits(); }

  KYBOS_ALLOW_HOST_TYPES
  template <class Source>
  KYBOS_INLINE result_type sample(Source& source) const {
    return (*this)[offsets().sample(source)];
  }

 private:
  KYBOS_INLINE void check() const {
    detail::require(size() > 0, "Pick", "the collection's size", size(), "there must be an item to pick");
  }

  KYBOS_INLINE detail::Offsets<std::uint64_t> offsets() const { return {last_offset()}; }

  Items items_;
};

template <class Collection>
  requires(!std::is_array_v<Collection>)
Pick(const Collection&) -> Pick<typename detail::ItemsFor<Collection>::type>;

template <class T, std::size_t N>
Pick(const T (&)[N]) -> Pick<detail::FixedItems<T, N>>;

}  // namespace kybos

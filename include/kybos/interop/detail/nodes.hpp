// Lists of a graph's nodes, as the calls on transitions read and write them.
#pragma once

#include <kybos/sampling/detail/crew.hpp>

namespace kybos::detail {

/// Marks the end of a walk, or of a node's neighbours.
inline constexpr int no_node = -1;

/// The raw bits of a draw.
template <int Bits>
struct Field {
  using result_type = u64;

  KYBOS_INLINE static constexpr int bits() { return Bits; }

  template <class Source>
  KYBOS_INLINE u64 sample(Source& source) const {
    return source.take(Bits);
  }
};

/// A destination with a row for each node.
template <class Ordinal>
struct NodeRows {
  Ordinal* data;
  i64 rows, length, row_stride, stride;

  KYBOS_INLINE Ordinal& operator()(i64 i, i64 j) const { return data[i * row_stride + j * stride]; }
};

template <class T, int Rank>
struct SurveyNodes {
  Elements<T, Rank> nodes;
  i64 first_valid, end;

  KYBOS_FUNCTION FirstBad<std::remove_const_t<T>> operator()(i64 first, i64 last) const {
    for (i64 i = first; i < last; ++i) {
      const auto node = static_cast<i64>(nodes[i]);
      if (!fits<i64>(nodes[i]) || node < first_valid || node >= end) return {i, nodes[i]};
    }
    return {};
  }
};

template <class Exec, class T, int Rank>
void check_nodes(const Crew<Exec>& crew, const Elements<T, Rank>& nodes, i64 first_valid, i64 end,
                 const char* name, const char* need) {
  const auto bad = crew.template reduce<FirstBad<std::remove_const_t<T>>>(
      crew.runs(nodes.size()), SurveyNodes<T, Rank>{nodes, first_valid, end});
  if (bad.found()) fail_at(crew.call(), name, bad.index, bad.value, need);
}

}  // namespace kybos::detail

// The noise of a Gumbel call, from a generator.
#pragma once

#include <kybos/distribution/gumbel.hpp>
#include <kybos/fill/detail/draws.hpp>
#include <kybos/sampling/detail/logit_job.hpp>

namespace kybos::detail {

/// The 64 private bits that follow an entry's noise.
template <Real T>
struct TieKey {
  using result_type = u64;

  KYBOS_INLINE static constexpr int bits() { return Gumbel<T>::bits(); }

  template <class Source>
  KYBOS_INLINE u64 sample(Source& source) const {
    static_cast<void>(source(Gumbel<T>()));
    return source.take(64);
  }
};

/// The draws of a fill with standard Gumbels, which the stream is known to hold.
template <class G, Real T>
struct StreamNoise {
  G rng;

  KYBOS_INLINE Draws<G, Gumbel<T>> draws() const { return {rng, Gumbel<T>()}; }

  KYBOS_INLINE u64 tie_key(i64 draw) const {
    const auto start = draws().at(draw);
    BitReader<typename G::Core> reader(start);
    return draw_one(TieKey<T>{}, TieKey<T>::bits(), reader, [&](int /*used*/) { return start; });
  }

  template <class Visit>
  KYBOS_INLINE void for_each(const LogitJob<T>& job, const Piece& piece, const Visit& visit) const {
    const i64 first = job.draw(piece.row, piece.first);
    const auto all = draws();
    BitReader<typename G::Core> reader(all.at(first));
    for (int j = 0; j < piece.count; ++j)
      visit(j,
            draw_one(all.distribution, all.bits(), reader, [&](int /*used*/) { return all.at(first + j); }));
  }
};

}  // namespace kybos::detail

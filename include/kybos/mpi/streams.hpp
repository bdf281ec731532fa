// Seeds and streams for ranks.
#pragma once

#include <kybos/generator/children.hpp>
#include <kybos/generator/draw.hpp>
#include <kybos/mpi/detail/call.hpp>

namespace kybos {
namespace detail {

/// From rank 0.
template <int Count>
Words<u64, Count> shared_entropy(const char* call, MPI_Comm comm, u64 type) {
  return collectively(call, comm, [&](Group& group) {
    group.match("generator types", type);
    Words<u64, Count> words{};
    if (group.rank() == 0) read_entropy({words.begin(), words.end()});
    return group.broadcast(words, 0);
  });
}

}  // namespace detail

namespace mpi {

/// 64 bits from rank 0's operating system, on all ranks.
[[nodiscard]] inline std::uint64_t system_seed(MPI_Comm comm) {
  return detail::shared_entropy<1>("mpi::system_seed", comm, 0)[0];
}

/// A generator whose whole key comes from there.
template <class G = Philox4x32>
  requires detail::is_generator<G>
G system_rng(MPI_Comm comm) {
  using Core = typename G::Core;
  using Layout = detail::PackedLayout<Core>;
  return G(detail::split_limbs<typename Core::Word, Core::key_words>(
      detail::shared_entropy<Layout::key_limbs>("mpi::system_rng", comm, Layout::tag)));
}

/// The root's generator, on all ranks. The others pass any of the same type, such as an unseeded one.
template <detail::AnyRng R, detail::Integer Root = int>
auto shared_rng(MPI_Comm comm, const R& rng, Root root = 0) {
  return detail::collectively("mpi::shared_rng", comm, [&](detail::Group& group) {
    const auto own = detail::current(rng);
    group.match("generator types", detail::PackedLayout<typename decltype(own)::Core>::tag);
    const detail::i64 from = detail::agreed_count(group, "root", root);
    detail::require(from < group.size(), group.call(), "root", root, "it must be a rank of the communicator");
    if (group.rank() == from && !own.is_seeded()) detail::fail_exhausted(group.call(), false);
    return group.broadcast(own, from);
  });
}

/// subrng(rng, ids..., rank), of a generator that all ranks share. It is the same at each call.
template <detail::AnyRng R, class... Ids>
auto rank_rng(MPI_Comm comm, const R& rng, const Ids&... ids) {
  return detail::collectively("mpi::rank_rng", comm, [&](detail::Group& group) {
    detail::match_generator(group, detail::current(rng));
    if (!detail::current(rng).is_seeded()) detail::fail_exhausted(group.call(), false);
    return subrng(rng, ids..., group.rank());
  });
}

/// A new family of streams for this rank alone, such as one for each of its teams, as {streams, rng}. The
/// shared generator advances alike on all ranks.
template <detail::Rng R>
[[nodiscard]] auto rank_streams_next(MPI_Comm comm, R&& rng) {
  const auto made = detail::collectively("mpi::rank_streams_next", comm, [&](detail::Group& group) {
    using G = decltype(detail::current(rng));
    const G start = detail::current(rng);
    detail::match_generator(group, start);
    const auto child = detail::draw_next(group.call(), start, detail::FreshStream<typename G::Core>{});
    return Next<Streams<G>, G>{streams_next(subrng(child.value, group.rank())).value, child.rng};
  });
  return detail::commit(rng, made.rng, made.value);
}

}  // namespace mpi
}  // namespace kybos

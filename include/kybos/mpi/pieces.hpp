// Where a rank's piece lies in a distributed array.
#pragma once

#include <kybos/mpi/detail/call.hpp>

#include <optional>

namespace kybos::mpi {

/// The piece of a rank that has this many elements.
template <detail::Integer Size>
[[nodiscard]] Piece locate(MPI_Comm comm, Size size) {
  return detail::collectively("mpi::locate", comm, [&](detail::Group& group) {
    const Piece piece = group.locate(detail::checked_size<char>(group.call(), "size", size));
    group.close();
    return piece;
  });
}

/// The rank's piece in an even split. The first total % ranks ranks get one more.
template <detail::Integer Total>
[[nodiscard]] Piece even_piece(MPI_Comm comm, Total total) {
  return detail::collectively("mpi::even_piece", comm, [&](detail::Group& group) {
    const Piece piece = detail::even_share(group, detail::agreed_count(group, "total", total));
    group.close();
    return piece;
  });
}

/// As a rank's piece of a population, it stands for the global indices of that many elements.
template <detail::Integer T = std::int64_t>
class Indices {
 public:
  /// The call checks the size, so that all ranks throw.
  template <detail::Integer Size>
  explicit Indices(Size size) : size_(static_cast<int128_t>(size)) {}

  int128_t size() const { return size_; }

 private:
  int128_t size_;
};

/// Asks an `_inplace` shuffle to replace its arrays by ones of another size.
class NewSize {
 public:
  /// This rank's new number of rows. The call checks it, so that all ranks throw.
  template <detail::Integer Size>
  explicit NewSize(Size rows) : rows_(static_cast<int128_t>(rows)) {}

  /// An even share of the rows.
  static NewSize even() { return {}; }

  std::int64_t rows(const detail::Group& group, std::int64_t total) const {
    if (!rows_) return detail::even_share(group, total).size;
    detail::require(*rows_ >= 0 && *rows_ <= total, group.call(), "NewSize", *rows_,
                    "it must be from 0 to the number of rows on all ranks");
    return static_cast<std::int64_t>(*rows_);
  }

 private:
  NewSize() = default;

  std::optional<int128_t> rows_;
};

}  // namespace kybos::mpi

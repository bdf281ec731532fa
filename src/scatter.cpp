// Fills an array that is not contiguous in logical order.
//
// The array is seen as a stack of matrices: one dimension gives the rows, those after it the columns, and
// those before it the stack. Each matrix is made tile by tile in a buffer, and copied out along its shortest
// stride.
#include <algorithm>
#include <cstring>

#include "kernel_table.hpp"

namespace kybos::detail {
namespace {

constexpr int cache_line = 64;
constexpr int tile_bytes = 1 << 14;       // where a tile holds whole rows
constexpr int wide_tile_bytes = 1 << 15;  // where each row of it is made apart
constexpr int max_columns = 1024;

/// Size is the element's size where the compiler should know it, else 0.
template <std::size_t Size>
void copy_elements(const Tile& tile, std::size_t element_size = Size) {
  const auto size = static_cast<i64>(Size != 0 ? Size : element_size);
  const auto* source = static_cast<const char*>(tile.source);
  auto* destination = static_cast<char*>(tile.destination);
  const i64 rows = tile.rows;
  const i64 columns = tile.columns;
  const i64 source_step = size * tile.pitch;
  const i64 step = size * tile.row_stride;
  const i64* offsets = tile.column_offsets;
  const auto copy = [=](char* to, const char* from, i64 count = 1) {
    std::memcpy(to, from, static_cast<std::size_t>(size * count));
  };

  if (tile.column_stride == 1 && columns >= 8) {
    for (i64 r = 0; r < rows; ++r)
      copy(destination + r * step + size * offsets[0], source + r * source_step, columns);
  } else if (rows >= columns || (rows >= 8 && tile.row_stride == 1)) {
    for (i64 c = 0; c < columns; ++c) {
      char* to = destination + size * offsets[c];
      const char* from = source + size * c;
#pragma GCC unroll 8
      for (i64 r = 0; r < rows; ++r) copy(to + r * step, from + r * source_step);
    }
  } else {
    for (i64 r = 0; r < rows; ++r) {
      char* to = destination + r * step;
      const char* from = source + r * source_step;
#pragma GCC unroll 8
      for (i64 c = 0; c < columns; ++c) copy(to + size * offsets[c], from + size * c);
    }
  }
}

void copy_tile(const Tile& tile, int size) {
  const KernelTable* kernels = current_kernels();
  if (size == 1) {
    copy_elements<1>(tile);
  } else if (size == 2) {
    copy_elements<2>(tile);
  } else if (size == 4) {
    copy_elements<4>(kernels != nullptr ? kernels->copy_32(tile) : tile);
  } else if (size == 8) {
    copy_elements<8>(kernels != nullptr ? kernels->copy_64(tile) : tile);
  } else if (size == 16) {
    copy_elements<16>(tile);
  } else {
    copy_elements<0>(tile, static_cast<std::size_t>(size));
  }
}

Shape<max_rank> dimensions(const Shape<max_rank>& shape, int first, int last) {
  Shape<max_rank> part;
  for (int r = first; r < last; ++r) part.append(shape.extents[r], shape.strides[r]);
  return part;
}

/// The offsets of `count` logical elements from `first` on, with a division only where the last index wraps.
void list_offsets(const Shape<max_rank>& shape, i64 first, i64 count, i64* offsets) {
  const i64 extent = shape.extents[shape.rank - 1];
  const i64 stride = shape.strides[shape.rank - 1];
  for (i64 i = 0; i < count;) {
    i64 offset = shape.offset(first + i);
    const i64 end = std::min(count, i + extent - (first + i) % extent);
    for (; i < end; ++i, offset += stride) offsets[i] = offset;
  }
}

/// How an array is cut into tiles.
struct Plan {
  Shape<max_rank> stack, columns;
  i64 rows = 0, row_stride = 0;
  i64 tile_rows = 0, tile_columns = 0;
  bool in_place = false;  // a tile is contiguous in the array, so it needs no buffer

  Plan(const Shape<max_rank>& shape, int size) {
    const i64 capacity = tile_bytes / size;
    const i64 line = std::max(cache_line / size, 1);
    const i64 narrow = std::min<i64>(capacity / line, max_columns);

    // The rows are the first dimension that has few columns, or whose stride is shorter than theirs.
    int r = 0;
    for (;; ++r) {
      columns = dimensions(shape, r + 1, shape.rank);
      if (columns.size <= narrow ||
          shape.strides[r] < *std::min_element(columns.strides, columns.strides + columns.rank))
        break;
    }
    stack = dimensions(shape, 0, r);
    rows = shape.extents[r];
    row_stride = shape.strides[r];
    in_place = columns.size == 1 && row_stride == 1;
    tile_columns = std::min({columns.size, wide_tile_bytes / size / std::min(rows, line), i64{max_columns}});
    tile_rows = std::min(rows, in_place ? 16 * capacity
                               : tile_columns < columns.size
                                   ? line
                                   : std::max(capacity / tile_columns / line, i64{1}) * line);
  }
};

}  // namespace

void scatter(Producer producer, void* data, const Shape<max_rank>& shape, int element_size, i64 part,
             i64 parts) noexcept {
  const Plan plan(shape, element_size);
  const i64 width = plan.columns.size;
  const i64 down = groups_of(plan.rows, plan.tile_rows);
  const i64 across = groups_of(width, plan.tile_columns);
  const i64 tiles = plan.stack.size * across * down;
  const i64 share = groups_of(tiles, parts);

  alignas(cache_line) char buffer[wide_tile_bytes + (cache_line + 1) * cache_line];
  i64 offsets[max_columns];
  i64 listed_column = -1;

  for (i64 t = part * share; t < std::min(tiles, (part + 1) * share); ++t) {
    const i64 matrix = t / (across * down);
    const i64 column = t / down % across * plan.tile_columns;
    const i64 row = t % down * plan.tile_rows;
    const auto rows = static_cast<int>(std::min(plan.tile_rows, plan.rows - row));
    const auto columns = static_cast<int>(std::min(plan.tile_columns, width - column));
    const i64 first = (matrix * plan.rows + row) * width + column;
    char* corner =
        static_cast<char*>(data) + (plan.stack.offset(matrix) + row * plan.row_stride) * element_size;

    int pitch = columns;
    if (across == 1) {
      producer.write(producer.context, first, rows * width, plan.in_place ? corner : buffer);
    } else {
      pitch = static_cast<int>(plan.tile_columns) +
              cache_line / element_size;  // so that the rows do not share cache sets
      for (i64 r = 0; r < rows; ++r) {
        producer.write(producer.context, first + r * width, columns, buffer + r * pitch * element_size);
      }
    }
    if (plan.in_place) continue;
    if (listed_column != column) list_offsets(plan.columns, column, columns, offsets);
    listed_column = column;
    copy_tile({buffer, pitch, rows, columns, corner, plan.row_stride, offsets,
               plan.columns.rank == 1 ? plan.columns.strides[0] : 0,
               static_cast<int>(std::min<i64>(plan.columns.extents[plan.columns.rank - 1], columns))},
              element_size);
  }
}

}  // namespace kybos::detail

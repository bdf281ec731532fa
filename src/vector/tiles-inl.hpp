// Copies a row-major tile to an array's layout. Each function returns the part that it left for scalar code.

template <class U>
Tile without_rows(Tile tile, int rows) {
  tile.source = static_cast<const U*>(tile.source) + i64{rows} * tile.pitch;
  tile.destination = static_cast<U*>(tile.destination) + rows * tile.row_stride;
  tile.rows -= rows;
  return tile;
}

/// For a row stride of 1.
template <class U>
HWY_ATTR inline Tile transpose(Tile tile) {
  constexpr int n = 16 / sizeof(U);
  const int rows = tile.rows / lanes<U> * lanes<U>;
  const i64 pitch = tile.pitch;
  for (int row = 0; row < rows; row += lanes<U>) {
    const U* source = static_cast<const U*>(tile.source) + row * pitch;
    U* destination = static_cast<U*>(tile.destination) + row;
    for (int first = 0; first < tile.period; first += n) {
      for (int column = first; column < tile.columns; column += tile.period) {
        const auto values = load_columns<U>([&](int lane) { return source + lane * pitch + column; });
        KYBOS_UNROLL
        for (int j = 0; j < n; ++j) {
          if (column + j < tile.columns)
            hn::StoreU(values[j], Tag<U>(), destination + tile.column_offsets[column + j]);
        }
      }
    }
  }
  return without_rows<U>(tile, rows);
}

/// For 2 to 4 rows, where the columns follow each other without gaps.
template <class U>
HWY_ATTR inline Tile interleave(Tile tile) {
  const Tag<U> d;
  const U* source = static_cast<const U*>(tile.source);
  U* to = static_cast<U*>(tile.destination) + tile.column_offsets[0];
  const auto row = [&](i64 r) HWY_ATTR { return hn::LoadU(d, source + r * tile.pitch); };
  for (; tile.columns >= lanes<U>; tile.columns -= lanes<U>, source += lanes<U>, to += tile.rows * lanes<U>) {
    if (tile.rows == 2) hn::StoreInterleaved2(row(0), row(1), d, to);
    if (tile.rows == 3) hn::StoreInterleaved3(row(0), row(1), row(2), d, to);
    if (tile.rows == 4) hn::StoreInterleaved4(row(0), row(1), row(2), row(3), d, to);
    tile.column_offsets += lanes<U>;
  }
  tile.source = source;
  return tile;
}

/// For one column whose stride is short. It needs masked stores that leave the other lanes' memory alone.
template <class U>
HWY_ATTR inline Tile spread(Tile tile) {
  const Tag<U> d;
  const auto stride = static_cast<int>(tile.row_stride);
  const int each = (lanes<U> + stride - 1) / stride;
  alignas(vector_bytes) U sources[unsigned{lanes<U>}] = {};
  for (int i = 0; i < each; ++i) sources[i * stride] = static_cast<U>(lanes<U> + i);
  const auto mask = hn::Ne(hn::Load(d, sources), hn::Zero(d));
  const auto indices = hn::IndicesFromVec(d, hn::Load(d, sources));
  const U* source = static_cast<const U*>(tile.source);
  U* to = static_cast<U*>(tile.destination);
  int row = 0;
  for (; row + each <= tile.rows; row += each, to += each * stride) {
    hn::BlendedStore(hn::TableLookupLanes(hn::LoadU(d, source + row), indices), mask, d, to);
  }
  return without_rows<U>(tile, row);
}

template <class U>
KYBOS_KERNEL Tile copy_tile(const Tile& tile) {
  if (tile.row_stride == 1) {
    return tile.rows >= 2 && tile.rows <= 4 && tile.column_stride == tile.rows ? interleave<U>(tile)
                                                                               : transpose<U>(tile);
  }
  if constexpr (vector_bytes == 64) {
    if (tile.pitch == 1 && tile.row_stride <= lanes<U> / 2) return spread<U>(tile);
  }
  return tile;
}

// Copies a row-major tile to a column-major array.

template <class U>
KYBOS_KERNEL int transpose(const Tile& given) {
  constexpr int n = 16 / sizeof(U);
  const Tile tile = given;
  const int rows = tile.rows / lanes<U> * lanes<U>;
  const i64 pitch = tile.pitch;
  for (int row = 0; row < rows; row += lanes<U>) {
    const U* source = static_cast<const U*>(tile.source) + row * pitch;
    U* destination = static_cast<U*>(tile.destination) + row;
    for (int column = 0; column < tile.columns; column += n) {
      const auto values = load_columns<U>([&](int lane) { return source + lane * pitch + column; });
      KYBOS_UNROLL
      for (int j = 0; j < n; ++j) {
        if (column + j < tile.columns) hn::StoreU(values[j], Tag<U>(), destination + tile.column_offsets[column + j]);
      }
    }
  }
  return rows;
}

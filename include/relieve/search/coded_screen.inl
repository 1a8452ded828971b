// The register tile that every screen works in: two vectors of queries against a few rows.

inline constexpr Index tile_height = vector_registers / 4;
inline constexpr Index tile_width = 2 * lanes<Uints>;

/// Runs `total = step(total, query word, row word)` along words [first, last) of a tile's rows.
template <class Total, class Step>
inline void run_tile(Total (&totals)[tile_height][2], const std::uint32_t* queries, const std::uint32_t* rows,
                     Index stride, Index first, Index last, Step step) {
  for (Index word = first; word < last; ++word) {
    const auto left = load<Uints>(queries + word * packet_size);
    const auto right = load<Uints>(queries + word * packet_size + lanes<Uints>);
    RELIEVE_UNROLL
    for (Index r = 0; r < tile_height; ++r) {
      const auto row = splat<Uints>(rows[r * stride + word]);
      totals[r][0] = step(totals[r][0], left, row);
      totals[r][1] = step(totals[r][1], right, row);
    }
  }
}

/// Covers `count` rows and the whole packet with calls to `Tile::measure`.
template <class Tile, class Layout>
void measure_tiles(const Layout& layout, const std::uint32_t* queries, const std::uint32_t* rows, Index count,
                   float* keys) {
  const Layout local = layout;  // stores to `keys` cannot change a copy
  for (Index row = 0; row < count; row += tile_height) {
    for (Index lane = 0; lane < packet_size; lane += tile_width) {
      Tile::measure(local, queries + lane, rows + row * local.stride(), keys + row * packet_size + lane);
    }
  }
}

// Manhattan distance on codes of 26 bits or more, by |a - b| = a + b - 2 min(a, b).

struct AddFineOverlap {
  Uints operator()(Uints total, Uints a, Uints b) const {
    return total + as<Uints>(min(as<Ints>(a), as<Ints>(b)));
  }
};

inline void measure_fine_tile(const std::uint32_t* queries, const double* query_sums,
                              const std::uint32_t* rows, const double* row_sums, Index stride, Index run,
                              double* out) {
  for (Index first = 0; first < stride; first += run) {
    Uints overlaps[tile_height][2] = {};
    run_tile(overlaps, queries, rows, stride, first, std::min(first + run, stride), AddFineOverlap());
    RELIEVE_UNROLL
    for (Index cell = 0; cell < 4 * tile_height; ++cell) {
      const Index lane = cell % 4 * lanes<Doubles>;
      double* distances = out + cell / 4 * packet_size + lane;
      const Doubles so_far =
          first > 0 ? load<Doubles>(distances) : load<Doubles>(query_sums + lane) + row_sums[cell / 4];
      store(distances, multiply_add(widen_half(as<Ints>(overlaps[cell / 4][cell / 2 % 2]), cell % 2),
                                    splat<Doubles>(-2.0), so_far));
    }
  }
}

inline void measure_fine(const std::uint32_t* queries, const double* query_sums, const std::uint32_t* rows,
                         const double* row_sums, Index stride, Index run, Index count, double* out) {
  for (Index row = 0; row < count; row += tile_height) {
    for (Index lane = 0; lane < packet_size; lane += tile_width) {
      measure_fine_tile(queries + lane, query_sums + lane, rows + row * stride, row_sums + row, stride, run,
                        out + row * packet_size + lane);
    }
  }
}

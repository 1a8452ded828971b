// Manhattan distance on 28-bit codes, by |a - b| = a + b - 2 min(a, b).

struct AddFineOverlap {
  Uints operator()(Uints total, Uints a, Uints b) const {
    return total + as<Uints>(min(as<Ints>(a), as<Ints>(b)));
  }
};

inline Doubles widen_ints(const std::uint32_t* values) {
  return __builtin_convertvector(load<HalfInts>(values), Doubles);
}

inline void measure_fine_tile(const std::uint32_t* queries, const double* query_sums,
                              const std::uint32_t* rows, const double* row_sums, Index stride, double* out) {
  // The upper and lower 16 bits of each run's overlap are summed apart, so that neither overflows.
  std::uint32_t halves[2][tile_height][tile_width];
  for (Index first = 0; first < stride; first += fine_run) {
    Uints sums[tile_height][2] = {};
    run_tile(sums, queries, rows, stride, first, std::min(first + fine_run, stride), AddFineOverlap());
    RELIEVE_UNROLL
    for (Index cell = 0; cell < 2 * tile_height; ++cell) {
      std::uint32_t* upper = halves[0][cell / 2] + cell % 2 * lanes<Uints>;
      std::uint32_t* lower = halves[1][cell / 2] + cell % 2 * lanes<Uints>;
      store(upper, (first > 0 ? load<Uints>(upper) : Uints{}) + (sums[cell / 2][cell % 2] >> 16U));
      store(lower, (first > 0 ? load<Uints>(lower) : Uints{}) + (sums[cell / 2][cell % 2] & 0xffffU));
    }
  }
  for (Index r = 0; r < tile_height; ++r) {
    RELIEVE_UNROLL
    for (Index lane = 0; lane < tile_width; lane += lanes<Doubles>) {
      const Doubles overlap = widen_ints(halves[0][r] + lane) * 65536 + widen_ints(halves[1][r] + lane);
      store(out + r * packet_size + lane, load<Doubles>(query_sums + lane) + row_sums[r] - 2 * overlap);
    }
  }
}

inline void measure_fine(const std::uint32_t* queries, const double* query_sums, const std::uint32_t* rows,
                         const double* row_sums, Index stride, Index count, double* out) {
  for (Index row = 0; row < count; row += tile_height) {
    for (Index lane = 0; lane < packet_size; lane += tile_width) {
      measure_fine_tile(queries + lane, query_sums + lane, rows + row * stride, row_sums + row, stride,
                        out + row * packet_size + lane);
    }
  }
}

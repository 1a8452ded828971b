// Manhattan distance on 8-bit codes, by |a - b| = a + b - 2 min(a, b).

struct AddByteOverlap {
  Uints operator()(Uints total, Uints a, Uints b) const {
    return add_bytes(total, min(as<Bytes>(a), as<Bytes>(b)));
  }
};

struct ByteTile {
  static void measure(const ByteLayout& layout, const std::uint32_t* queries, const std::uint32_t* rows,
                      std::int16_t* keys) {
    using HalfShorts = std::int16_t __attribute__((vector_size(vector_bytes / 2)));
    Uints overlaps[tile_height][2] = {};
    run_tile(overlaps, queries, rows, layout.stride(), 0, layout.words, AddByteOverlap());
    const WholeKeys sums(queries, rows, layout.stride());
    RELIEVE_UNROLL
    for (Index cell = 0; cell < 2 * tile_height; ++cell) {
      store(keys + cell / 2 * packet_size + cell % 2 * lanes<Uints>,
            __builtin_convertvector((sums.cells[cell] - overlaps[cell / 2][cell % 2]) >> layout.shift,
                                    HalfShorts));
    }
  }
};

inline void measure_bytes(const ByteLayout& layout, const std::uint32_t* queries, const std::uint32_t* rows,
                          Index count, std::int16_t* keys) {
  measure_tiles<ByteTile>(layout, queries, rows, count, keys);
}

// Distances in 16 bits throughout, to rows and to boxes of rows. Sums may wrap on the way: the results fit.

inline Shorts short_lanes(std::uint32_t doubled) { return as<Shorts>(splat<Uints>(doubled)); }

inline Shorts short_queries(const std::uint32_t* queries, Index word, Index lane) {
  return load<Shorts>(queries + (word * packet_size + lane) / 2);
}

/// Half the distance, by |a - b| = a + b - 2 min(a, b).
inline void measure_shorts(Index slots, const std::uint32_t* queries, const std::uint32_t* rows, Index count,
                           std::int16_t* keys) {
  const Index stride = slots + 2;
  for (Index first = 0; first < count; first += tile_rows, rows += tile_rows * stride) {
    for (Index lane = 0; lane < packet_size; lane += lanes<Shorts>) {
      Ushorts totals[tile_rows];
      RELIEVE_UNROLL
      for (Index r = 0; r < tile_rows; ++r) {
        totals[r] = as<Ushorts>(short_queries(queries, slots, lane)) +
                    as<Ushorts>(short_lanes(rows[r * stride + slots]));
      }
      for (Index slot = 0; slot < slots; ++slot) {
        const Shorts query = short_queries(queries, slot, lane);
        RELIEVE_UNROLL
        for (Index r = 0; r < tile_rows; ++r)
          totals[r] -= as<Ushorts>(min(query, short_lanes(rows[r * stride + slot])));
      }
      RELIEVE_UNROLL
      for (Index r = 0; r < tile_rows; ++r) store(keys + (first + r) * packet_size + lane, totals[r]);
    }
  }
}

/// See `BoxedScreen::bound`. The gap from q to [low, high] is max(q, low) - min(q, high).
inline TwoMasks bound_short_boxes(Index slots, const std::uint32_t* queries, const std::uint32_t* boxes,
                                  const Bounds& limits, Bounds* bounds) {
  TwoMasks wanted_by{};
  const Index stride = slots + 2;
  for (Index lane = 0; lane < packet_size; lane += lanes<Shorts>) {
    Ushorts totals[2] = {};
    for (Index slot = 0; slot < slots; ++slot) {
      const Shorts query = short_queries(queries, slot, lane);
      RELIEVE_UNROLL
      for (Index side = 0; side < 2; ++side) {
        const std::uint32_t* low = boxes + 2 * side * stride + slot;
        totals[side] += as<Ushorts>(max(query, short_lanes(low[0])) - min(query, short_lanes(low[stride])));
      }
    }
    RELIEVE_UNROLL
    for (Index side = 0; side < 2; ++side) {
      const auto least =
          as<Shorts>((totals[side] + as<Ushorts>(short_queries(queries, slots + 1, lane))) >> 1);
      store(&bounds[side].bytes[2 * lane], least);
      wanted_by[side] |= at_most(least, load<Shorts>(&limits.bytes[2 * lane])) << lane;
    }
  }
  return wanted_by;
}

/// A bit for each of 64 points from `columns` on that is within the limit of any of the queries in `wanting`.
/// Here the lanes hold points and the queries take turns, which is quicker when they are few.
inline std::uint64_t find_wanted(const ShortCodes& codes, const Packet& packet, std::uint32_t wanting,
                                 const Bounds& limits, Index first) {
  constexpr Index vectors = 64 / lanes<Shorts>;
  const Index slots = codes.slots;
  const Index step = codes.column_step;
  const std::int16_t* columns = codes.columns + first;
  Shorts closest[vectors];
  RELIEVE_UNROLL
  for (Index v = 0; v < vectors; ++v) closest[v] = Shorts{} + 1;
  // Queries go in twos, which share their loads. An odd one goes twice.
  constexpr Index turn = vectors <= 4 ? 2 : 1;
  while (wanting != 0) {
    const std::uint32_t* queries[turn];
    Ushorts excess[turn][vectors];
    RELIEVE_UNROLL
    for (Index q = 0, lane = 0; q < turn; ++q, wanting &= wanting - 1) {
      lane = wanting != 0 ? __builtin_ctz(wanting) : lane;
      queries[q] = codes.rows + packet.points[lane] * (slots + 2);
      const auto start =
          static_cast<std::uint16_t>(queries[q][slots] - load<std::uint16_t>(&limits.bytes[2 * lane]));
      RELIEVE_UNROLL
      for (Index v = 0; v < vectors; ++v)
        excess[q][v] = load<Ushorts>(columns + slots * step + v * lanes<Shorts>) + start;
    }
    for (Index slot = 0; slot < slots; ++slot) {
      RELIEVE_UNROLL
      for (Index cell = 0; cell < turn * vectors; ++cell) {
        excess[cell / vectors][cell % vectors] -=
            as<Ushorts>(min(short_lanes(queries[cell / vectors][slot]),
                            load<Shorts>(columns + slot * step + cell % vectors * lanes<Shorts>)));
      }
    }
    RELIEVE_UNROLL
    for (Index cell = 0; cell < turn * vectors; ++cell) {
      closest[cell % vectors] =
          min(closest[cell % vectors], as<Shorts>(excess[cell / vectors][cell % vectors]));
    }
  }
  std::uint64_t bits = 0;
  RELIEVE_UNROLL
  for (Index v = 0; v < vectors; ++v)
    bits |= std::uint64_t{at_most(closest[v], Shorts{})} << (v * lanes<Shorts>);
  return bits;
}

/// See `BoxedScreen::measure_wanted`.
inline Index measure_wanted_shorts(const ShortCodes& codes, const Wish& wish, Index first, Index count,
                                   Id* points, std::int16_t* keys) {
  const Index slots = codes.slots;
  Index found = 0;
  std::uint64_t bits =
      find_wanted(codes, *wish.packet, wish.lanes, *wish.limits, first) & ~std::uint64_t{0} >> (64 - count);
  for (; bits != 0; bits &= bits - 1, ++found) {
    points[found] = static_cast<Id>(first + __builtin_ctzll(bits));
    const std::uint32_t* row = codes.rows + points[found] * (slots + 2);
    for (Index lane = 0; lane < packet_size; lane += lanes<Shorts>) {
      Ushorts total =
          as<Ushorts>(short_queries(wish.queries, slots, lane)) + as<Ushorts>(short_lanes(row[slots]));
      for (Index slot = 0; slot < slots; ++slot)
        total -= as<Ushorts>(min(short_queries(wish.queries, slot, lane), short_lanes(row[slot])));
      store(keys + found * packet_size + lane, total);
    }
  }
  return found;
}

// Keeping the smallest keys of a whole packet at once, without a branch that depends on them.

inline constexpr Index packet_vectors = packet_size / lanes<Floats>;

/// A bit for each query whose key is within its limit.
inline std::uint32_t lanes_within(const float* keys, const float* limits) {
  std::uint32_t bits = 0;
  RELIEVE_UNROLL
  for (Index lane = 0; lane < packet_size; lane += lanes<Floats>) {
    bits |= at_most(load<Floats>(keys + lane), load<Floats>(limits + lane)) << lane;
  }
  return bits;
}

/// Drops the entries that are past every query's limit, moves the others to the front, and counts them.
/// `kept` has room for `count` numbers and receives their old places.
inline Index keep_within(float* keys, Index count, const float* limits, Id* kept) {
  Ints bounds[packet_vectors];
  RELIEVE_UNROLL
  for (Index v = 0; v < packet_vectors; ++v) bounds[v] = load<Ints>(limits + v * lanes<Ints>) + 1;
  Index size = 0;
  for (Index entry = 0; entry < count; ++entry) {
    // Floats from 0 up are ordered like their bits, so a key within its limit leaves a sign bit here.
    Ints signs{};
    RELIEVE_UNROLL
    for (Index v = 0; v < packet_vectors; ++v) {
      signs |= load<Ints>(keys + entry * packet_size + v * lanes<Ints>) - bounds[v];
    }
    kept[size] = static_cast<Id>(entry);
    size += any_negative(signs) ? 1 : 0;
  }
  for (Index entry = 0; entry < size; ++entry) {
    RELIEVE_UNROLL
    for (Index lane = 0; lane < packet_size; lane += lanes<Ints>) {
      store(keys + entry * packet_size + lane, load<Ints>(keys + kept[entry] * packet_size + lane));
    }
  }
  return size;
}

/// Merges `count` entries into the leaders, and lowers the limits to match. Writes up to three entries more.
inline void promote(Leaders& leaders, float* keys, Index count) {
  constexpr Index batch = 4;
  const Index depth = leaders.depth;
  for (Index at = count * packet_size; at < round_up(count, batch) * packet_size; at += lanes<Floats>) {
    store(keys + at, splat<Floats>(no_key));
  }
  for (Index first = 0; first < count; first += batch) {
    float* bank = leaders.keys + leaders.next_bank * depth * packet_size;
    leaders.next_bank = leaders.next_bank + 1 < leaders.banks ? leaders.next_bank + 1 : 0;
    for (Index lane = 0; lane < packet_size; lane += tile_width) {
      Ints rising[batch][2];
      RELIEVE_UNROLL
      for (Index cell = 0; cell < 2 * batch; ++cell) {
        rising[cell / 2][cell % 2] =
            load<Ints>(keys + (first + cell / 2) * packet_size + lane + cell % 2 * lanes<Ints>);
      }
      for (Index rank = 0; rank < depth; ++rank) {
        RELIEVE_UNROLL
        for (Index half = 0; half < 2; ++half) {
          float* place = bank + rank * packet_size + lane + half * lanes<Ints>;
          auto holder = load<Ints>(place);
          RELIEVE_UNROLL
          for (Index entry = 0; entry < batch; ++entry) {
            const Ints loser = max(holder, rising[entry][half]);
            holder = min(holder, rising[entry][half]);
            rising[entry][half] = loser;
          }
          store(place, holder);
        }
      }
    }
  }
  for (Index lane = 0; lane < packet_size; lane += lanes<Floats>) {
    Floats last{};
    for (Index bank = 1; bank <= leaders.banks; ++bank) {
      last = max(last, load<Floats>(leaders.keys + (bank * depth - 1) * packet_size + lane));
    }
    store(&leaders.limits[lane], last * leaders.growth + load<Floats>(&leaders.margins[lane]));
  }
}

/// Gives the barred points a key past every limit.
inline void apply_bar(const Bar& bar, Index first, Index count, float* keys) {
  const Ints flip = splat<Ints>(bar.bars_inside ? 0 : -1);
  for (Index lane = 0; lane < packet_size; lane += lanes<Ints>) {
    const auto low = load<Ints>(&bar.low[lane]);
    const auto high = load<Ints>(&bar.high[lane]);
    for (Index entry = 0; entry < count; ++entry) {
      const auto tag = splat<Ints>(bar.tags[first + entry]);
      float* place = keys + entry * packet_size + lane;
      const Ints outside = min(max(tag, low), high) ^ tag;
      const auto key = load<Floats>(place);
      const auto barred = splat<Floats>(barred_key);
      store(place, outside == 0 ? (flip == 0 ? barred : key) : (flip == 0 ? key : barred));
    }
  }
}

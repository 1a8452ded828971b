// The kernels of `SelfJoin`. They handle a key as a 32-bit integer: a float as its bits, which have its
// order.

/// Writes the positions of the set bits in `count` masks, at 32 for each mask, and returns how many there
/// are. Each round drops the empty masks and takes one bit from each of the others, so no branch depends on a
/// single mask. `places` numbers the masks. It overwrites both, and all three arrays need a vector of
/// padding.
inline Index list_set_bits(std::int32_t* masks, std::int32_t* places, Index count, std::int32_t* positions) {
  Index size = 0;
  while (count > 0) {
    store(masks + count, Ints{});
    Index kept = 0;
    for (Index at = 0; at < count; at += lanes<Ints>) {
      const auto mask = load<Uints>(masks + at);
      const std::uint32_t is_set = signs_of(as<Ints>(mask | (0U - mask)));
      const auto place = load<Ints>(places + at);
      put_chosen(positions + size + kept, place * 32 + as<Ints>(count_bits(~mask & (mask - 1U))), is_set);
      put_chosen(places + kept, place, is_set);
      kept = put_chosen(masks + kept, as<Ints>(mask & (mask - 1U)), is_set) - masks;
    }
    size += kept;
    count = kept;
  }
  return size;
}

/// A word is the quickest thing to broadcast, so a 16-bit limit goes in both halves of one.
template <bool IsShort, class Words>
Words limit_words(Words limits) {
  return IsShort ? (limits & 0xffffU) | limits << 16U : limits;
}

/// Among the keys of a packet's first `queries` lanes and `count` points, lists the positions of those that
/// are within the limit of the query, or if `ByPoint`, that of the point. Returns how many there are.
template <class Key, bool ByPoint>
Index find_within(const void* keys, Index queries, Index count, const std::int32_t* limits,
                  std::int32_t* positions) {
  using Of = TopKOf<Key>;
  using Values = typename Of::Values;
  using Whole = std::conditional_t<Of::is_short, std::int16_t, std::int32_t>;
  Whole by_lane[packet_size] = {};
  for (Index lane = 0; lane < queries && !ByPoint; ++lane) by_lane[lane] = static_cast<Whole>(limits[lane]);
  std::int32_t masks[join_chunk + packet_size];
  std::int32_t places[join_chunk + packet_size];
  std::uint32_t by_point[join_chunk];
  // Another thread may be writing the limits that follow these, so no vector reads past them.
  const Index in_vectors = count / lanes<Uints> * lanes<Uints>;
  for (Index at = 0; at < in_vectors && ByPoint; at += lanes<Uints>)
    store(by_point + at, limit_words<Of::is_short>(load<Uints>(limits + at)));
  for (Index at = in_vectors; at < count && ByPoint; ++at)
    by_point[at] = limit_words<Of::is_short>(static_cast<std::uint32_t>(limits[at]));
  RELIEVE_UNROLL_BY(4)
  for (Index at = 0; at < count; ++at) {
    std::uint32_t bits = 0;
    RELIEVE_UNROLL
    for (Index lane = 0; lane < packet_size; lane += Of::width) {
      const Values limit = ByPoint ? as<Values>(splat<Uints>(by_point[at])) : load<Values>(by_lane + lane);
      bits |= at_most(load<Values>(Of::typed(keys) + at * packet_size + lane), limit) << lane;
    }
    masks[at] = as<std::int32_t>(bits);
  }
  const auto used = as<std::int32_t>(~0U >> (packet_size - queries));
  for (Index at = 0; at < count + lanes<Ints>; at += lanes<Ints>) {
    store(places + at, counting_from<Ints>(static_cast<int>(at)));
  }
  for (Index at = 0; at < count && queries < packet_size; ++at) masks[at] &= used;
  return list_set_bits(masks, places, count, positions);
}

/// For the vector of items from number `at` on, a bit at each key that is at most the limit, among `count`
/// items.
inline std::uint32_t keys_up_to(std::int32_t limit, Ints items, Index at, Index count) {
  return signs_of((items <= limit) & counting_from<Ints>(static_cast<int>(2 * (at - count)))) & 0x5555U;
}

/// Drops the items whose keys are past the limit, and returns how many are left. Works in whole vectors.
inline Index keep_up_to(std::int32_t limit, KeyedPoint* items, Index count) {
  auto* const first = static_cast<std::int32_t*>(static_cast<void*>(items));
  std::int32_t* end = first;
  for (Index at = 0; at < count; at += lanes<Ints> / 2) {
    const auto block = load<Ints>(items + at);
    end = put_chosen(end, block, 3 * keys_up_to(limit, block, at, count));
  }
  return (end - first) / 2;
}

/// Writes one field, 0 for the key or 1 for the point, of the items whose keys are at most the limit, and
/// returns how many there are. Reads and writes whole vectors.
inline Index list_up_to(std::int32_t limit, const KeyedPoint* items, Index count, int field,
                        std::int32_t* out) {
  std::int32_t* end = out;
  for (Index at = 0; at < count; at += lanes<Ints> / 2) {
    const auto block = load<Ints>(items + at);
    end = put_chosen(end, block, keys_up_to(limit, block, at, count) << field);
  }
  return end - out;
}

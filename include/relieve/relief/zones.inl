// Sorting points into each query's zones.

/// Finds the zones of `count` points, 64 at most, and returns whether any is within `radii.doubt` of a
/// radius.
inline bool find_zones(const double* distances, const double* targets, Index count, const Radii& radii,
                       Zones& zones) {
  auto clearance = splat<Doubles>(infinity);
  for (Index lane = 0; lane < packet_size; lane += lanes<Doubles>) {
    const auto near_radius = load<Doubles>(&radii.near[lane]);
    const auto far_radius = load<Doubles>(&radii.far[lane]);
    const auto target = load<Doubles>(&radii.targets[lane]);
    const auto hit_gap = splat<Doubles>(radii.hit_gap);
    Longs near{};
    Longs far{};
    Longs hit{};
    auto closest = splat<Doubles>(infinity);
    for (Index at = 0; at < count; ++at) {
      const auto bit = splat<Longs>(static_cast<std::int64_t>(std::uint64_t{1} << at));
      const auto distance = load<Doubles>(distances + at * packet_size + lane);
      near = distance <= near_radius ? near | bit : near;
      far = far_radius <= distance ? far | bit : far;
      hit = abs(target - targets[at]) <= hit_gap ? hit | bit : hit;
      closest = min(min(abs(distance - near_radius), abs(distance - far_radius)), closest);
    }
    store(&zones[near_miss][lane], near & ~hit);
    store(&zones[near_hit][lane], near & hit);
    store(&zones[far_miss][lane], far & ~hit);
    store(&zones[far_hit][lane], far & hit);
    clearance = min(closest, clearance);
  }
  return at_most(clearance, splat<Doubles>(radii.doubt)) != 0;
}

inline Index count_members(const Zones* zones, Index words, int zone, int lane) {
  Index count = 0;
  for (Index word = 0; word < words; ++word) count += __builtin_popcountll(zones[word][zone][lane]);
  return count;
}

/// Writes the rows of the points whose bits are set, and returns the end.
inline Id* list_members(std::uint64_t bits, const Point* points, Id* rows) {
  for (; bits != 0; bits &= bits - 1) *rows++ = points[__builtin_ctzll(bits)].row;
  return rows;
}

// Sorting points into each query's near and far hits and misses.

/// Writes which queries find each of `count` points near, far and a hit, and counts the rows in each zone.
inline void find_zones(const double* distances, const double* targets, const Point* points, Index count,
                       Radii& radii, Zones* zones) {
  std::fill_n(zones, count, Zones{});
  for (Index lane = 0; lane < packet_size; lane += lanes<Doubles>) {
    const auto near = load<Doubles>(&radii.near[lane]);
    const auto far = load<Doubles>(&radii.far[lane]);
    const auto target = load<Doubles>(&radii.targets[lane]);
    const auto hit_gap = splat<Doubles>(radii.hit_gap);
    Doubles rows[4] = {};
    for (Index at = 0; at < count; ++at) {
      const auto distance = load<Doubles>(distances + at * packet_size + lane);
      const Doubles gap = abs(target - targets[at]);
      zones[at].near |= at_most(distance, near) << lane;
      zones[at].far |= at_most(far, distance) << lane;
      zones[at].hit |= at_most(gap, hit_gap) << lane;
      const auto copies = splat<Doubles>(static_cast<double>(points[at].count));
      const Doubles hits = gap <= hit_gap ? copies : Doubles{};
      rows[0] = distance <= near ? rows[0] + (copies - hits) : rows[0];
      rows[1] = distance <= near ? rows[1] + hits : rows[1];
      rows[2] = far <= distance ? rows[2] + (copies - hits) : rows[2];
      rows[3] = far <= distance ? rows[3] + hits : rows[3];
    }
    RELIEVE_UNROLL
    for (int zone = 0; zone < 4; ++zone)
      store(&radii.rows[zone][lane], load<Doubles>(&radii.rows[zone][lane]) + rows[zone]);
  }
}

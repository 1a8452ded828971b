// Exact distances from a packet of queries to a few rows, and their moments.

template <Metric M>
void measure_exactly(const Ruler& ruler, const double* queries, const double* const* rows, double* out) {
  constexpr Index width = lanes<Doubles>;
  for (Index first = 0; first < tile_rows; first += tile_height) {
    for (Index lane = 0; lane < packet_size; lane += 2 * width) {
      Doubles totals[tile_height][2] = {};
      Index slot = 0;
      for (; slot < ruler.plain_slots; ++slot) {
        RELIEVE_UNROLL
        for (Index cell = 0; cell < 2 * tile_height; ++cell) {
          const Doubles gaps = load<Doubles>(queries + slot * packet_size + lane + cell % 2 * width) -
                               rows[first + cell / 2][slot];
          totals[cell / 2][cell % 2] =
              add_scaled_term<M>(totals[cell / 2][cell % 2], abs(gaps), splat<Doubles>(ruler.reach[slot]));
        }
      }
      for (; slot < ruler.slots; ++slot) {
        RELIEVE_UNROLL
        for (Index cell = 0; cell < 2 * tile_height; ++cell) {
          const Doubles gaps =
              any_gaps(load<Doubles>(queries + slot * packet_size + lane + cell % 2 * width),
                       splat<Doubles>(rows[first + cell / 2][slot]), splat<Doubles>(ruler.bottom[slot]),
                       splat<Doubles>(ruler.top[slot]), splat<Doubles>(ruler.cap[slot]),
                       splat<Doubles>(ruler.missing_cap[slot]));
          totals[cell / 2][cell % 2] =
              add_scaled_term<M>(totals[cell / 2][cell % 2], gaps, splat<Doubles>(ruler.reach[slot]));
        }
      }
      RELIEVE_UNROLL
      for (Index cell = 0; cell < 2 * tile_height; ++cell) {
        store(out + (first + cell / 2) * packet_size + lane + cell % 2 * width, totals[cell / 2][cell % 2]);
      }
    }
  }
}

/// Adds the known distances to `count` points, each as often as the point has rows.
inline void add_moments(const double* distances, const Point* points, Index count, Moments& moments) {
  for (Index lane = 0; lane < packet_size; lane += lanes<Doubles>) {
    const auto origin = load<Doubles>(&moments.origins[lane]);
    Doubles rows{};
    Doubles sum{};
    Doubles squares{};
    for (Index at = 0; at < count; ++at) {
      const Doubles gap = load<Doubles>(distances + at * packet_size + lane) - origin;
      const Longs known = is_known(gap);
      const auto copies = splat<Doubles>(static_cast<double>(points[at].count));
      const auto counted = as<Doubles>(as<Longs>(gap) & known);
      rows += as<Doubles>(as<Longs>(copies) & known);
      sum = multiply_add(counted, copies, sum);
      squares = multiply_add(counted * copies, counted, squares);
    }
    store(&moments.rows[lane], load<Doubles>(&moments.rows[lane]) + rows);
    store(&moments.sums[lane], load<Doubles>(&moments.sums[lane]) + sum);
    store(&moments.squares[lane], load<Doubles>(&moments.squares[lane]) + squares);
  }
}

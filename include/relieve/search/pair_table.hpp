// A number for every pair of points, each pair measured once. Where rows are few and long, that halves the
// measuring for little memory.
#pragma once

#include <algorithm>
#include <vector>

#include "relieve/search/screen.hpp"

namespace relieve::detail {

template <class Key>
class PairTable {
 public:
  /// Whether it takes at most 32 MB, or else a byte a cell.
  static bool fits(Index points, Index cols) {
    const Index bytes_a_row = points * Index{sizeof(Key)} / 2;
    return bytes_a_row <= std::max((Index{32} << 20U) / points, cols);
  }

  /// `measure(packet, queries, first, count, keys)` is as for a `Screen`, but first aims `queries` at the
  /// packet. Its keys are the same either way round.
  template <class Measure>
  PairTable(Index points, Workers& workers, const Measure& measure) : starts_{0} {
    for (Index first = 0; first < points; first += packet_size) {
      starts_.push_back(starts_.back() + (points - first + tile_rows) * packet_size);
    }
    keys_ = Buffer<Key>(starts_.back());
    auto queries = one_each<Buffer<std::uint32_t>>(workers);
    const auto fill = [&](Index first, Index last, int worker) {
      const Packet packet = make_packet(last - first, [&](Index lane) { return first + lane; });
      measure(packet, queries[worker], first, points - first, &keys_[starts_[first / packet_size]]);
    };
    workers.run_ranges(points, packet_size, fill, 0.2);
  }

  /// Writes a key for each of a packet's points and each of `count` points from `first` on.
  template <class Number>
  void read(const Number* packet, Index first, Index count, Key* keys) const {
    for (Index point = first, run = 0; point < first + count; point += run, keys += run * packet_size) {
      run = std::min(round_up(point + 1, packet_size), first + count) - point;
      for (Index lane = 0; lane < packet_size; ++lane) {
        const Index query = packet[lane];
        const bool is_mirrored = point / packet_size < query / packet_size;
        const Key* source = is_mirrored ? key(point, query) : key(query, point);
        const Index step = is_mirrored ? 1 : packet_size;
#pragma GCC unroll 4
        for (Index at = 0; at < run; ++at) keys[at * packet_size + lane] = source[at * step];
      }
    }
  }

 private:
  /// Each packet of consecutive points holds its keys for the points from its own first on.
  [[nodiscard]] const Key* key(Index query, Index point) const {
    const Index packet = query / packet_size;
    return &keys_[starts_[packet] + (point - packet * packet_size) * packet_size + query % packet_size];
  }

  std::vector<Index> starts_;
  Buffer<Key> keys_;
};

/// A screen that looks up the keys of another, which are floats.
class KeyTable final : public Screen {
 public:
  KeyTable(const Screen& source, Index points, Workers& workers)
      : Screen(source.growth(), source.margins()),
        keys_(
            points, workers,
            [&](const Packet& packet, Buffer<std::uint32_t>& queries, Index first, Index count, float* keys) {
              source.aim(packet, queries);
              source.measure(queries.data(), first, count, keys);
            }) {}

  void aim(const Packet& packet, Buffer<std::uint32_t>& queries) const override {
    std::copy(packet.points.begin(), packet.points.end(), queries.reserve(packet_size));
  }

  void measure(const std::uint32_t* queries, Index first, Index count, void* keys) const override {
    keys_.read(queries, first, count, static_cast<float*>(keys));
  }

 private:
  PairTable<float> keys_;
};

}  // namespace relieve::detail

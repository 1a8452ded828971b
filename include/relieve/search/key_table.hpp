// Another screen's keys for all pairs of points, each pair measured once. Where rows are few and long, that
// halves the search for little memory.
#pragma once

#include <algorithm>
#include <cstring>
#include <vector>

#include "relieve/search/screen.hpp"

namespace relieve::detail {

class KeyTable final : public Screen {
 public:
  /// The table takes two bytes a pair: 32 MB at most, or else a byte a cell.
  static bool fits(Index points, Index cols) { return points <= 4096 || 2 * points <= cols; }

  /// The source's keys are floats, and the same either way round.
  KeyTable(const Screen& source, Index points, Workers& workers) : Screen(source.growth(), source.margins()) {
    starts_.push_back(0);
    for (Index first = 0; first < points; first += packet_size) {
      starts_.push_back(starts_.back() + (points - first + tile_rows) * packet_size);
    }
    keys_ = Buffer<float>(starts_.back());
    auto queries = one_each<Buffer<std::uint32_t>>(workers);
    const auto fill = [&](Index first, Index last, int worker) {
      source.aim(make_packet(last - first, [&](Index lane) { return first + lane; }), queries[worker]);
      source.measure(queries[worker].data(), first, points - first, &keys_[starts_[first / packet_size]]);
    };
    workers.run_ranges(points, packet_size, fill, 0.3);
  }

  void aim(const Packet& packet, Buffer<std::uint32_t>& queries) const override {
    std::memcpy(queries.reserve(packet_size), packet.points.data(), sizeof packet.points);
  }

  void measure(const std::uint32_t* queries, Index first, Index count, void* out) const override {
    auto* keys = static_cast<float*>(out);
    for (Index point = first, run = 0; point < first + count; point += run, keys += run * packet_size) {
      run = std::min(round_up(point + 1, packet_size), first + count) - point;
      for (Index lane = 0; lane < packet_size; ++lane) {
        const Index query = queries[lane];
        const bool is_mirrored = point / packet_size < query / packet_size;
        const float* source = is_mirrored ? key(point, query) : key(query, point);
        const Index step = is_mirrored ? 1 : packet_size;
        for (Index at = 0; at < run; ++at) keys[at * packet_size + lane] = source[at * step];
      }
    }
  }

 private:
  /// Each packet of consecutive points holds its keys for the points from its own first on.
  [[nodiscard]] const float* key(Index query, Index point) const {
    const Index packet = query / packet_size;
    return &keys_[starts_[packet] + (point - packet * packet_size) * packet_size + query % packet_size];
  }

  std::vector<Index> starts_;
  Buffer<float> keys_;
};

}  // namespace relieve::detail

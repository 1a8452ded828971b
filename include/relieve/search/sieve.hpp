// Narrows a stream of screened points down to each query's candidates.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "relieve/search/coded_rows.hpp"
#include "relieve/search/ties.hpp"

namespace relieve::detail {

inline constexpr float no_key = 1e30F;
inline constexpr float barred_key = std::numeric_limits<float>::infinity();

/// Keeps some points from each query of a packet: those whose tag is inside, or outside, [low, high].
struct Bar {
  const int* tags;  ///< one a point
  bool bars_inside;
  std::array<int, packet_size> low;
  std::array<int, packet_size> high;

  [[nodiscard]] bool bars(int lane, Id point) const {
    return (low[lane] <= tags[point] && tags[point] <= high[lane]) == bars_inside;
  }
};

/// The smallest keys so far, in sorted banks that together hold at least k. One deep bank would give the
/// tightest limit, but a key costs a step for each place in its bank.
struct Leaders {
  alignas(cache_line) std::array<float, packet_size> limits;
  alignas(cache_line) std::array<float, packet_size> margins;
  float growth;
  float* keys;
  Index depth;
  Index banks;
  Index next_bank;
};

}  // namespace relieve::detail

#define RELIEVE_KERNELS "relieve/search/sieve.inl"
#include "relieve/simd/each_set.inl"

namespace relieve::detail {

using NeighborLists = std::array<std::vector<Neighbor>, packet_size>;

/// One thread's sieve. It logs the keys of every point that was within some query's limit when it came.
class Sieve {
 public:
  Sieve(const Screen& screen, const Points& points, Index neighbors, InstructionSet set)
      : screen_(&screen),
        points_(&points),
        within_(RELIEVE_KERNEL(set, lanes_within)),
        keep_within_(RELIEVE_KERNEL(set, keep_within)),
        promote_(RELIEVE_KERNEL(set, promote)),
        apply_bar_(RELIEVE_KERNEL(set, apply_bar)) {
    leaders_.banks = ceil_div(neighbors, 24);
    leaders_.depth = ceil_div(neighbors, leaders_.banks);
    leaders_.keys = leader_keys_.reserve(leaders_.banks * leaders_.depth * packet_size);
    leaders_.growth = screen.growth();
  }

  void aim(const Packet& packet) {
    packet_ = packet;
    screen_->aim(packet, queries_);
    for (Index lane = 0; lane < packet_size; ++lane)
      leaders_.margins[lane] = screen_->margin(packet.points[lane]);
  }

  /// Forgets all points offered so far.
  void restart(const std::vector<Bar>& bars) {
    bars_ = &bars;
    size_ = 0;
    tidy_size_ = 0;
    std::fill_n(leader_keys_.data(), leader_keys_.size(), no_key);
    leaders_.limits.fill(no_key);
  }

  void offer(Index first, Index last) {
    for (; first < last; first += chunk) offer_chunk(first, std::min(chunk, last - first));
  }

  [[nodiscard]] const std::uint32_t* queries() const { return queries_.data(); }

  /// Whether points with at least these keys could matter to any query.
  [[nodiscard]] bool could_use(const float* bounds) const {
    return within_(bounds, leaders_.limits.data()) != 0;
  }

  /// Appends each query's candidates, with their keys for distances.
  void collect(NeighborLists& lists) const {
    const std::uint32_t used = ~0U >> (packet_size - packet_.count);
    for (Index entry = 0; entry < size_; ++entry) {
      const float* keys = &keys_[entry * packet_size];
      const Id point = logged_[entry];
      for (std::uint32_t bits = within_(keys, leaders_.limits.data()) & used; bits != 0; bits &= bits - 1) {
        const int lane = __builtin_ctz(bits);
        Neighbor& candidate = lists[lane].emplace_back();
        candidate.distance = keys[lane];
        candidate.point = point;
        candidate.copies = (*points_)[point].count - (point == packet_.points[lane] ? 1 : 0);
      }
    }
  }

  /// Drops the logged points that the limits have since passed.
  void tidy() {
    size_ = tidy_size_ = keep_within_(keys_.data(), size_, leaders_.limits.data(), kept_.data());
    for (Index entry = 0; entry < size_; ++entry) logged_[entry] = logged_[kept_[entry]];
  }

 private:
  static constexpr Index chunk = 64;

  void offer_chunk(Index first, Index count) {
    make_room();
    float* keys = &keys_[size_ * packet_size];
    screen_->measure(queries_.data(), first, count, keys);
    for (const Bar& bar : *bars_) apply_bar_(bar, first, count, keys);
    bar_self(first, count, keys);
    const Index kept = keep_within_(keys, count, leaders_.limits.data(), kept_.data());
    if (kept == 0) return;
    for (Index entry = 0; entry < kept; ++entry) logged_[size_++] = static_cast<Id>(first) + kept_[entry];
    promote_(leaders_, keys, kept);
  }

  /// A query meets its own point only if that has other rows.
  void bar_self(Index first, Index count, float* keys) const {
    if (packet_.points.back() < first || packet_.points.front() >= first + count) return;
    for (Index lane = 0; lane < packet_size; ++lane) {
      const Id own = packet_.points[lane];
      if (own < first || own >= first + count || (*points_)[own].count > 1) continue;
      keys[(own - first) * packet_size + lane] = barred_key;
    }
  }

  void make_room() {
    if (size_ > 2 * tidy_size_ + 256) tidy();
    const Index needed = size_ + chunk + tile_rows;
    if (needed <= size_of(logged_)) return;
    const Index capacity = std::max<Index>(2 * needed, 384);
    Buffer<float> larger(capacity * packet_size);
    std::copy_n(keys_.data(), size_ * packet_size, larger.data());
    keys_ = std::move(larger);
    logged_.resize(capacity);
    kept_.resize(capacity);
  }

  Leaders leaders_{};
  const Screen* screen_;
  const Points* points_;
  const std::vector<Bar>* bars_ = nullptr;
  Packet packet_{};
  Buffer<std::uint32_t> queries_;
  Buffer<float> leader_keys_;
  Buffer<float> keys_;
  std::vector<Id> logged_;
  std::vector<Id> kept_;
  Index size_ = 0;
  Index tidy_size_ = 0;
  decltype(&portable::lanes_within) within_;
  decltype(&portable::keep_within) keep_within_;
  decltype(&portable::promote) promote_;
  decltype(&portable::apply_bar) apply_bar_;
};

}  // namespace relieve::detail

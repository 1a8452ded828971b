// Narrows a stream of screened points down to each query's candidates.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "relieve/search/coded_rows.hpp"
#include "relieve/search/ties.hpp"

namespace relieve::detail {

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
  Bounds limits;
  Bounds margins;
  float growth;
  void* keys;
  Index depth;
  Index banks;
  Index next_bank;
};

/// Without a library call, which is what the built-in is where the instruction cannot be assumed.
inline int count_lanes(std::uint32_t bits) {
  return static_cast<int>(portable::count_bits(portable::Uints{bits})[0]);
}

/// A key that is within its query's limit.
struct Catch {
  float key;
  std::int16_t lane;
  std::int16_t entry;
};

/// The functions of `SieveOf`, for one type of key.
struct SieveKernels {
  void (*restart)(Leaders&);
  void (*set_margin)(Leaders&, Index lane, float margin);
  std::uint32_t (*within)(const void* keys, const void* limits);
  int (*nearer_of)(const Bounds*);
  Index (*keep_within)(void* entries, Index count, const Leaders&, Id* kept);
  void (*promote)(Leaders&, void* entries, Index count);
  void (*bar_one)(void* keys, Index at);
  void (*apply_bar)(const Bar&, Index first, Index count, void* keys);
  Catch* (*list_within)(const void* keys, Index count, std::uint32_t used, const Leaders&, Catch* found);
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
        entry_bytes_(packet_size * (screen.has_short_keys() ? 2 : 4)),
        kernels_(screen.has_short_keys() ? RELIEVE_KERNEL(set, sieve_kernels<std::int16_t>)()
                                         : RELIEVE_KERNEL(set, sieve_kernels<float>)()) {
    leaders_.banks = ceil_div(neighbors, 24);
    leaders_.depth = ceil_div(neighbors, leaders_.banks);
    leaders_.keys = leader_keys_.reserve(leaders_.banks * leaders_.depth * entry_bytes_);
    leaders_.growth = screen.growth();
  }

  void aim(const Packet& packet) {
    packet_ = packet;
    screen_->aim(packet, queries_);
  }

  /// Forgets all points offered so far. A hopeful search uses the screen's likely margins, not its sure ones.
  void restart(const std::vector<Bar>& bars, bool is_hopeful) {
    bars_ = &bars;
    size_ = 0;
    tidy_size_ = 0;
    leaders_.next_bank = 0;
    kernels_.restart(leaders_);
    for (Index lane = 0; lane < packet_size; ++lane) {
      const Id query = packet_.points[lane];
      kernels_.set_margin(leaders_, lane,
                          is_hopeful ? screen_->likely_margin(query) : screen_->margin(query));
    }
  }

  void offer(Index first, Index last) {
    for (; first < last; first += chunk) offer_chunk(first, std::min(chunk, last - first));
  }

  /// `offer` for a leaf that only the queries in `lanes` can use.
  void offer_leaf(const BoxedScreen& screen, std::uint32_t lanes, Index first, Index last) {
    if (count_lanes(lanes) > screen.few_queries() || !bars_->empty() || may_hold_queries(first, last)) {
      return offer(first, last);
    }
    for (; first < last; first += BoxedScreen::most_wanted) {
      std::byte* keys = make_room();
      const Index found =
          screen.measure_wanted({&packet_, queries_.data(), lanes, &leaders_.limits}, first,
                                std::min(BoxedScreen::most_wanted, last - first), &logged_[size_], keys);
      size_ += found;
      if (found > 0) kernels_.promote(leaders_, keys, found);
    }
  }

  [[nodiscard]] const std::uint32_t* queries() const { return queries_.data(); }
  [[nodiscard]] const Bounds& limits() const { return leaders_.limits; }

  /// A bit for each query that points with at least these keys could matter to.
  [[nodiscard]] std::uint32_t wanted_by(const Bounds& bounds) const {
    return kernels_.within(&bounds, &leaders_.limits);
  }
  /// Which of two boxes is nearer to more queries.
  [[nodiscard]] int nearer_of(const Bounds* siblings) const { return kernels_.nearer_of(siblings); }

  /// The query's candidates are all the points whose keys are at most this.
  [[nodiscard]] double limit(int lane) const { return key_at(&leaders_.limits, lane); }
  /// The query's k-th smallest key, if that is known.
  [[nodiscard]] std::optional<double> last_key(int lane) const {
    if (leaders_.banks > 1) return {};
    return key_at(leaders_.keys, (leaders_.depth - 1) * packet_size + lane);
  }

  /// Appends each query's candidates, with their keys for distances.
  void collect(NeighborLists& lists) {
    tidy();
    const std::uint32_t used = ~0U >> (packet_size - packet_.count);
    Catch* found = catches_.reserve(chunk * packet_size + 1);
    for (Index first = 0; first < size_; first += chunk) {
      const Catch* end =
          kernels_.list_within(entry(first), std::min(chunk, size_ - first), used, leaders_, found);
      for (const Catch* at = found; at != end; ++at) {
        const Id point = logged_[first + at->entry];
        Neighbor& candidate = lists[at->lane].emplace_back();
        candidate.distance = at->key;
        candidate.point = point;
        candidate.copies = (*points_)[point].count - (point == packet_.points[at->lane] ? 1 : 0);
      }
    }
  }

 private:
  static constexpr Index chunk = 96;

  std::byte* entry(Index number) { return &keys_[number * entry_bytes_]; }

  [[nodiscard]] double key_at(const void* keys, Index at) const {
    if (screen_->has_short_keys())
      return portable::load<std::int16_t>(static_cast<const std::int16_t*>(keys) + at);
    return portable::load<float>(static_cast<const float*>(keys) + at);
  }

  /// Drops the logged points that the limits have since passed.
  void tidy() {
    size_ = tidy_size_ = kernels_.keep_within(keys_.data(), size_, leaders_, kept_.data());
    for (Index at = 0; at < size_; ++at) logged_[at] = logged_[kept_[at]];
  }

  /// Returns where the next chunk's keys go.
  std::byte* make_room() {
    if (size_ > 2 * tidy_size_ + 256) tidy();
    if (size_ + chunk + tile_rows > size_of(logged_)) grow();
    return entry(size_);
  }

  [[nodiscard]] bool may_hold_queries(Index first, Index last) const {
    return packet_.points.back() >= first && packet_.points.front() < last;
  }

  void offer_chunk(Index first, Index count) {
    std::byte* keys = make_room();
    screen_->measure(queries_.data(), first, count, keys);
    for (const Bar& bar : *bars_) kernels_.apply_bar(bar, first, count, keys);
    bar_self(first, count, keys);
    const Index kept = kernels_.keep_within(keys, count, leaders_, kept_.data());
    if (kept == 0) return;
    for (Index at = 0; at < kept; ++at) logged_[size_++] = static_cast<Id>(first) + kept_[at];
    kernels_.promote(leaders_, keys, kept);
  }

  /// A query meets its own point only if that has other rows.
  void bar_self(Index first, Index count, void* keys) const {
    if (!may_hold_queries(first, first + count)) return;
    for (Index lane = 0; lane < packet_size; ++lane) {
      const Id own = packet_.points[lane];
      if (own < first || own >= first + count || (*points_)[own].count > 1) continue;
      kernels_.bar_one(keys, (own - first) * packet_size + lane);
    }
  }

  void grow() {
    const Index capacity = 2 * (size_ + 2 * chunk);
    Buffer<std::byte> larger(capacity * entry_bytes_);
    std::copy_n(keys_.data(), size_ * entry_bytes_, larger.data());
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
  Buffer<std::byte> leader_keys_;
  Buffer<std::byte> keys_;
  Buffer<Catch> catches_;
  std::vector<Id> logged_;
  std::vector<Id> kept_;
  Index size_ = 0;
  Index tidy_size_ = 0;
  Index entry_bytes_;
  SieveKernels kernels_;
};

}  // namespace relieve::detail

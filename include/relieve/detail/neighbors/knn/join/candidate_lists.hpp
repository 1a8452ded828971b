// For every point and stratum, a short list of the points that may be its nearest there, which can be filled
// in any order.
//
// Invariant: a list holds every point offered to it whose key is within the list's limit. When it is full,
// the limit falls to what the k-th smallest key allows, as in top_k.hpp. If that frees too little room, as
// where many points tie, the list is abandoned: its limit becomes -1.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "relieve/detail/neighbors/filters/rerank_codes.hpp"
#include "relieve/detail/neighbors/knn/top_k.hpp"

namespace relieve::detail {

/// The self-join measures a packet against this many points at a time.
inline constexpr Index join_chunk = 256;

/// The key is kept as a 32-bit integer: a float as its bits, which have its order.
struct KeyedPoint {
  std::int32_t key;
  PointId point;
};

}  // namespace relieve::detail

#define RELIEVE_KERNELS "relieve/detail/neighbors/knn/join/self_join.inl"
#include "relieve/detail/simd/each_set.inl"

namespace relieve::detail {

/// One query's candidates, in memory that the reader provides.
struct KeyedCandidates {
  PointId* points;
  std::int32_t* keys;
  Index count = 0;
  double kth_key = infinity;  ///< infinite if there are fewer than k
  double limit = infinity;    ///< they are all the points whose keys are at most this
};

class CandidateLists {
 public:
  static constexpr std::int32_t no_limit = INT32_MAX;

  /// The room in a list, for a filter that passes so many candidates for each
  /// neighbor.
  static Index room_for(Index neighbors, double candidates_per_neighbor) {
    const double room = static_cast<double>(neighbors) * (2 * std::min(candidates_per_neighbor, 8.0) + 0.5);
    return round_up(static_cast<Index>(room) + 8, line) | line;
  }

  static double bytes_for(Index lists, Index room) {
    return static_cast<double>(lists * room) * sizeof(KeyedPoint);
  }

  /// `margins` has each point's: the filter's, or a smaller one that the reader will verify.
  CandidateLists(const DistanceFilter& filter, std::vector<float> margins, int strata, Index neighbors,
                 Index room, InstructionSet set)
      : margins_(std::move(margins)),
        points_(size_of(margins_)),
        neighbors_(neighbors),
        room_(room),
        growth_(filter.growth()),
        are_short_(filter.has_short_keys()),
        limits_(strata * points_, as_key(infinity)),
        sizes_(strata * points_),
        items_(strata * points_ * room),
        nth_(RELIEVE_KERNEL(set, nth_by_ranks)),
        keep_up_to_(RELIEVE_KERNEL(set, keep_up_to)),
        list_up_to_(RELIEVE_KERNEL(set, list_up_to)) {}

  [[nodiscard]] Index room() const { return room_; }
  [[nodiscard]] float margin(PointId point) const { return margins_[point]; }
  /// The lists for one stratum are consecutive, in the order of their owners.
  [[nodiscard]] Index list_of(PointId owner, int stratum) const { return stratum * points_ + owner; }
  /// One for each list.
  [[nodiscard]] const std::int32_t* limits() const { return limits_.data(); }
  void set_limit(Index list, double limit) { limits_[list] = as_key(limit); }

  /// Hints that the list will soon be offered to.
  void prefetch_end(Index list) const { prefetch_line(&items_[room_ * list + sizes_[list]]); }
  /// Hints that the list will soon be read.
  void prefetch(Index list) const {
    for (Index at = 0; at < room_; at += line) prefetch_line(&items_[room_ * list + at]);
  }

  /// Threads may offer to different lists at the same time, each with its own `scratch`.
  void offer(Index list, KeyedPoint item, Buffer<std::int32_t>& scratch) {
    items_[room_ * list + sizes_[list]] = item;
    if (++sizes_[list] == room_) make_room(list, scratch);
  }

  /// Fills `found`, which needs `room()` items for each stratum and a vector more, with the query's
  /// candidates in these strata taken together. Returns false if the lists may lack one.
  bool read(PointId query, const std::vector<int>& strata, KeyedCandidates& found) const {
    const Index listed = list_field(0, no_limit, query, strata, found.keys);
    if (listed >= neighbors_) {
      found.kth_key = value_of(nth_(found.keys, listed, static_cast<std::int32_t>(neighbors_)));
      found.limit = value_of(limit_after(found.kth_key, query));
    }
    const std::int32_t limit = as_key(found.limit);
    list_field(0, limit, query, strata, found.keys);
    found.count = list_field(1, limit, query, strata, found.points);
    return std::all_of(strata.begin(), strata.end(),
                       [&](int stratum) { return limit <= limits_[list_of(query, stratum)]; });
  }

  [[nodiscard]] double value_of(std::int32_t key) const {
    return are_short_ ? static_cast<float>(key) : portable::as<float>(key);
  }

 private:
  /// The items in a cache line, and in the widest vector.
  static constexpr Index line = cache_line / sizeof(KeyedPoint);

  /// A value above every real key stands for infinity.
  [[nodiscard]] std::int32_t as_key(double value) const {
    if (are_short_) return static_cast<std::int32_t>(std::min<double>(value, short_key_limit));
    return portable::as<std::int32_t>(static_cast<float>(std::min(value, 1e30)));
  }

  /// Lists a field, as `list_up_to` does, from the query's lists for these strata.
  Index list_field(int field, std::int32_t limit, PointId query, const std::vector<int>& strata,
                   std::int32_t* out) const {
    Index count = 0;
    for (const int stratum : strata) {
      const Index list = list_of(query, stratum);
      count += list_up_to_(limit, &items_[room_ * list], sizes_[list], field, out + count);
    }
    return count;
  }

  [[nodiscard]] std::int32_t limit_after(double kth_key, PointId owner) const {
    return as_key(kth_key * (are_short_ ? 1 : growth_) + margins_[owner]);
  }

  RELIEVE_NOINLINE void make_room(Index list, Buffer<std::int32_t>& scratch) {
    std::int32_t* const keys = scratch.reserve(room_ + packet_size);
    list_up_to_(no_limit, &items_[room_ * list], room_, 0, keys);
    const double kth_key = value_of(nth_(keys, room_, static_cast<std::int32_t>(neighbors_)));
    limits_[list] = std::min(limits_[list], limit_after(kth_key, static_cast<PointId>(list % points_)));
    const Index kept = keep_up_to_(limits_[list], &items_[room_ * list], room_);
    const bool is_abandoned = kept + 2 > room_;
    sizes_[list] = is_abandoned ? 0 : static_cast<Index32>(kept);
    if (is_abandoned) limits_[list] = -1;
  }

  std::vector<float> margins_;
  Index points_;
  Index neighbors_;
  Index room_;
  double growth_;
  bool are_short_;
  std::vector<std::int32_t> limits_;
  std::vector<Index32> sizes_;
  Buffer<KeyedPoint> items_;
  decltype(&portable::nth_by_ranks) nth_;
  decltype(&portable::keep_up_to) keep_up_to_;
  decltype(&portable::list_up_to) list_up_to_;
};

}  // namespace relieve::detail

// Narrows a stream of screened points down to each query's candidates.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <vector>

#include "relieve/search/boxed_screen.hpp"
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
  Index places;
  Index depth;
  Index banks;
  Index next_bank;
};

/// A point that a query wants is a candidate, whose place is either in doubt or sure.
enum class Verdict { wanted, doubtful, sure };

/// For each of a log's entries that matter, its number, and for each verdict a bit a query.
struct Verdicts {
  Id* entries;
  std::uint32_t* wanted;
  std::uint32_t* doubtful;
  std::uint32_t* sure;

  [[nodiscard]] const std::uint32_t* masks(Verdict kind) const {
    if (kind == Verdict::wanted) return wanted;
    return kind == Verdict::doubtful ? doubtful : sure;
  }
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
  Index (*judge)(const void* keys, Index count, const Leaders&, const Verdicts&);
  Index (*list_for_lane)(const Id* items, const std::uint32_t* masks, Index count, int lane, Id* out);
};

}  // namespace relieve::detail

#define RELIEVE_KERNELS "relieve/search/sieve.inl"
#include "relieve/simd/each_set.inl"

namespace relieve::detail {

/// One thread's sieve. It logs the keys of every point that was within some query's limit when it came.
class Sieve {
 public:
  Sieve(const Screen& screen, const Points& points, Index neighbors, InstructionSet set)
      : screen_(&screen),
        points_(&points),
        entry_bytes_(packet_size * (screen.has_short_keys() ? 2 : 4)),
        kernels_(screen.has_short_keys() ? RELIEVE_KERNEL(set, sieve_kernels<std::int16_t>)()
                                         : RELIEVE_KERNEL(set, sieve_kernels<float>)()) {
    leaders_.places = neighbors;
    leaders_.banks = ceil_div(neighbors, 24);
    leaders_.depth = ceil_div(neighbors, leaders_.banks);
    leaders_.keys = leader_keys_.reserve(leaders_.banks * leaders_.depth * entry_bytes_);
    leaders_.growth = screen.growth();
  }

  void aim(const Packet& packet) {
    packet_ = packet;
    screen_->aim(packet, queries_);
  }

  /// Forgets all points offered so far. `margin_of(query)` is the screen's margin, or one that may do.
  template <class MarginOf>
  void restart(const std::vector<Bar>& bars, MarginOf margin_of) {
    bars_ = &bars;
    size_ = 0;
    tidy_size_ = 0;
    leaders_.next_bank = 0;
    kernels_.restart(leaders_);
    for (Index lane = 0; lane < packet_size; ++lane) {
      kernels_.set_margin(leaders_, lane, margin_of(packet_.points[lane]));
    }
  }

  void offer(Index first, Index last) {
    for (; first < last; first += chunk) offer_chunk(first, std::min(chunk, last - first));
  }

  /// `offer` for leaves that few of the queries can use.
  void offer_picks(const BoxedScreen& screen, Visits leaves) {
    for (Index count = 0; leaves.first != leaves.last; leaves.first += count) {
      count = std::min<Index>(picked_leaves, leaves.last - leaves.first);
      std::byte* keys = make_room((count + 1) * leaf_size);
      const Index found = screen.pick(wish(), {leaves.first, leaves.first + count}, &logged_[size_], keys);
      for (Index at = size_; at < size_ + found; ++at) {
        __builtin_prefetch(&(*points_)[logged_[at]]);
        bar(logged_[at], 1, entry(at));
      }
      size_ += found;
      if (found > 0) kernels_.promote(leaders_, keys, found);
    }
  }

  [[nodiscard]] Wish wish() const { return {&packet_, queries_.data(), &leaders_.limits}; }

  /// A bit for each query that points with at least these keys could matter to.
  [[nodiscard]] std::uint32_t wanted_by(const Bounds& bounds) const {
    return kernels_.within(&bounds, &leaders_.limits);
  }
  /// Which of two boxes is nearer to more queries.
  [[nodiscard]] int nearer_of(const Bounds* siblings) const { return kernels_.nearer_of(siblings); }

  /// The query's candidates are all the points whose keys are at most this.
  [[nodiscard]] double limit(int lane) const { return key_at(&leaders_.limits, lane); }
  /// Whether the limits come from the k-th smallest key itself, and not from a bound on it.
  [[nodiscard]] bool knows_last_key() const { return leaders_.banks == 1; }

  /// Ends the search, and judges the points logged.
  void close() {
    const Index room = size_ + packet_size;
    std::uint32_t* const masks = masks_.reserve(3 * room);
    verdicts_ = {kept_.data(), masks, masks + room, masks + 2 * room};
    judged_ = kernels_.judge(keys_.data(), size_, leaders_, verdicts_);
    Id* const rows = rows_.reserve(room);
    std::uint32_t near_copies = 0;
    for (Index at = 0; at < judged_; ++at) {
      const Point& point = (*points_)[logged_[kept_[at]]];
      rows[at] = point.row;
      near_copies |= point.count > 1 ? verdicts_.wanted[at] : 0;
    }
    near_copies_ = near_copies;
  }

  /// Whether any of the query's candidates has several rows.
  [[nodiscard]] bool is_near_copies(int lane) const { return (near_copies_ >> lane & 1U) != 0; }
  /// The rows of all the queries' candidates.
  [[nodiscard]] const Id* rows() const { return rows_.data(); }
  [[nodiscard]] Index row_count() const { return judged_; }

  // These list the query's candidates of one kind. They may write as many as all the rows, and a vector more.

  Index list_rows(Verdict kind, int lane, Id* rows) const {
    return kernels_.list_for_lane(rows_.data(), verdicts_.masks(kind), judged_, lane, rows);
  }

  Index list_points(Verdict kind, int lane, Id* points) const {
    const Index count = kernels_.list_for_lane(kept_.data(), verdicts_.masks(kind), judged_, lane, points);
    for (Index at = 0; at < count; ++at) points[at] = logged_[points[at]];
    return count;
  }

  /// With their keys for distances.
  void list_neighbors(Verdict kind, int lane, std::vector<Neighbor>& neighbors) {
    Id* const entries = listed_.reserve(judged_ + packet_size);
    const Index count = kernels_.list_for_lane(kept_.data(), verdicts_.masks(kind), judged_, lane, entries);
    for (Index at = 0; at < count; ++at) {
      add_neighbor(neighbors, *points_, packet_.points[lane], logged_[entries[at]],
                   key_at(entry(entries[at]), lane));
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
  std::byte* make_room(Index room) {
    if (size_ > 2 * tidy_size_ + 256) tidy();
    if (size_ + room > size_of(logged_)) grow(room);
    return entry(size_);
  }

  void offer_chunk(Index first, Index count) {
    std::byte* keys = make_room(chunk + tile_rows);
    screen_->measure(queries_.data(), first, count, keys);
    bar(first, count, keys);
    const Index kept = kernels_.keep_within(keys, count, leaders_, kept_.data());
    if (kept == 0) return;
    for (Index at = 0; at < kept; ++at, ++size_) {
      logged_[size_] = static_cast<Id>(first) + kept_[at];
      __builtin_prefetch(&(*points_)[logged_[size_]]);
    }
    kernels_.promote(leaders_, keys, kept);
  }

  void bar(Index first, Index count, void* keys) const {
    for (const Bar& bar : *bars_) kernels_.apply_bar(bar, first, count, keys);
    if (packet_.may_hold(first, count)) bar_self(first, count, keys);
  }

  /// A query meets its own point only if that has other rows.
  void bar_self(Index first, Index count, void* keys) const {
    for (Index lane = 0; lane < packet_size; ++lane) {
      const Id own = packet_.points[lane];
      if (own < first || own >= first + count || (*points_)[own].count > 1) continue;
      kernels_.bar_one(keys, (own - first) * packet_size + lane);
    }
  }

  void grow(Index room) {
    const Index capacity = 2 * (size_ + room);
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
  Buffer<Id> rows_;

  Buffer<Id> listed_;
  Buffer<std::uint32_t> masks_;
  std::vector<Id> logged_;
  std::vector<Id> kept_;
  Verdicts verdicts_{};
  Index judged_ = 0;
  std::uint32_t near_copies_ = 0;
  Index size_ = 0;
  Index tidy_size_ = 0;
  Index entry_bytes_;
  SieveKernels kernels_;
};

}  // namespace relieve::detail

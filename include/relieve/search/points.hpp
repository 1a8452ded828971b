// Identical rows merged into points, so that a thousand copies cost no more than one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <string_view>
#include <vector>

#include "relieve/core/random.hpp"
#include "relieve/search/space.hpp"

namespace relieve::detail {

/// What tells rows apart besides their cells: a number a row in each list, or an empty list for all 0.
struct RowTags {
  std::vector<int> strata;  ///< neighbours are sought in one stratum, such as a class, at a time
  int stratum_count = 1;
  std::vector<int> groups;  ///< rows of one group are never neighbours
  std::vector<int> kinds;   ///< rows of different kinds are never merged
};

inline int tag_of(const std::vector<int>& tags, Index row) { return tags.empty() ? 0 : tags[row]; }

struct Point {
  Id row;    ///< any one of its rows
  Id first;  ///< its rows are `count` members from this one on
  Id count;
};

/// A table's points, stratum by stratum. Within a stratum they are ordered by a hash of their cells: that is
/// as good as shuffled, whatever order the rows came in.
class Points {
 public:
  Points(const Space& space, const RowTags& tags, Workers& workers) : starts_(tags.stratum_count + 1) {
    Buffer<std::uint32_t> hashes(space.rows());
    workers.run_ranges(space.rows(), 4096, [&](Index first, Index last, int) {
      for (Index row = first; row < last; ++row) {
        hashes[row] =
            hash(space.bytes_of(static_cast<Id>(row)), tag_of(tags.groups, row), tag_of(tags.kinds, row));
      }
    });
    const Index buckets = ceil_div(space.rows(), tags.stratum_count);
    const std::vector<Id> ends = fill_buckets(hashes, tags, buckets);
    const Buffer<bool> is_copy = sort_buckets(ends, hashes, space, tags, workers);

    points_.reserve(space.rows());
    for (int stratum = 0, member = 0; stratum < tags.stratum_count; ++stratum) {
      for (; member < ends[(stratum + 1) * buckets - 1]; ++member) {
        if (!is_copy[member]) points_.push_back({members_[member], member, 0});
        ++points_.back().count;
      }
      starts_[stratum + 1] = static_cast<Id>(points_.size());
    }
  }

  [[nodiscard]] Index size() const { return size_of(points_); }
  const Point& operator[](Index point) const { return points_[point]; }
  /// All rows, those of each point together.
  [[nodiscard]] const std::vector<Id>& members() const { return members_; }

  [[nodiscard]] int stratum_count() const { return static_cast<int>(starts_.size()) - 1; }
  [[nodiscard]] Id begin(int stratum) const { return starts_[stratum]; }
  [[nodiscard]] Id end(int stratum) const { return starts_[stratum + 1]; }

  /// Each point's tag, given each row's.
  [[nodiscard]] std::vector<int> tags_by_point(const std::vector<int>& by_row) const {
    std::vector<int> tags(by_row.empty() ? 0 : points_.size());
    for (Index point = 0; point < size_of(tags); ++point) tags[point] = by_row[points_[point].row];
    return tags;
  }

  /// Point `i` becomes what was point `order[i]`, which is in the same stratum.
  void reorder(const std::vector<Id>& order, Workers& workers) {
    const std::vector<Point> before = points_;
    workers.run_ranges(size(), 16384, [&](Index first, Index last, int) {
      for (Index point = first; point < last; ++point) points_[point] = before[order[point]];
    });
  }

 private:
  /// Orders the members by stratum and then by hash, to within so many buckets a stratum. Returns their ends.
  std::vector<Id> fill_buckets(const Buffer<std::uint32_t>& hashes, const RowTags& tags, Index buckets) {
    const auto bucket_of = [&](Index row) {
      return tag_of(tags.strata, row) * buckets +
             static_cast<Index>((hashes[row] * std::uint64_t(buckets)) >> 32U);
    };
    std::vector<Id> ends(tags.stratum_count * buckets + 1);
    for (Index row = 0; row < hashes.size(); ++row) ++ends[bucket_of(row) + 1];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    members_.resize(hashes.size());
    for (Id row = 0; row < hashes.size(); ++row) members_[ends[bucket_of(row)]++] = row;
    ends.pop_back();
    return ends;
  }

  /// Brings identical rows together, and returns which members repeat the one before.
  Buffer<bool> sort_buckets(const std::vector<Id>& ends, const Buffer<std::uint32_t>& hashes,
                            const Space& space, const RowTags& tags, Workers& workers) {
    const auto precedes = [&](Id a, Id b) {
      if (hashes[a] != hashes[b]) return hashes[a] < hashes[b];
      for (const std::vector<int>* tag : {&tags.groups, &tags.kinds}) {
        if (tag_of(*tag, a) != tag_of(*tag, b)) return tag_of(*tag, a) < tag_of(*tag, b);
      }
      return space.bytes_of(a) < space.bytes_of(b);
    };
    Buffer<bool> is_copy(space.rows());
    workers.run_ranges(size_of(ends), 4096, [&](Index first, Index last, int) {
      for (Index bucket = first; bucket < last; ++bucket) {
        Id* begin = members_.data() + (bucket > 0 ? ends[bucket - 1] : 0);
        Id* end = members_.data() + ends[bucket];
        if (!std::is_sorted(begin, end, precedes)) std::sort(begin, end, precedes);
        for (Id* at = begin; at != end; ++at)
          is_copy[at - members_.data()] = at != begin && !precedes(at[-1], *at);
      }
    });
    return is_copy;
  }

  /// Looks at no more than a few dozen words, spread along the row.
  static std::uint32_t hash(std::string_view bytes, int group, int kind) {
    constexpr std::size_t word = sizeof(std::uint64_t);
    std::uint64_t state = scramble(static_cast<std::uint64_t>(group)) + static_cast<std::uint64_t>(kind);
    const std::size_t step = (bytes.size() / (32 * word) + 1) * word;
    std::size_t at = 0;
    for (; at + word <= bytes.size(); at += step) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, &bytes[at], word);
      state = (state ^ (state >> 32U) ^ bits) * 0x9e3779b97f4a7c15U;
    }
    for (; at < bytes.size(); ++at) state = state * 257 + static_cast<unsigned char>(bytes[at]);
    return static_cast<std::uint32_t>(scramble(state));
  }

  std::vector<Point> points_;
  std::vector<Id> members_;
  std::vector<Id> starts_;
};

}  // namespace relieve::detail

// Which rows are each query's near and far hits and misses, as a bit a point.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "relieve/relief/ledger.hpp"
#include "relieve/search/sheet.hpp"

namespace relieve::detail {

enum Zone { near_miss, near_hit, far_miss, far_hit };
inline constexpr int zone_count = 4;

/// A bit for each of 64 points, by zone and query.
using Zones = std::array<std::array<std::uint64_t, packet_size>, zone_count>;
using PerZone = std::array<PerQuery, zone_count>;

/// What makes a row near, far and a hit for each query of a packet, all inclusive.
struct Radii {
  PerQuery near;
  PerQuery far;
  PerQuery targets;
  double hit_gap;
  double doubt;  ///< how far a distance may be from a radius and still belong on its other side
};

}  // namespace relieve::detail

#define RELIEVE_KERNELS "relieve/relief/zones.inl"
#include "relieve/simd/each_set.inl"

namespace relieve::detail {

/// One thread's zones for a batch.
class ZoneMap {
 public:
  ZoneMap(const Points& points, InstructionSet set)
      : points_(&points),
        zones_(ceil_div(points.size(), 64)),
        has_copies_(zones_.size()),
        find_(RELIEVE_KERNEL(set, find_zones)),
        count_(RELIEVE_KERNEL(set, count_members)),
        list_(RELIEVE_KERNEL(set, list_members)) {
    for (Id point = 0; point < points.size(); ++point) {
      if (points[point].count == 1) continue;
      has_copies_[point / 64] |= std::uint64_t{1} << (point % 64);
      copied_.push_back(point);
    }
  }

  /// Sorts all points, given their distances and targets. Returns whether any is in doubt.
  bool fill(const double* distances, const double* targets, const Radii& radii) {
    bool is_in_doubt = false;
    for (Index first = 0; first < points_->size(); first += 64) {
      is_in_doubt |= find_(distances + first * packet_size, targets + first,
                           std::min<Index>(64, points_->size() - first), radii, zones_[first / 64]);
    }
    return is_in_doubt;
  }

  [[nodiscard]] PerZone count_rows() const {
    PerZone rows{};
    for (int zone = 0; zone < zone_count; ++zone) {
      for (int lane = 0; lane < packet_size; ++lane) {
        Index count = count_(zones_.data(), size_of(zones_), zone, lane);
        for (const Id point : copied_) count += holds(zone, lane, point) ? (*points_)[point].count - 1 : 0;
        rows[zone][lane] = static_cast<double>(count);
      }
    }
    return rows;
  }

  /// Records every pair with its zone's weight, a stretch of points at a time so that their rows stay in
  /// cache.
  void record(const Batch& batch, const PerZone& weights, Ledger& ledger) {
    for (Index first = 0; first < size_of(zones_); first += stretch) {
      Fan* fan = fans_.data();
      Id* next = others_.data();
      for (int lane = 0; lane < batch.count; ++lane) {
        for (int zone = 0; zone < zone_count; ++zone) {
          const Id* start = next;
          for (Index word = first; word < std::min(first + stretch, size_of(zones_)); ++word) {
            const std::uint64_t singles = zones_[word][zone][lane] & ~has_copies_[word];
            if (singles != 0) next = list_(singles, &(*points_)[64 * word], next);
          }
          if (next != start)
            *fan++ = {batch.queries[lane].row, static_cast<Id>(next - start), weights[zone][lane], 0};
        }
      }
      ledger.add_many({fans_.data(), fan, others_.data()}, next - others_.data());
    }
    for (int lane = 0; lane < batch.count; ++lane) {
      for (const Id point : copied_) {
        for (int zone = 0; zone < zone_count; ++zone) {
          if (holds(zone, lane, point))
            ledger.add(batch.queries[lane], (*points_)[point].row,
                       weights[zone][lane] * (*points_)[point].count, 0);
        }
      }
    }
  }

 private:
  static constexpr Index stretch = 2;  ///< in words of 64 points
  [[nodiscard]] bool holds(int zone, int lane, Id point) const {
    return (zones_[point / 64][zone][lane] >> (point % 64) & 1U) != 0;
  }

  const Points* points_;
  std::vector<Zones> zones_;
  std::vector<std::uint64_t> has_copies_;
  std::vector<Id> copied_;  ///< the points with several rows
  Buffer<Fan> fans_{zone_count * packet_size};
  Buffer<Id> others_{64 * stretch * packet_size};
  decltype(&portable::find_zones) find_;
  decltype(&portable::count_members) count_;
  decltype(&portable::list_members) list_;
};

}  // namespace relieve::detail

// Manhattan distances good to seven digits, at a third of the cost of exact ones. That is nearly always
// enough to tell which side of a radius every row lies on.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "relieve/search/coded_rows.hpp"

#define RELIEVE_KERNELS "relieve/search/fine_codes.inl"
#include "relieve/simd/each_set.inl"

namespace relieve::detail {

class FineCodes : public CodedRows {
 public:
  /// With very few columns there is nothing to gain, and with very many distances one is often too near the
  /// radius.
  static bool suits(const DenseSpace& space) {
    return space.metric() == Metric::manhattan && space.ruler().numeric_slots == space.cols() &&
           space.cols() >= 4 && static_cast<double>(space.rows()) * std::sqrt(space.cols()) < 1e6;
  }

  FineCodes(const DenseSpace& space, const Points& points, Workers& workers)
      : run_(std::min<Index>(space.cols(), 32)),
        gain_(std::floor(INT32_MAX / run_) / widest_term(space)),
        sums_(points.size() + tile_rows),
        measure_(RELIEVE_KERNEL(workers.instruction_set(), measure_fine)) {
    const std::vector<double> gains = gains_for(space, gain_);
    const auto round = RELIEVE_KERNEL(workers.instruction_set(), round_cells<std::uint32_t>);
    std::vector<double> errors(points.size());
    encode(space, points, space.cols(), workers, [&](Index point, const double* cells, std::uint32_t* words) {
      const Rounding rounding = round(space.ruler(), gains.data(), cells, words);
      sums_[point] = rounding.sum;
      errors[point] = rounding.error;
    });
    error_ = 2 * *std::max_element(errors.begin(), errors.end()) + 1e-4 * static_cast<double>(space.cols());
  }

  /// Codes to a unit of the space's distance.
  [[nodiscard]] double gain() const { return gain_; }
  /// No distance is off by more codes than this.
  [[nodiscard]] double error() const { return error_; }

  void measure(const Packet& packet, const std::uint32_t* queries, Index first, Index count,
               double* out) const {
    std::array<double, packet_size> query_sums{};
    for (Index lane = 0; lane < packet_size; ++lane) query_sums[lane] = sums_[packet.points[lane]];
    measure_(queries, query_sums.data(), words_of(first), &sums_[first], stride(), run_, count, out);
  }

 private:
  Index run_;  ///< this many codes add up to less than 2^31
  double gain_;
  double error_ = 0;
  std::vector<double> sums_;
  decltype(&portable::measure_fine) measure_;
};

}  // namespace relieve::detail

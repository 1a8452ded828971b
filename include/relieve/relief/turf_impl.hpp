// The rounds of TuRF.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "relieve/core/workers.hpp"
#include "relieve/relief/turf.hpp"

namespace relieve {

RELIEVE_INLINE TurfResult turf(const Features& table, const Target& target, const Scorer& scorer,
                               const TurfOptions& options) {
  detail::require_usable(table, target);
  detail::require(options.drop_share > 0 && options.drop_share < 1,
                  "drop_share must be between 0 and 1, not ", options.drop_share);
  detail::require(options.keep >= 1, "keep must be at least 1, not ", options.keep);
  std::vector<Index> sizes{table.cols()};
  while (sizes.back() > options.keep) {
    const auto dropped = static_cast<Index>(options.drop_share * static_cast<double>(sizes.back()));
    sizes.push_back(std::max(options.keep, sizes.back() - std::max<Index>(dropped, 1)));
  }
  const double work = std::accumulate(sizes.begin(), sizes.end(), 0.0);

  TurfResult result{Eigen::VectorXd(table.cols()), detail::first_numbers(table.cols())};
  double done = 0;
  for (const Index size : sizes) {
    std::vector<Index> columns(result.ranking.begin(), result.ranking.begin() + size);
    std::sort(columns.begin(), columns.end());
    const Execution round = detail::part_of(options, done / work, (done + static_cast<double>(size)) / work);
    const Eigen::VectorXd scores = detail::score_with(scorer, table.take_columns(columns), target, round);
    done += static_cast<double>(size);
    detail::report_progress(options, done / work);
    Index place = 0;
    for (const Index at : ranking_of(scores)) {
      result.ranking[place++] = columns[at];
      result.weights[columns[at]] = scores[at];
    }
  }
  return result;
}

}  // namespace relieve

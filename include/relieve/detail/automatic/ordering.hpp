// The default method's ranking: the columns that passed its test, in greedy order, and then the others.
#pragma once

#include <vector>

#include "relieve/detail/automatic/column_tests.hpp"
#include "relieve/detail/automatic/greedy_order.hpp"

namespace relieve::detail {

struct Ordering {
  std::vector<Index> columns;
  /// In column order. They fall along `columns`, until they reach 0.
  Eigen::VectorXd scores;
};

class Orderer {
 public:
  Orderer(const ColumnTests& tests, const Target& target, std::uint64_t seed)
      : tests_(&tests),
        rows_(sampled_rows(target.size(), most_rows, seed)),
        response_(response_for(target, tests.target(), rows_, tests.models())),
        result_{{}, Eigen::VectorXd::Zero(tests.table().cols())} {}

  /// `columns` come most promising first, and the first `passed` of them have passed the test. As many of
  /// those as the budget allows compete for the first places. All others keep their order, but in a series.
  Ordering order(std::vector<Index> columns, Index passed) {
    constexpr double budget = 4e6;  // values read for each pick
    constexpr Index least_candidates = 64;
    constexpr Index most_candidates = 1000;
    if (tests_->dependence().is_serial()) sort_inconclusive_by_fit(columns);
    const auto affordable =
        static_cast<Index>(budget / static_cast<double>(response_.values.size() + rows_.size()));
    const Index competing = std::min(passed, std::clamp(affordable, least_candidates, most_candidates));
    const std::vector<OrderCandidate> all = candidates({columns.begin(), columns.begin() + competing});
    std::vector<bool> is_picked(columns.size());
    for (const OrderedPick& pick : GreedyOrder(response_, all, tests_->workers()).pick(most_picks)) {
      constexpr double least_part =
          0.01;  // of what a column tells by itself, so that no related column scores 0
      const Index column = columns[pick.candidate];
      place(column, std::max(pick.share, least_part * share_of(finding_of(column).information)));
      is_picked[pick.candidate] = true;
    }
    // The rest are discounted, for what they repeat, just enough that the best of them follows the last pick.
    double discount = 0;
    for (Index at = 0; at < size_of(columns); ++at) {
      if (is_picked[at]) continue;
      const double share = share_of(finding_of(columns[at]).information);
      if (discount == 0 && share > 0) discount = std::min(1.0, last_score_ / share);
      place(columns[at], discount * share);
    }
    return std::move(result_);
  }

 private:
  static constexpr Index most_rows = 50'000;
  static constexpr Index most_picks = 100;

  [[nodiscard]] const Finding& finding_of(Index column) const {
    const ColumnFindings& own = tests_->findings()[column];
    return own[own.route_within(tests_->log_found_level())];
  }

  /// A series may hold too few independent movements to test even a strong column, whose p-value then says
  /// nothing either way. So the columns whose p-values are not small follow by how much they explain.
  void sort_inconclusive_by_fit(std::vector<Index>& columns) const {
    const auto first = std::partition_point(columns.begin(), columns.end(), [&](Index column) {
      return tests_->findings()[column].log_p() <= std::log(usual_error_rate);
    });
    const double variance = response_.squares() / static_cast<double>(response_.rows());
    std::vector<double> gains(columns.size());
    tests_->for_each_column([&](Index column) {
      const Discrete levels = taken(tests_->table().whole(column), rows_);
      gains[column] = AdditiveTerm(levels).gain(response_, variance);
    });
    std::stable_sort(first, columns.end(), [&](Index a, Index b) { return gains[a] > gains[b]; });
  }

  /// The share of the response's variance that goes with so much information, if it is little.
  [[nodiscard]] double share_of(double information) const {
    return -std::expm1(-2 * information / static_cast<double>(std::max<Index>(response_.width - 1, 1)));
  }

  [[nodiscard]] std::vector<OrderCandidate> candidates(const std::vector<Index>& columns) const {
    std::vector<OrderCandidate> all(columns.size());
    for (Index at = 0; at < size_of(columns); ++at) {
      all[at].levels = taken(tests_->table().whole(columns[at]), rows_);
      const Finding& finding = finding_of(columns[at]);
      if (finding.partners.empty() || !tests_->is_found(columns[at])) continue;
      all[at].share_with_partners =
          share_of(finding.information) / static_cast<double>(finding.partners.size() + 1);
      for (const Index partner : finding.partners) {
        const auto place = std::find(columns.begin(), columns.end(), partner);
        if (place != columns.end()) all[at].partners.push_back(place - columns.begin());
      }
    }
    return all;
  }

  void place(Index column, double share) {
    result_.columns.push_back(column);
    result_.scores[column] = last_score_ = std::min(std::nextafter(last_score_, 0), share);
  }

  const ColumnTests* tests_;
  std::vector<Index> rows_;
  Response response_;
  Ordering result_;
  double last_score_ = 1;
};

}  // namespace relieve::detail

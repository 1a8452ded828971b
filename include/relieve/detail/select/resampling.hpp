// Permutations, stratified subsamples and stratified folds that keep dependent rows together: each group, and
// in a series each stretch of consecutive rows.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <utility>
#include <vector>

#include "relieve/detail/sampling/strata.hpp"
#include "relieve/random.hpp"
#include "relieve/scores.hpp"

namespace relieve::detail {

inline void require_whole_groups(const std::vector<int>& folds, const std::vector<int>& groups) {
  for (const std::vector<Index>& group : rows_by_number(groups)) {
    for (const Index row : group) {
      require(folds[row] == folds[group[0]], "the group of ", RowNumber{row}, " is in two folds");
    }
  }
}

/// The numbers below `count` that are not among the ascending `rows`.
inline std::vector<Index> rows_outside(const std::vector<Index>& rows, Index count) {
  const std::vector<Index> all = first_numbers(count);
  std::vector<Index> others;
  std::set_difference(all.begin(), all.end(), rows.begin(), rows.end(), std::back_inserter(others));
  return others;
}

inline bool varies_among(const Target& target, const std::vector<Index>& rows) {
  return std::any_of(rows.begin(), rows.end(), [&](Index row) {
    return target.is_classes() ? target.codes()[row] != target.codes()[rows[0]]
                               : target.values()[row] != target.values()[rows[0]];
  });
}

/// The first rows from `draw` among which the target varies, as every method needs it to.
inline std::vector<Index> usable_draw(const Target& target, const std::function<std::vector<Index>()>& draw) {
  constexpr int most_tries = 1000;
  for (int tries = 0; tries < most_tries; ++tries) {
    std::vector<Index> rows = draw();
    if (varies_among(target, rows)) return rows;
  }
  fail<DataError>("there are too few rows or groups: the target does not vary in a sample of them");
}

/// Draws random permutations of the rows. Grouped rows are not exchangeable one by one, so whole groups are
/// permuted among those of about their size. A group that is replaced by a smaller one repeats some of that
/// one's rows. A series is rotated by a random number of rows, and its blocks are then permuted. If its
/// memory is too long for many blocks, it is only rotated.
class RowPermuter {
 public:
  explicit RowPermuter(const Features& table) : rows_(table.rows()) {
    if (table.row_notes().are_serial) {
      constexpr Index least_blocks = 6;
      timeline_ = rows_in_time(table);
      blocks_ = rows_ / table.row_notes().block_rows;
      if (blocks_ < least_blocks) blocks_ = 1;
      return;
    }
    RowLists groups = rows_by_number(table.groups());
    std::stable_sort(groups.begin(), groups.end(),
                     [](const auto& a, const auto& b) { return a.size() < b.size(); });
    constexpr Index least_in_band = 10;
    for (Index at = 0; at < size_of(groups); ++at) {
      if (at == 0 || (size_of(bands_.back()) >= least_in_band && size_of(groups) - at >= least_in_band &&
                      groups[at].size() > bands_.back().back().size())) {
        bands_.emplace_back();
      }
      bands_.back().push_back(std::move(groups[at]));
    }
  }

  [[nodiscard]] std::vector<Index> permutation(Random& random) const {
    if (!timeline_.empty()) return block_permutation(random);
    std::vector<Index> permutation = first_numbers(rows_);
    if (bands_.empty()) random.shuffle(permutation);
    for (const RowLists& band : bands_) {
      RowLists permuted = band;
      random.shuffle(permuted);
      for (Index group = 0; group < size_of(band); ++group) {
        std::vector<Index>& given = permuted[group];
        random.shuffle(given);
        Index next = 0;
        for (const Index row : band[group]) permutation[row] = given[next++ % size_of(given)];
      }
    }
    return permutation;
  }

 private:
  [[nodiscard]] std::vector<Index> block_permutation(Random& random) const {
    std::vector<Index> order = first_numbers(blocks_);
    random.shuffle(order);
    const Index shift = random.below(rows_);
    std::vector<Index> permutation(rows_);
    auto place = timeline_.begin();
    for (const Index block : order) {
      for (Index at = block * rows_ / blocks_; at < (block + 1) * rows_ / blocks_; ++at)
        permutation[*place++] = timeline_[(at + shift) % rows_];
    }
    return permutation;
  }

  Index rows_;
  std::vector<Index> timeline_;  // the rows of a series, in order
  Index blocks_ = 1;
  std::vector<RowLists> bands_;  // of groups of like size
};

/// Splits the rows so that each part has the same share of every class, or of every decile of a regression
/// target. A unit is a group, or a row if there are no groups. It counts in the stratum that most of its rows
/// are in. The folds of a series are stretches of it, since a row's neighbors in time give its target away.
class StratifiedSplitter {
 public:
  StratifiedSplitter(const Features& table, const Target& target)
      : unit_of_(first_numbers(table.rows())), strata_(sampling_strata(target)), units_(table.rows()) {
    const RowLists groups = rows_by_number(table.groups());
    if (groups.empty()) return;
    if (table.row_notes().are_groups_blocks) timeline_ = rows_in_time(table);
    if (!timeline_.empty() && target.is_classes()) classes_ = target.codes();
    std::vector<Index> stratum_of(table.rows());
    for (Index stratum = 0; stratum < size_of(strata_); ++stratum) {
      for (const Index row : std::exchange(strata_[stratum], {})) stratum_of[row] = stratum;
    }
    units_ = size_of(groups);
    for (Index unit = 0; unit < units_; ++unit) {
      std::vector<Index> votes(strata_.size());
      for (const Index row : groups[unit]) {
        unit_of_[row] = unit;
        ++votes[stratum_of[row]];
      }
      strata_[std::max_element(votes.begin(), votes.end()) - votes.begin()].push_back(unit);
    }
  }

  /// The most folds that there can be.
  [[nodiscard]] Index units() const { return timeline_.empty() ? units_ : size_of(timeline_); }

  /// Each row's fold.
  [[nodiscard]] std::vector<int> folds(Index count, Random& random) const {
    if (!timeline_.empty()) return stretches(count);
    const std::vector<Index> places = stratified_places(random);
    std::vector<int> folds(unit_of_.size());
    for (Index row = 0; row < size_of(folds); ++row) folds[row] = static_cast<int>(places[row] % count);
    return folds;
  }

  /// The rows of `share` of the units, in order and each at most once.
  [[nodiscard]] std::vector<Index> subsample(double share, Random& random) const {
    const std::vector<Index> places = stratified_places(random);
    const double start = random.uniform();
    const auto taken_before = [&](Index place) {
      return std::floor(std::fma(static_cast<double>(place), share, start));
    };
    std::vector<Index> rows;
    for (Index row = 0; row < size_of(places); ++row) {
      if (taken_before(places[row] + 1) > taken_before(places[row])) rows.push_back(row);
    }
    return rows;
  }

 private:
  /// Equal stretches of the series. A class that lies mostly within one could not be learned without it, and
  /// then each class is cut into stretches of its own.
  [[nodiscard]] std::vector<int> stretches(Index count) const {
    std::vector<int> folds(timeline_.size());
    const auto cut = [&](const std::vector<Index>& rows) {
      for (Index at = 0; at < size_of(rows); ++at)
        folds[rows[at]] = static_cast<int>(at * count / size_of(rows));
    };
    cut(timeline_);
    if (classes_.empty()) return folds;
    RowLists of_class(*std::max_element(classes_.begin(), classes_.end()) + 1);
    for (const Index row : timeline_) of_class[classes_[row]].push_back(row);
    const auto is_confined = [&](const std::vector<Index>& rows) {
      std::vector<Index> sizes(count);
      for (const Index row : rows) ++sizes[folds[row]];
      return size_of(rows) >= count && 4 * *std::max_element(sizes.begin(), sizes.end()) > 3 * size_of(rows);
    };
    if (std::any_of(of_class.begin(), of_class.end(), is_confined))
      std::for_each(of_class.begin(), of_class.end(), cut);
    return folds;
  }

  /// For each row, its unit's place when the units are ordered by stratum, and at random within each.
  [[nodiscard]] std::vector<Index> stratified_places(Random& random) const {
    std::vector<Index> unit_places(units_);
    Index next = 0;
    for (std::vector<Index> stratum : strata_) {
      random.shuffle(stratum);
      for (const Index unit : stratum) unit_places[unit] = next++;
    }
    std::vector<Index> places = unit_of_;
    for (Index& place : places) place = unit_places[place];
    return places;
  }

  std::vector<Index> unit_of_;
  RowLists strata_;  // of units
  Index units_;
  std::vector<Index> timeline_;  // the rows of a series, in order
  std::vector<int> classes_;     // of a series' rows
};

}  // namespace relieve::detail

// Cross-validation of a ranking, and the definitions for validation.hpp.
//
// The inputs are a table, a target, a ranker and some counts of columns. The output is the held-out score of
// a model on the best columns, for each count, with its jackknife error over the folds. Preparation and
// ranking are repeated inside each fold, so neither sees the rows that it is scored on.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "relieve/detail/base/columns.hpp"
#include "relieve/detail/base/option_ranges.hpp"
#include "relieve/detail/prepare/scales.hpp"
#include "relieve/detail/select/costs.hpp"
#include "relieve/detail/select/fits.hpp"
#include "relieve/detail/select/resampling.hpp"
#include "relieve/detail/select/validation/models.hpp"
#include "relieve/validation.hpp"

namespace relieve {
namespace detail {

/// The rows of each fold, numbered as in the examined table. `table` is the caller's.
inline RowLists make_folds(const Features& table, const ExaminedRows& examined,
                           const ValidationOptions& options) {
  if (options.given_folds.empty()) {
    const StratifiedSplitter splitter(examined.table, examined.target);
    // Dependence that was only detected may leave fewer units than the caller knew of, and then each is a
    // fold.
    const Index units = table.groups().empty() ? table.rows() : size_of(rows_by_number(table.groups()));
    require(option_ranges::folds.holds(options.folds) && options.folds <= units,
            "folds must be from 2 to the ", units, table.groups().empty() ? " rows" : " groups", ", not ",
            options.folds);
    Random random(options.seed);
    return rows_by_number(splitter.folds(std::min(options.folds, splitter.units()), random));
  }
  require(size_of(options.given_folds) == table.rows(), "the table has ", table.rows(),
          " rows and there are ", options.given_folds.size(), " fold numbers");
  require_whole_groups(options.given_folds, table.groups());
  RowLists folds = rows_by_number(examined.taken_from(options.given_folds));
  require(folds.size() >= 2, "the given folds are all the same",
          examined.rows.empty() ? "" : " once copied rows count once", "; at least 2 are needed");
  return folds;
}

/// The folds, and for each one the ranking that the other rows give.
class CrossValidation {
 public:
  CrossValidation(const ExaminedRows& examined, RowLists folds, const ValidationOptions& options)
      : table_(&examined.table),
        target_(&examined.target),
        options_(&options),
        folds_(std::move(folds)),
        ranked_(folds_.size()) {
    for (Index fold = 0; fold < size_of(folds_); ++fold) {
      require<DataError>(varies_among(*target_, training_rows(fold)),
                         "the target does not vary without the fold that holds ",
                         RowNumber{examined.rows.empty() ? folds_[fold][0] : examined.rows[folds_[fold][0]]},
                         ", so nothing can be learned there");
    }
  }

  [[nodiscard]] Index size() const { return size_of(folds_); }

  /// Prepares and ranks in each fold. Returns the most columns that a fold ranks.
  Index rank(const Method& method, Index depth, const Execution& execution) {
    run_fits(size_of(folds_), *table_, execution, [&](Index fold, const Execution& part) {
      const std::vector<Index> rows = training_rows(fold);
      const Features train = table_->take_rows(rows);
      const Preparation preparation(train, options_->preparation, part_of(part, 0, 0));
      if (preparation.columns().empty()) return;
      const Features prepared = prepared_rows(preparation, rows, part_of(part, 0, 0));
      const Ranking ranking = method.among(rows, table_->rows())
                                  ->after(preparation)
                                  ->rank(prepared, target_->take_rows(rows), depth, part);
      ranked_[fold] = preparation.take_columns(ranking.columns);
    });
    Index most = 0;
    for (const Preparation& ranked : ranked_) most = std::max(most, size_of(ranked.columns()));
    return most;
  }

  [[nodiscard]] ValidationPoint point(Index count, Measure measure, const Execution& execution) const {
    Eigen::MatrixXd predictions(table_->rows(), prediction_columns(*target_));
    run_fits(size_of(folds_), *table_, execution, [&](Index fold, const Execution& part) {
      const Eigen::MatrixXd held_out = predict(fold, count, part);
      for (Index at = 0; at < held_out.rows(); ++at) {
        for (Index j = 0; j < held_out.cols(); ++j) predictions(folds_[fold][at], j) = held_out(at, j);
      }
    });
    // The measure without each fold in turn, for the jackknife, and last on all rows.
    constexpr double nanoseconds_a_prediction = 30;
    std::vector<double> measures(folds_.size() + 1);
    Workers workers(part_of(execution, 1, 1),
                    nanoseconds_a_prediction * static_cast<double>(predictions.size() * size_of(measures)));
    workers.run(size_of(measures), [&](Index at, int) {
      const std::vector<Index> rows = at < size() ? training_rows(at) : first_numbers(table_->rows());
      measures[at] = measure_of(measure, *target_, predictions, rows);
    });
    const double score = measures.back();
    measures.pop_back();
    const double error = standard_deviation(measures) * std::sqrt(static_cast<double>(folds_.size() - 1));
    return {count, score, within_doubles(error)};
  }

 private:
  /// A moving median must see each row's neighbors in time, whatever their folds. It reads no target.
  [[nodiscard]] Features prepared_rows(const Preparation& preparation, const std::vector<Index>& rows,
                                       const Execution& execution) const {
    return options_->preparation.fill == Fill::moving_median
               ? preparation.features(*table_, execution).take_rows(rows)
               : preparation.features(table_->take_rows(rows), execution);
  }

  [[nodiscard]] std::vector<Index> training_rows(Index fold) const {
    return rows_outside(folds_[fold], table_->rows());
  }

  [[nodiscard]] Eigen::MatrixXd predict(Index fold, Index count, const Execution& execution) const {
    const std::vector<Index>& test_rows = folds_[fold];
    std::vector<Index> rows = training_rows(fold);
    const Target known = target_->without_covariates().take_rows(rows);
    const std::optional<Features>& covariates = target_->covariates();
    const Index columns = std::min(count, size_of(ranked_[fold].columns()));
    if (columns == 0 && !covariates) return predict_baseline(known, size_of(test_rows));

    const Preparation best = ranked_[fold].take_columns(first_numbers(columns));
    const auto prepare = [&](const std::vector<Index>& some) {
      if (columns == 0) return covariates->take_rows(some);
      const Features prepared = prepared_rows(best, some, part_of(execution, 0, 0));
      return covariates ? prepared.beside(covariates->take_rows(some)) : prepared;
    };
    if (options_->model) {
      return predict_with(options_->model, prepare(rows), known, prepare(test_rows), execution);
    }
    rows.insert(rows.end(), test_rows.begin(), test_rows.end());
    return predict_from_neighbors(prepare(rows), known, options_->neighbors, execution);
  }

  const Features* table_;
  const Target* target_;
  const ValidationOptions* options_;
  RowLists folds_;
  std::vector<Preparation> ranked_;  // each fold's prepared columns, best first
};

}  // namespace detail

RELIEVE_INLINE Validation validate(const Features& table, const Target& target, const Ranker& ranker,
                                   const ValidationOptions& options) {
  detail::require_usable(table, target);
  detail::option_ranges::neighbors.check("neighbors", options.neighbors);
  Validation result;
  result.measure = detail::measure_for(target, options.measure);
  std::vector<Index> counts = detail::wanted_counts(options, ranker.is_greedy());

  const Execution whole = ranker.execution_in(options);
  const detail::ExaminedRows examined = detail::examine_rows(table, target, whole);
  result.row_structure = examined.structure;
  detail::CrossValidation folds(examined, detail::make_folds(table, examined, options), options);
  detail::require_finite_cells(table, whole);
  const detail::MethodPointer method = detail::method_for(examined, *ranker.method());
  const detail::ValidationCosts costs(*method, {examined.table, examined.target, 0}, options, folds.size());
  const double ranked = costs.ranking() / costs.total();
  const Index all = folds.rank(*method, counts.back(), detail::part_of(whole, 0, ranked));
  counts.erase(std::lower_bound(counts.begin(), counts.end(), all), counts.end());
  counts.push_back(all);
  double models = 0;
  for (const Index count : counts) models += costs.point(count);
  double done = ranked;
  for (const Index count : counts) {
    const double next = count == all ? 1 : done + (1 - ranked) * costs.point(count) / models;
    result.curve.push_back(folds.point(count, result.measure, detail::part_of(whole, done, next)));
    done = next;
  }
  detail::mark_points(result);
  if (target.covariates()) {
    result.chance = folds.point(0, result.measure, detail::part_of(whole, 1, 1)).score;
    return result;
  }
  result.chance = detail::measure_of(result.measure, examined.target,
                                     detail::predict_baseline(examined.target, examined.table.rows()),
                                     detail::first_numbers(examined.table.rows()));
  return result;
}

}  // namespace relieve

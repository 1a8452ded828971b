// The compact set: the first columns of a ranking, without repeats, and as many as cross-validation asks for.
//
// In: a table, a target, a method and its ranking. Out: the kept columns, and the held-out fit for each
// count. The method ranks anew in each fold, since a wide table's best columns always look good on the rows
// that chose them.
#pragma once

#include <vector>

#include "relieve/detail/automatic/column_pairs.hpp"
#include "relieve/detail/select/compact/nested_models.hpp"
#include "relieve/detail/select/costs.hpp"
#include "relieve/detail/select/fits.hpp"
#include "relieve/detail/select/methods/automatic_method.hpp"
#include "relieve/selection.hpp"

namespace relieve::detail {

/// Up to `most` of the rows, in ascending order. Rare classes keep as many rows as common ones, if they have
/// them.
inline std::vector<Index> balanced_rows(const Target& target, Index most, std::uint64_t seed) {
  if (target.size() <= most || !target.is_classes()) return sampled_rows(target.size(), most, seed);
  RowLists classes = sampling_strata(target);
  std::stable_sort(classes.begin(), classes.end(),
                   [](const auto& a, const auto& b) { return a.size() < b.size(); });
  std::vector<Index> rows;
  for (Index at = 0; at < size_of(classes); ++at) {
    const Index share = (most - size_of(rows)) / (size_of(classes) - at);
    for (const Index place : sampled_rows(size_of(classes[at]), share, seed + at))
      rows.push_back(classes[at][place]);
  }
  return sorted_distinct(std::move(rows));
}

/// The count with the best held-out fit, after a small charge for each column. `related[k]` of the first k
/// columns pass the test.
///
/// On few rows the curve is noisy, and too few columns do more harm than too many. So a larger count is
/// credited with what a few rows' luck could hide, and with far more if its columns are known to be related.
/// docs/performance.md says how the constants were chosen.
inline Index chosen_count(const std::vector<CompactPoint>& curve, const std::vector<Index>& related,
                          Index rows, Index columns) {
  constexpr double charge_for_all = 0.08;  // of the target's variance
  constexpr Index wide_table = 1000;       // beyond this, a column costs no less
  constexpr double rows_for_any = 2;
  constexpr double rows_for_related = 8;
  const double charge = charge_for_all / static_cast<double>(std::min(columns, wide_table));
  std::pair<double, Index> best{infinity, 0};
  for (const CompactPoint& point : curve) {
    const double credit = (rows_for_any * std::log(point.count) +
                           rows_for_related * std::log(std::max<Index>(related[point.count], 1))) /
                          static_cast<double>(rows);
    best =
        std::min(best, {charge * static_cast<double>(point.count) - credit - point.explained, point.count});
  }
  return best.second;
}

class CompactSet {
 public:
  /// With covariates or censoring, the `plain` columns are to predict what its models leave unexplained. It
  /// has the table's rows. All must outlive it.
  CompactSet(const Features& table, const Target& target, const Adjustment& plain, const Method& method,
             std::uint64_t seed)
      : table_(&table),
        predictors_(&plain.table),
        target_(&target),
        method_(&method),
        seed_(seed),
        rows_(balanced_rows(target, compact_rows, seed)),
        response_(response_for(target, discretized(target), rows_, plain.models)) {
    const StratifiedSplitter splitter(table, target);
    independent_rows_ = std::min(splitter.units(), size_of(rows_));
    Random random(seed);
    const std::vector<int> all = splitter.folds(std::min<Index>(compact_folds, splitter.units()), random);
    std::vector<int> folds;
    for (const Index row : rows_) folds.push_back(all[row]);
    folds_ = rows_by_number(folds);
  }

  /// Fills in the selection's ranking, kept columns and curve.
  void choose(Selection& selection, const Execution& execution) const {
    constexpr Index usual_most = 100;
    constexpr Index rows_a_column = 10;
    const Index most = std::max(usual_most, size_of(rows_) / rows_a_column);
    Index count = choose_among(usual_most, selection, part_of(execution, 0, 0.9));
    if (count == usual_most && std::min(most, table_->cols()) > usual_most) {
      count = choose_among(most, selection, part_of(execution, 0.9, 1));
    }
    std::vector<Index>& kept = selection.kept;
    const Index forced = std::min(size_of(method_->forced()), size_of(kept));
    if (beats_chance(selection.compact_curve)) {
      kept.resize(std::max(count, forced));
    } else if (forced < size_of(kept)) {
      // A test on all rows can see what is too weak to show in predictions. On pure noise, a false-discovery
      // rate keeps anything no more often than a family-wise one, and it sees many weak columns better.
      const AutomaticMethod by_default({});
      const std::vector<bool> is_related =
          passing(selection.ranking.automatic ? *method_ : by_default, selection.ranking.columns,
                  {part_of(execution, 1, 1), Cutoff::false_discovery()});
      const auto is_unrelated = [&](Index column) { return !is_related[column]; };
      kept.erase(std::remove_if(kept.begin() + forced, kept.end(), is_unrelated), kept.end());
    }
  }

 private:
  /// How far down a ranking to look for columns that are no repeats, for each column wanted.
  static constexpr Index depth_a_column = 2;

  struct DistinctColumns {
    std::vector<Index> columns;
    /// On the sample's rows.
    std::vector<Discrete> levels;
  };

  Index choose_among(Index most, Selection& selection, const Execution& execution) const {
    const FitSize size(*table_, *target_, depth_a_column * most);
    const double ranked = 1 / (1 + compact_curve_cost(*method_, size) / method_->cost(size));
    if (selection.ranking.columns.empty() || method_->is_greedy()) {
      selection.ranking = method_->rank(*table_, *target_, size.depth, part_of(execution, 0, ranked));
    }
    const std::vector<Index> all = first_numbers(size_of(rows_));
    selection.kept =
        distinct(selection.ranking.columns, most, all, part_of(execution, ranked, ranked)).columns;
    std::vector<Index> counts;
    for (Index count = 1; count < size_of(selection.kept); count += ceil_div(count, Index{5}))
      counts.push_back(count);
    if (selection.kept.empty()) return 0;
    counts.push_back(size_of(selection.kept));
    selection.compact_curve =
        curve(*method_->for_folds(selection.ranking), counts, part_of(execution, ranked, 1));
    const std::vector<bool> is_related = clearly_related(selection.ranking, part_of(execution, 1, 1));
    std::vector<Index> related{0};
    for (const Index column : selection.kept)
      related.push_back(related.back() + static_cast<Index>(is_related[column]));
    return chosen_count(selection.compact_curve, related, size_of(rows_), table_->cols());
  }

  /// The first `most` columns of the ranking that repeat no earlier one, as these of the sample's rows show.
  [[nodiscard]] DistinctColumns distinct(std::vector<Index> ranking, Index most,
                                         const std::vector<Index>& places, const Execution& execution) const {
    const Index forced = size_of(method_->forced());
    ranking.resize(std::min(size_of(ranking), std::max(depth_a_column * most, forced)));
    if (ranking.empty()) return {};
    const Features sample = predictors_->take_columns(ranking).take_rows(rows_);
    Workers workers(execution, discretizing_nanoseconds(sample));
    const DiscreteTable levels(sample, workers);
    Response response = taken(response_, places);
    response.standardize();
    DistinctColumns found;
    std::vector<CoarseColumn> earlier;
    for (Index at = 0; at < size_of(ranking) && size_of(earlier) < std::max(most, forced); ++at) {
      Discrete whole = levels.whole(at);
      CoarseColumn own(taken(whole, places), response);
      const auto is_repeated = [&](const CoarseColumn& other) { return repeats(own, other, response); };
      const bool is_constant = levels[at].levels.count() < 2;
      if (at >= forced && (is_constant || std::any_of(earlier.begin(), earlier.end(), is_repeated))) continue;
      found.columns.push_back(ranking[at]);
      found.levels.push_back(std::move(whole));
      earlier.push_back(std::move(own));
    }
    return found;
  }

  [[nodiscard]] std::vector<CompactPoint> curve(const Method& method, const std::vector<Index>& counts,
                                                const Execution& execution) const {
    std::vector<NestedPredictions> by_ridge(folds_.size());
    std::vector<NestedPredictions> by_neighbors(folds_.size());
    run_fits(size_of(folds_), table_->take_rows(rows_), execution, [&](Index fold, const Execution& part) {
      std::vector<Index> places = rows_outside(folds_[fold], size_of(rows_));
      std::vector<Index> train = places;
      for (Index& row : train) row = rows_[row];
      if (!varies_among(*target_, train)) return;
      const Ranking ranking = method.among(train, table_->rows())
                                  ->rank(table_->take_rows(train), target_->take_rows(train),
                                         depth_a_column * counts.back(), part_of(part, 0, 0.7));
      const Execution rest = part_of(part, 0.7, 1);
      const DistinctColumns columns = distinct(ranking.columns, counts.back(), places, part_of(rest, 0, 0));
      Random(seed_ + fold).shuffle(places);
      ModelTerms design{size_of(places)};
      places.insert(places.end(), folds_[fold].begin(), folds_[fold].end());
      for (const Discrete& column : columns.levels) design.add(taken(column, places));
      const Response response = taken(response_, places);
      const auto allow_cancel = [&] { report_progress(rest, 0); };
      by_ridge[fold] = ridge_predictions(design, response, counts, allow_cancel);
      by_neighbors[fold] = neighbor_predictions(design, response, counts, allow_cancel);
    });
    std::vector<BlendSums> sums(counts.size());
    for (Index fold = 0; fold < size_of(folds_); ++fold) {
      const std::vector<double> actual = taken(response_, folds_[fold]).values;
      for (Index step = 0; step < size_of(by_ridge[fold]); ++step) {
        for (Index at = 0; at < size_of(actual); ++at)
          sums[step].add(actual[at], by_ridge[fold][step][at], by_neighbors[fold][step][at]);
      }
    }
    std::vector<CompactPoint> points(counts.size());
    for (Index step = 0; step < size_of(counts); ++step)
      points[step] = {counts[step], sums[step].explained()};
    return points;
  }

  /// For each column of the table, whether it is one of `columns` and passes the method's test among those.
  [[nodiscard]] std::vector<bool> passing(const Method& method, const std::vector<Index>& columns,
                                          const SignificanceOptions& options) const {
    std::vector<Index> kept = method.test(table_->take_columns(columns), *target_, options).significance.kept;
    for (Index& column : kept) column = columns[column];
    return flags_of(kept, table_->cols(), "column");
  }

  /// For each column, whether it passes the default method's test. Where another method has ranked, only the
  /// first columns are tested, and only alone.
  [[nodiscard]] std::vector<bool> clearly_related(const Ranking& ranking, const Execution& execution) const {
    constexpr Index most_tested = depth_a_column * compact_rows / 10;
    std::vector<Index> first = ranking.columns;
    first.resize(ranking.automatic ? ranking.automatic->related : std::min(size_of(first), most_tested));
    if (ranking.automatic) return flags_of(first, table_->cols(), "column");
    const double share = static_cast<double>(first.size()) / static_cast<double>(table_->cols());
    return passing(*AutomaticMethod({}).for_folds(ranking), first,
                   {execution, Cutoff::significance(usual_error_rate * share)});
  }

  /// Whether the predictions' correlation with the response is well beyond its standard error at some count.
  [[nodiscard]] bool beats_chance(const std::vector<CompactPoint>& curve) const {
    static constexpr double least_z = 3.5;
    const auto values = static_cast<double>(independent_rows_ * std::max<Index>(response_.width - 1, 1));
    return std::any_of(curve.begin(), curve.end(), [&](const CompactPoint& point) {
      return point.explained * values > least_z * least_z * (1 - point.explained);
    });
  }

  const Features* table_;
  const Features* predictors_;
  const Target* target_;
  const Method* method_;
  std::uint64_t seed_;
  std::vector<Index> rows_;  // the sample
  Response response_;
  Index independent_rows_;
  RowLists folds_;  // of places in the sample
};

inline void choose_compact_set(Selection& selection, const Features& table, const Target& target,
                               const Method& method, const SignificanceOptions& options) {
  const Adjustment plain = adjusted_for(table, target, options);
  if (plain.rows.empty())
    return CompactSet(table, target, plain, method, options.seed).choose(selection, options);
  CompactSet(table.take_rows(plain.rows), target.take_rows(plain.rows), plain,
             *method.among(plain.rows, table.rows()), options.seed)
      .choose(selection, options);
}

}  // namespace relieve::detail

// What the tests, the folds and the scan do about dependent rows.
#include <algorithm>
#include <set>
#include <vector>

#include "relieve/detail/rows/examined_rows.hpp"
#include "relieve/detail/select/resampling.hpp"
#include "relieve/interactions.hpp"
#include "relieve/select.hpp"
#include "relieve/significance.hpp"
#include "relieve/stability.hpp"
#include "relieve/validation.hpp"
#include "rows/tables.hpp"
#include "support/catch.hpp"

using namespace relieve;
using namespace simulated;

namespace {

/// Of six tables, those in which a column is kept.
int tables_with_noise(Maker maker, const Ranker& ranker, bool is_declared_independent = false,
                      Index rows = 160) {
  int count = 0;
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    Random random(seed);
    const Table table = maker(rows, 6, random);
    const Features features =
        is_declared_independent ? table.features.with_independent_rows() : table.features;
    count += static_cast<int>(!significance(features, table.target, ranker).kept.empty());
  }
  return count;
}

}  // namespace

TEST_CASE("the default keeps no noise from dependent rows, unless they are declared independent") {
  for (const Maker maker : {oversampled_noise, close_visits, random_walks, seasons}) {
    CHECK(tables_with_noise(maker, AutomaticOptions()) <= 1);
    CHECK(tables_with_noise(maker, AutomaticOptions(), true) >= 5);
  }
}

TEST_CASE("the default keeps no column that shares only a trend or a few stretches of time with the target") {
  for (const Maker maker : {trends<3>, warm_ups, held_values, set_points_beside_walk}) {
    CHECK(tables_with_noise(maker, AutomaticOptions(), false, 500) <= 1);
    CHECK(tables_with_noise(maker, AutomaticOptions(), true, 500) >= 4);
  }
}

TEST_CASE("the named methods keep no noise from dependent rows") {
  for (const Maker maker : {oversampled_noise, close_visits, serial_noise<90>}) {
    CHECK(tables_with_noise(maker, Ranker(ReliefMethod::multisurf)) <= 1);
    CHECK(tables_with_noise(maker, Criterion::mrmr) <= 1);
  }
}

TEST_CASE("the default keeps the true columns of dependent and of sorted rows") {
  for (const Maker maker : {late_sensors, sum_of_walks, sum_of_trends, telling_modes, telling_visits,
                            only_sorted<true>, only_sorted<false>}) {
    const Table table = make(maker, 800, 6);
    const std::vector<Index> kept = select(table.features, table.target, AutomaticOptions()).kept;
    CHECK(detail::sorted_distinct(kept) == detail::first_numbers(table.true_columns));
  }
}

TEST_CASE("a column that changes too seldom to be tested still ranks by how well it fits") {
  Random random(3);
  Eigen::MatrixXd cells = autoregressive(600, 12, 0.7, random);
  std::vector<int> labels(600);
  for (Index row = 0; row < 600; ++row) {
    labels[row] = static_cast<int>(row / 150 % 2);
    cells(row, 5) = static_cast<double>(row % 300 >= 220);
  }
  const Selection selection = select(cells, classes(labels), AutomaticOptions());
  CHECK(selection.kept.empty());
  CHECK(selection.ranking.columns.at(0) == 5);
}

TEST_CASE("a named method's weights ignore what is detected, and its result reports it") {
  for (const Maker maker : {copied_noise, telling_visits}) {
    const Table table = make(maker, 160, 6);
    const Selection selection = select(table.features, table.target, ReliefMethod::relieff);
    CHECK(selection.ranking.scores == rank(table.features, table.target, ReliefMethod::relieff).scores);
    CHECK(selection.ranking.row_structure.value_or(RowStructure()).is_detected());
  }
}

TEST_CASE("validation finds nothing in dependent noise") {
  ValidationOptions options;
  options.counts = {3};
  for (const Maker maker : {oversampled_noise, close_visits}) {
    const Table table = make(maker, 300, 6);
    const Validation found = validate(table.features, table.target, Criterion::mim, options);
    CHECK(found.row_structure.is_detected());
    CHECK(found.all.score < 0.7);
    CHECK(validate(table.features.with_independent_rows(), table.target, Criterion::mim, options).all.score >
          0.85);
  }
  const Table table = make(random_walks, 300, 6);
  CHECK(validate(table.features, table.target, Criterion::mim, options).all.score < 0.6);
  CHECK(validate(table.features.with_independent_rows(), table.target, Criterion::mim, options).all.score >
        0.8);
}

TEST_CASE("stability and the scan count a copied row once") {
  const Table table = make(pure_noise, 80, 6);
  std::vector<Index> rows(240);
  for (Index row = 0; row < 240; ++row) rows[row] = row % 80;
  const Table copied = on_rows(table, rows);
  CHECK(stability(copied.features, copied.target, Criterion::mim).mean_ranks ==
        stability(table.features, table.target, Criterion::mim).mean_ranks);
  const InteractionResult scanned = interactions(copied.features, copied.target);
  CHECK(scanned.row_structure.value_or(RowStructure()).copies == 160);
  CHECK(scanned.best.at(0).p_value == interactions(table.features, table.target).best.at(0).p_value);
}

TEST_CASE("the scan finds no interaction between drifting columns") {
  const Table table = make(serial_noise<95>, 1000, 8);
  CHECK(interactions(table.features, table.target).best.at(0).family_p_value > 0.05);
  CHECK(interactions(table.features.with_independent_rows(), table.target).best.at(0).family_p_value < 0.001);
}

TEST_CASE("a series is permuted in blocks, and its folds are stretches") {
  const Table table = make(serial_noise<70>, 400, 6);
  const detail::ExaminedRows examined = detail::examine_rows(table.features, table.target, {});
  Random random(0);
  const std::vector<Index> permutation = detail::RowPermuter(examined.table).permutation(random);
  CHECK(detail::sorted_distinct(permutation) == detail::first_numbers(400));
  Index breaks = 0;
  for (Index row = 1; row < 400; ++row)
    breaks += static_cast<Index>(permutation[row] != permutation[row - 1] + 1);
  CHECK(breaks > 5);
  CHECK(breaks < 40);
  const std::vector<int> folds = detail::StratifiedSplitter(examined.table, examined.target).folds(5, random);
  CHECK(std::is_sorted(folds.begin(), folds.end()));
  CHECK(folds.back() == 4);
}

TEST_CASE("each class of a series that is sorted by class reaches every fold") {
  Random random(5);
  std::vector<Index> labels(300);
  for (Index row = 0; row < 300; ++row) labels[row] = row / 50;
  const detail::ExaminedRows examined =
      detail::examine_rows(autoregressive(300, 6, 0.9, random), classes(labels), {});
  REQUIRE(examined.structure.kind == RowStructure::Kind::serial);
  const std::vector<int> folds = detail::StratifiedSplitter(examined.table, examined.target).folds(5, random);
  for (const std::vector<Index>& rows : detail::rows_by_number(folds))
    CHECK(examined.target.take_rows(rows).class_sizes() == std::vector<Index>(6, 10));
}

// The compact set, and the two models that size it.
#include <Eigen/Cholesky>
#include <algorithm>
#include <vector>

#include "relieve/detail/contingency/discrete_table.hpp"
#include "relieve/detail/select/compact/compact_set.hpp"
#include "relieve/select.hpp"
#include "select/tables.hpp"
#include "support/catch.hpp"

namespace compact_test {
namespace {

using relieve::Index;
using relieve::Random;
using relieve::Selection;
using simulated::signs;
using Columns = std::vector<Index>;
namespace detail = relieve::detail;

Selection compact(const relieve::Features& table, const relieve::Target& target,
                  const relieve::Ranker& ranker = {}, int threads = 0) {
  relieve::SelectOptions options;
  options.cutoff = relieve::Cutoff::compact();
  options.threads = threads;
  return relieve::select(table, target, ranker, options);
}

Columns sorted(Columns columns) {
  std::sort(columns.begin(), columns.end());
  return columns;
}

TEST_CASE("a compact set has one of each family of near copies") {
  Random random(1);
  Eigen::MatrixXd X = gaussian(1500, 30, random);
  const Eigen::VectorXd y = 3 * X.col(0) + X.col(1) + X.col(2) + gaussian(1500, 1, random);
  for (Index j = 3; j < 12; ++j) X.col(j) = X.col(j % 3) + X.col(j) / 50;
  for (const relieve::Ranker& ranker : {relieve::Ranker(), relieve::Ranker(relieve::Criterion::jmi)}) {
    Columns families = compact(X, relieve::amounts(y), ranker).kept;
    for (Index& column : families) column = column < 12 ? column % 3 : column;
    CHECK(sorted(families) == Columns{0, 1, 2});
  }
}

TEST_CASE("a compact set keeps two close columns whose difference matters") {
  Random random(2);
  Eigen::MatrixXd X = gaussian(2000, 10, random);
  const Eigen::VectorXd change = X.col(1);
  X.col(1) = X.col(0) + change / 6;
  CHECK(sorted(compact(X, relieve::amounts(change)).kept) == Columns{0, 1});
}

TEST_CASE("a compact set keeps a pair that matters only together, at any thread count") {
  Random random(3);
  const Eigen::MatrixXd X = gaussian(800, 200, random);
  const relieve::Target target = signs(X.col(20).cwiseProduct(X.col(150)));
  const Selection selection = compact(X, target, {}, 1);
  CHECK(sorted(selection.kept) == Columns{20, 150});
  CHECK(selection.compact_curve[0].explained < 0.05);
  CHECK(selection.compact_curve[1].explained > 0.7);
  CHECK(compact(X, target, {}, 3).compact_curve.back().explained == selection.compact_curve.back().explained);
}

TEST_CASE("where the curve is level, a compact set takes the related columns and no others") {
  const std::vector<relieve::CompactPoint> curve{{1, 0.3}, {2, 0.5}, {3, 0.5}, {4, 0.5}, {5, 0.5}};
  CHECK(detail::chosen_count(curve, {0, 1, 2, 2, 2, 2}, 200, 10) == 2);
  CHECK(detail::chosen_count(curve, {0, 1, 2, 3, 4, 4}, 200, 10) == 4);
  CHECK(detail::chosen_count(curve, {0, 1, 2, 3, 4, 4}, 3000, 10) == 2);
}

TEST_CASE("a compact set is empty for noise, however wide") {
  Random random(4);
  int empty = 0;
  for (int table = 0; table < 10; ++table) {
    const simulated::Table noise = simulated::pure_noise(80, 500, random);
    empty += static_cast<int>(compact(noise.features, noise.target).kept.empty());
  }
  CHECK(empty >= 8);
}

TEST_CASE("a compact set is not empty where only a long table shows the effect") {
  Random random(5);
  const Eigen::MatrixXd X = gaussian(60'000, 4, random);
  CHECK(compact(X, signs(0.04 * X.col(2) + gaussian(60'000, 1, random))).kept == Columns{2});
}

TEST_CASE("a greedy method's default is the compact set, with its forced columns") {
  Random random(6);
  const Eigen::MatrixXd X = gaussian(500, 12, random);
  relieve::InformationOptions options;
  options.forced = {9};
  options.excluded = {1};
  const relieve::Ranker ranker(relieve::Criterion::mrmr, options);
  const Selection selection = relieve::select(X, signs(X.col(0) + X.col(1) / 2), ranker);
  CHECK(selection.kept == Columns{9, 0});
  CHECK(selection.selector.settings().at("cutoff") == "compact");
  relieve::SignificanceOptions test;
  test.cutoff = relieve::Cutoff::significance();
  CHECK(relieve::cutoff_for(ranker, test).needs_test());
  CHECK_THROWS_AS(relieve::cut(selection.ranking.scores, relieve::Cutoff::compact()), relieve::OptionError);
}

TEST_CASE("the nested models equal a separate fit for each count") {
  constexpr Index known = 300;
  constexpr Index rows = 340;
  constexpr Index parts = 8;
  Random random(7);
  const Eigen::MatrixXd X = gaussian(rows, 6, random);
  const Eigen::VectorXd y = X.rowwise().sum();
  detail::ModelTerms design{known};
  Eigen::MatrixXd terms(rows, 6);
  for (Index j = 0; j < 6; ++j) {
    design.add(detail::discretized(std::vector<double>(X.col(j).begin(), X.col(j).end()), false));
    terms.col(j) = design.terms[j].cast<double>();
  }
  const detail::Response response{1, {y.begin(), y.end()}};
  const Columns counts{1, 3, 6};
  const detail::NestedPredictions by_ridge = detail::ridge_predictions(design, response, counts, [] {});
  const detail::NestedPredictions by_neighbors =
      detail::neighbor_predictions(design, response, counts, [] {});
  const Eigen::MatrixXd steps = (16 * terms).array().round();
  for (std::size_t step = 0; step < counts.size(); ++step) {
    const Index count = counts[step];
    const Eigen::MatrixXd train = terms.topLeftCorner(known, count);
    const Eigen::MatrixXd gram = train.transpose() * train + 20 * Eigen::MatrixXd::Identity(count, count);
    const Eigen::VectorXd slopes = gram.llt().solve(train.transpose() * y.head(known));
    for (Index row = known; row < rows; ++row) {
      CHECK(by_ridge[step][row - known] == Approx(terms.row(row).head(count).dot(slopes)).margin(1e-4));
      const Eigen::VectorXd distances =
          (steps.rowwise() - steps.row(row)).leftCols(count).cwiseAbs().rowwise().sum();
      double sum = 0;
      for (Index part = 0; part < parts; ++part) {
        Index nearest = part;
        for (Index other = part; other < known; other += parts)
          nearest = distances[other] < distances[nearest] ? other : nearest;
        sum += y[nearest];
      }
      CHECK(by_neighbors[step][row - known] == Approx(sum / parts - y.head(known).mean()).margin(1e-9));
    }
  }
}

}  // namespace
}  // namespace compact_test

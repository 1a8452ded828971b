// The default method: what it finds, what it keeps out, and what it says about each column.
#include <Eigen/SparseCore>
#include <algorithm>
#include <cmath>
#include <vector>

#include "relieve/select.hpp"
#include "relieve/significance.hpp"
#include "select/tables.hpp"
#include "support/catch.hpp"

namespace automatic_test {
namespace {

using relieve::Evidence;
using relieve::Index;
using relieve::Random;
using relieve::Selection;
using simulated::signs;
using Columns = std::vector<Index>;

Columns sorted(Columns columns) {
  std::sort(columns.begin(), columns.end());
  return columns;
}

const relieve::AutomaticResult& found_in(const Selection& selection) {
  return selection.ranking.automatic.value();  // NOLINT(*-unchecked-optional-access)
}

const Evidence& evidence_of(const Selection& selection, Index column) {
  return found_in(selection).evidence[column];
}

/// At this level a seed's luck cannot add a noise column.
Selection strictly(const relieve::Features& table, const relieve::Target& target,
                   const relieve::Ranker& ranker = {}) {
  relieve::SelectOptions options;
  options.cutoff = relieve::Cutoff::significance(0.001);
  return relieve::select(table, target, ranker, options);
}

TEST_CASE("auto names each kind of evidence") {
  Random random(1);
  const Eigen::MatrixXd X = gaussian(3000, 30, random);
  const Eigen::ArrayXXd sign = X.array().sign();
  const Eigen::VectorXd y = -X.col(0).array() + X.col(1).array().abs() + sign.col(2) * sign.col(3) +
                            sign.col(4) * sign.col(5) * sign.col(6) + gaussian(3000, 1, random).array() / 2;
  const Selection selection = strictly(X, relieve::amounts(y));
  CHECK(sorted(selection.kept) == Columns{0, 1, 2, 3, 4, 5, 6});
  CHECK(evidence_of(selection, 0).kind == Evidence::Kind::alone);
  CHECK(evidence_of(selection, 0).correlation == Approx(-1 / std::sqrt(3.61)).margin(0.05));
  CHECK(evidence_of(selection, 1).kind == Evidence::Kind::alone);
  CHECK(std::isnan(evidence_of(selection, 1).correlation));
  CHECK(evidence_of(selection, 2).kind == Evidence::Kind::with_partner);
  CHECK(evidence_of(selection, 2).partners == Columns{3});
  CHECK(evidence_of(selection, 5).kind == Evidence::Kind::in_group);
  CHECK(evidence_of(selection, 5).partners == Columns{4, 6});
  const relieve::Ranking& ranking = selection.ranking;
  for (Index at = 1; at < 7; ++at)
    CHECK(ranking.scores[ranking.columns[at]] < ranking.scores[ranking.columns[at - 1]]);
}

TEST_CASE("auto sees a weak column once the strong ones are accounted for") {
  Random random(2);
  const Eigen::MatrixXd X = gaussian(600, 50, random);
  const Eigen::VectorXd y = X.leftCols(4).rowwise().sum() + 0.2 * X.col(4);
  const Selection selection = strictly(X, relieve::amounts(y));
  CHECK(sorted(selection.kept) == Columns{0, 1, 2, 3, 4});
  CHECK(evidence_of(selection, 4).kind == Evidence::Kind::beside_others);
}

TEST_CASE("auto does not keep a column for resembling one that it has found") {
  // Column 1 is the size of column 0, whose sign alone is related to the class.
  for (const double class_edge : {0.0, 2.2}) {
    Random random(5);
    Eigen::MatrixXd X = gaussian(4000, 6, random);
    const Eigen::ArrayXd risks = 0.3 * X.col(0).array().sign() + gaussian(4000, 1, random).array();
    X.col(1) = X.col(0).cwiseAbs();
    const Eigen::VectorXd y = (risks > class_edge).cast<double>();
    const Selection selection = strictly(X, relieve::classes(y));
    CHECK(evidence_of(selection, 0).kind == Evidence::Kind::alone);
    CHECK(selection.kept == Columns{0});
  }
}

TEST_CASE("auto finds a parity of five flags") {
  Random random(3);
  const Eigen::MatrixXd X = gaussian(1600, 20, random).array().sign();
  CHECK(sorted(strictly(X, signs(X.leftCols(5).rowwise().prod())).kept) == Columns{0, 1, 2, 3, 4});
}

TEST_CASE("auto is unmoved by outliers, and counts missing cells as a value") {
  Random random(4);
  Eigen::MatrixXd X = gaussian(500, 40, random);
  Eigen::VectorXd y = X.col(0) + gaussian(500, 1, random);
  for (Index row = 0; row < 500; ++row) {
    if (row % 30 == 0) X(row, 0) = -999;
    if (y[row] > 1 && row % 2 == 0) X(row, 1) = NAN;
  }
  y[7] = -1e300;
  CHECK(sorted(strictly(X, relieve::amounts(y)).kept) == Columns{0, 1});
}

TEST_CASE("auto keeps noise in about 5% of data sets at most") {
  constexpr int tables = 150;
  int with_noise = 0;
  Random random(5);
  for (int table = 0; table < tables; ++table) {
    Eigen::MatrixXd X = gaussian(160, 24, random);
    X.rightCols(12) = (X.rightCols(12).array() > 1.6).cast<double>();
    const Eigen::VectorXd y = (X.col(0) + gaussian(160, 1, random)).array().exp();
    const relieve::Target target =
        table % 2 == 0 ? relieve::Target(relieve::amounts(y)) : relieve::classes(y.array() > 6);
    const Columns kept = relieve::select(X, target).kept;
    with_noise +=
        static_cast<int>(std::any_of(kept.begin(), kept.end(), [](Index column) { return column > 0; }));
  }
  CHECK(with_noise <= 14);  // the 99th percentile of the count at a rate of 5%
}

TEST_CASE("auto ranks a repeat after the columns that add something") {
  Random random(6);
  Eigen::MatrixXd X = gaussian(2000, 10, random);
  const Eigen::VectorXd y = 3 * X.col(0) + X.col(1) + X.col(2) + X.col(3);
  X.col(4) = -2 * X.col(0);
  CHECK(relieve::rank(X, relieve::amounts(y)).columns[4] == 4);
}

TEST_CASE("auto points out a column that gives the target away") {
  Random random(7);
  Eigen::MatrixXd X = gaussian(400, 5, random);
  const Eigen::VectorXd y = X.col(0) + gaussian(400, 1, random) / 2;
  X.col(1) = y.array().exp();
  for (const relieve::Target& target : {relieve::Target(relieve::amounts(y)), relieve::Target(signs(y))}) {
    const Selection selection = relieve::select(X, target);
    CHECK(evidence_of(selection, 1).is_likely_leak);
    CHECK_FALSE(evidence_of(selection, 0).is_likely_leak);
  }
}

TEST_CASE(
    "auto finds a leak, and a weak column beside strong ones, in a long table on any number of threads") {
  constexpr Index rows = 70'000;
  Random random(12);
  Eigen::MatrixXd X = gaussian(rows, 4, random);
  const Eigen::VectorXd y = X.col(0) + X.col(1) / 400 + gaussian(rows, 1, random) / 20;
  relieve::AutomaticOptions options;
  options.threads = 1;
  const Selection alone = relieve::select(X, relieve::amounts(y), options);
  CHECK(evidence_of(alone, 1).kind == relieve::Evidence::Kind::beside_others);
  CHECK(alone.kept == std::vector<Index>{0, 1});
  options.threads = 3;
  CHECK(relieve::significance(X, relieve::amounts(y), options).p_values ==
        alone.significance.value_or(relieve::Significance()).p_values);
  X.col(2) = y;
  const Selection leaking = relieve::select(X, signs(y));
  CHECK(evidence_of(leaking, 2).is_likely_leak);
  CHECK_FALSE(evidence_of(leaking, 0).is_likely_leak);
}

TEST_CASE("auto does not depend on threads, storage or row order") {
  Random random(8);
  const Eigen::MatrixXd X = gaussian(700, 60, random).cwiseMax(0.5).array() - 0.5;
  const Eigen::VectorXd y = X.col(0) + X.col(1).cwiseProduct(X.col(2)) + gaussian(700, 1, random) / 3;
  relieve::AutomaticOptions options;
  options.threads = 1;
  const relieve::Significance plain = relieve::significance(X, relieve::amounts(y), options);
  options.threads = 3;
  CHECK(relieve::significance(X, relieve::amounts(y), options).p_values == plain.p_values);
  const Eigen::SparseMatrix<double> sparse = X.sparseView();
  CHECK(relieve::significance(sparse, relieve::amounts(y)).tested_scores.isApprox(plain.tested_scores, 1e-9));
  const Eigen::MatrixXd reversed = X.colwise().reverse();
  CHECK(relieve::significance(reversed, relieve::amounts(y.reverse()))
            .tested_scores.isApprox(plain.tested_scores, 1e-9));
}

TEST_CASE("auto says how many rows a sample left it") {
  Random random(9);
  const Eigen::MatrixXd X = gaussian(2000, 8, random);
  relieve::AutomaticOptions options;
  options.sample_rows = 300;
  const Selection selection = strictly(X, signs(X.col(3)), options);
  CHECK(selection.kept == Columns{3});
  CHECK(found_in(selection).coverage.rows == Approx(300).margin(1));
  CHECK(found_in(selection).coverage.paired_columns == 8);
  options.sample_rows = -1;
  CHECK_THROWS_AS(relieve::Ranker(options), relieve::OptionError);
}

TEST_CASE("auto answers where the groups leave Relief no neighbors") {
  Random random(10);
  const Eigen::MatrixXd X = gaussian(100, 4, random);
  const Eigen::VectorXd y = simulated::every(2, 100);
  CHECK(relieve::select(relieve::Features(X).with_groups(y), relieve::classes(y)).kept.empty());
}

}  // namespace
}  // namespace automatic_test

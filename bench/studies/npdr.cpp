// The table of docs/performance.md that sets Relief with covariates beside NPDR (Le, Dawkins and McKinney
// 2020). The argument is the number of data sets of each design.
#include <Eigen/Cholesky>
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

#include "relieve/select.hpp"
#include "select/designs.hpp"

using namespace relieve;
using namespace designs;

namespace {

using Pairs = std::vector<std::pair<Index, Index>>;

/// Each row with its nearest rows of any class, as many as MultiSURF's radius is expected to hold.
Pairs neighbor_pairs(const Eigen::MatrixXd& cells) {
  const auto count = static_cast<Index>(0.3085 * static_cast<double>(cells.rows() - 1));
  Pairs pairs;
  for (Index row = 0; row < cells.rows(); ++row) {
    const Eigen::VectorXd nearness = -(cells.rowwise() - cells.row(row)).cwiseAbs().rowwise().sum();
    const std::vector<Index> order = ranking_of(nearness);
    for (Index place = 1; place <= count; ++place) pairs.emplace_back(row, order[place]);
  }
  return pairs;
}

Eigen::VectorXd diffs_of(const Eigen::VectorXd& values, const Pairs& pairs) {
  Eigen::VectorXd diffs(pairs.size());
  for (Index at = 0; at < diffs.size(); ++at)
    diffs[at] = std::abs(values[pairs[at].first] - values[pairs[at].second]);
  return diffs;
}

/// The last coefficient over its standard error, in a logistic or a linear regression.
double last_z(const Eigen::MatrixX4d& terms, const Eigen::VectorXd& response, bool is_logistic) {
  Eigen::Vector4d slopes = Eigen::Vector4d::Zero();
  Eigen::Matrix4d information;
  for (int step = 0; step < (is_logistic ? 5 : 1); ++step) {
    Eigen::ArrayXd means = terms.lazyProduct(slopes);
    if (is_logistic) means = 1 / (1 + (-means).exp());
    const Eigen::VectorXd weights =
        is_logistic ? (means * (1 - means)).eval() : Eigen::ArrayXd::Ones(means.size());
    information = terms.transpose().lazyProduct(weights.asDiagonal() * terms);
    slopes += information.llt().solve(terms.transpose().lazyProduct(response - means.matrix()));
  }
  const double variance = is_logistic ? 1 : (response - terms.lazyProduct(slopes)).array().square().mean();
  return slopes[3] / std::sqrt(variance * information.llt().solve(Eigen::Vector4d::UnitW())[3]);
}

/// Regresses the pairs' diffs in the target on those in the covariates and in one column at a time. A column
/// is kept by a one-sided test at Bonferroni's level.
Selection npdr(const Study& study) {
  Eigen::MatrixXd cells = study.cells.rowwise() - study.cells.colwise().mean();
  cells.colwise().normalize();
  const Pairs pairs = neighbor_pairs(cells);
  const Eigen::MatrixXd covariates = study.target.covariates().value_or(study.features).to_matrix();
  Eigen::VectorXd target(cells.rows());
  for (Index row = 0; row < cells.rows(); ++row)
    target[row] = study.target.is_classes() ? study.target.codes()[row] : study.target.values()[row];
  Eigen::MatrixX4d terms = Eigen::MatrixX4d::Ones(detail::size_of(pairs), 4);
  terms.col(1) = diffs_of(covariates.col(0), pairs).cwiseMin(1);
  terms.col(2) = diffs_of(covariates.col(1), pairs);
  Eigen::VectorXd scores(cells.cols());
  for (Index j = 0; j < cells.cols(); ++j) {
    terms.col(3) = diffs_of(cells.col(j), pairs);
    scores[j] = last_z(terms, diffs_of(target, pairs), study.target.is_classes());
  }
  Selection found;
  found.ranking.columns = ranking_of(scores);
  for (const Index j : found.ranking.columns) {
    if (std::erfc(scores[j] / std::sqrt(2.0)) / 2 * static_cast<double>(cells.cols()) <= 0.05)
      found.kept.push_back(j);
  }
  return found;
}

/// Prints the shares of the true columns that are ranked first and kept, and of the data sets that keep
/// noise.
template <class Method>
void measure(const Design& design, int count, const Method& method) {
  const auto is_true = [&](Index column) { return column < design.true_columns; };
  Index first = 0;
  Index kept = 0;
  int with_noise = 0;
  for (int seed = 0; seed < count; ++seed) {
    const Selection found = method(simulate(design, seed));
    const auto ranking = found.ranking.columns.begin();
    first += std::count_if(ranking, ranking + design.true_columns, is_true);
    kept += std::count_if(found.kept.begin(), found.kept.end(), is_true);
    with_noise += static_cast<int>(!std::all_of(found.kept.begin(), found.kept.end(), is_true));
  }
  const auto all = static_cast<double>(count * design.true_columns);
  std::printf(" %.0f, %.0f, %.0f |", 100 * static_cast<double>(first) / all,
              100 * static_cast<double>(kept) / all, 100.0 * with_noise / count);
}

}  // namespace

int main(int count, char** arguments) {
  using C = Confounding;
  using O = Outcome;
  const int data_sets = count > 1 ? static_cast<int>(std::strtol(arguments[1], nullptr, 10)) : 100;
  const std::pair<const char*, Design> named[] = {
      {"two classes, linear", {O::two_classes, C::linear, Cells::normal, 1.2}},
      {"two classes, curved", {O::two_classes, C::curved, Cells::normal, 1.2}},
      {"two classes, linear, a product", {O::two_classes, C::linear, Cells::normal, 3, 2, 400, 30, true}},
      {"regression, linear", {O::amounts, C::linear, Cells::normal, 0.6}},
      {"regression, a step, genotypes", {O::amounts, C::step, Cells::genotypes, 0.6}},
      {"regression, linear, a product", {O::amounts, C::linear, Cells::normal, 1, 2, 400, 30, true}}};
  std::printf("| Design | NPDR | MultiSURF | ReliefF or RReliefF | Default |\n|---|--:|--:|--:|--:|\n");
  for (const auto& [name, design] : named) {
    std::printf("| %s |", name);
    measure(design, data_sets, npdr);
    const ReliefMethod by_k = design.outcome == O::amounts ? ReliefMethod::rrelieff : ReliefMethod::relieff;
    for (const Ranker& ranker : {Ranker(ReliefMethod::multisurf), Ranker(by_k), Ranker()})
      measure(design, data_sets,
              [&](const Study& study) { return select(study.features, study.target, ranker); });
    std::printf("\n");
    std::fflush(stdout);
  }
}

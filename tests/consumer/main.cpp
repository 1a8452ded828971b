// Runs ReliefF and mRMR on a table with missing cells. Every build must print the same.
#include <cmath>
#include <cstdio>
#include <limits>
#include <relieve/relieve.hpp>
#include <vector>

int main() {
  relieve::Random random(7);
  Eigen::MatrixXd X(600, 6);
  std::vector<int> labels;
  for (relieve::Index row = 0; row < X.rows(); ++row) {
    for (relieve::Index column = 0; column < X.cols(); ++column) X(row, column) = random.uniform();
    labels.push_back(X(row, 2) > 0.5 ? 1 : 0);
    if (row % 9 == 0) X(row, random.below(X.cols())) = std::numeric_limits<double>::quiet_NaN();
  }

  relieve::ReliefOptions options;
  options.sampler = relieve::stratified_sampler(400);
  const relieve::ReliefResult result = relieve::relieff(X, labels, options);
  for (const double weight : result.weights) std::printf("%.9f\n", weight);

  const auto picked = relieve::mrmr(X, relieve::classes(labels), 3).features;
  for (const relieve::Index column : picked) std::printf("%td\n", column);
  return result.ranking[0] == 2 && picked[0] == 2 && std::isfinite(result.weights.sum()) ? 0 : 1;
}

// mRMR passes over a near copy of a column that it has already picked.
#include <iostream>
#include <relieve/relieve.hpp>

int main() {
  Eigen::MatrixXd X = Eigen::MatrixXd::Random(1000, 8);
  X.col(1) = X.col(0) + 0.05 * X.col(1);
  const Eigen::VectorXd y = 1.5 * X.col(0) + X.col(6);

  const relieve::Picks alone = relieve::mim(X, relieve::amounts(y), 2);
  const relieve::Picks together = relieve::mrmr(X, relieve::amounts(y), 2);
  std::cout << "by relevance alone: " << alone.features[0] << " and " << alone.features[1] << '\n'
            << "by mRMR: " << together.features[0] << " and " << together.features[1] << '\n';
}

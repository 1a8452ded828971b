// RReliefF weighs columns against a real target, here with nearer neighbors counting more.
#include <iostream>
#include <relieve/relieve.hpp>

int main() {
  const Eigen::MatrixXd X = Eigen::MatrixXd::Random(400, 8);
  const Eigen::VectorXd y = X.col(1).array() * X.col(4).array();

  relieve::ReliefOptions options;
  options.neighbors = 30;
  options.sigma = 10;
  const relieve::ReliefResult result = relieve::rrelieff(X, y, options);
  std::cout << "the best columns are " << result.ranking[0] << " and " << result.ranking[1] << '\n';
}

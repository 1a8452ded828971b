// ReliefF finds two columns that say nothing alone: the class is the XOR of their signs.
#include <iostream>
#include <relieve/relieve.hpp>
#include <string>
#include <vector>

int main() {
  const Eigen::MatrixXd X = Eigen::MatrixXd::Random(400, 8);  // rows are samples, columns are features
  std::vector<std::string> labels;
  labels.reserve(X.rows());
  for (const auto& row : X.rowwise()) labels.emplace_back(row[2] * row[5] > 0 ? "alike" : "opposite");

  const relieve::ReliefResult result = relieve::relieff(X, labels);
  for (const relieve::Index column : result.ranking) {
    std::cout << "column " << column << " weighs " << result.weights[column] << '\n';
  }
}

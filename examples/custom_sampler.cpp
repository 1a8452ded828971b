// A sampler of your own: every row of a rare class is a query, and a tenth of the others.
#include <iostream>
#include <relieve/relieve.hpp>
#include <vector>

int main() {
  const Eigen::MatrixXd X = Eigen::MatrixXd::Random(1000, 8);
  const Eigen::ArrayXi labels = (X.col(3).array() > 0.9).cast<int>();

  relieve::ReliefOptions options;
  options.sampler = [](const relieve::Target& target, relieve::Random& random) {
    std::vector<relieve::Index> rows;
    for (relieve::Index row = 0; row < target.size(); ++row) {
      if (target.codes()[row] == 1 || random.below(10) == 0) rows.push_back(row);
    }
    return rows;
  };
  const relieve::ReliefResult result = relieve::relieff(X, labels, options);
  std::cout << "the best column is " << result.ranking[0] << ", with " << result.notes.rows_not_queried
            << " rows not queried\n";
}

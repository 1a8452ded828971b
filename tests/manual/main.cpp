// Runs each page of the manual on a small table of three classes.
#include "manual/pages.hpp"

int main() {
  relieve::Random random(1);
  Eigen::MatrixXd X(90, 24);
  std::vector<int> labels(X.rows());
  Eigen::VectorXd y(X.rows());
  for (relieve::Index row = 0; row < X.rows(); ++row) {
    for (relieve::Index column = 0; column < X.cols(); ++column) X(row, column) = random.uniform();
    y[row] = X(row, 0) + X(row, 1);
    labels[row] = static_cast<int>(y[row] > 0.8) + static_cast<int>(y[row] > 1.2);
  }

  int failures = 0;
  for (const Page& page : manual_pages()) {
    try {
      page.run(X, labels, y);
    } catch (const std::exception& error) {
      std::cerr << "\nThe page " << page.name << " threw: " << error.what() << '\n';
      ++failures;
    }
  }
  return failures == 0 ? 0 : 1;
}

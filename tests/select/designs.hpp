// Simulated studies with covariates or censoring, and the textbook tests that their power is measured
// against.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "relieve/target.hpp"
#include "support/normal.hpp"

namespace designs {

using relieve::Index;
using relieve::Random;

/// How the target, and every second column, follow a batch and an age.
enum class Confounding {
  none,     ///< there are no covariates
  linear,   ///< a column shifts by several of its own deviations
  curved,   ///< a parabola, and a slope that differs by batch
  step,     ///< a threshold of age
  spread,   ///< linear, and the noise's deviation changes too
  gaps,     ///< linear, with a tenth of the covariates' cells missing
  matched,  ///< the batches are pairs of rows
};

enum class Cells { normal, log_normal, genotypes, rare_alleles, categories };
enum class Outcome { two_classes, rare_class, four_classes, amounts, counts, survival, rare_events, yearly };

struct Design {
  Outcome outcome;
  Confounding confounding;
  Cells cells = Cells::normal;
  /// Of each true column, for a deviation of it. They come first.
  double effect = 1;
  Index true_columns = 2;
  Index rows = 240;
  Index columns = 60;
  /// Whether the first two columns act only through their product.
  bool interacts = false;
};

struct Study {
  Eigen::MatrixXd cells;
  relieve::Features features;
  relieve::Target target;
};

inline double confounder(Confounding confounding, double batch, double age) {
  switch (confounding) {
    case Confounding::none: return 0;
    case Confounding::curved: return 0.6 * (age * age - 1) + 0.8 * (batch - 1) * age;
    case Confounding::step: return age > 0.4 ? 1.3 : -0.7;
    default: return 0.8 * (batch - 1) + 0.7 * age;
  }
}

inline double flag(double log_odds, Random& random) {
  return static_cast<double>(random.uniform() * (1 + std::exp(-log_odds)) < 1);
}

inline double exponential(Random& random) { return -std::log(1 - random.uniform()); }

inline double draw_cell(Cells cells, double shift, double spread, Random& random) {
  switch (cells) {
    case Cells::normal: return 2 * shift + spread * normal(random);
    case Cells::log_normal: return std::exp(shift + spread * normal(random));
    case Cells::genotypes: return flag(shift - 0.8, random) + flag(shift - 0.8, random);
    case Cells::rare_alleles: return flag(shift - 4.5, random) + flag(shift - 4.5, random);
    default: return std::floor(5 / (1 + std::exp(-shift - 1.7 * normal(random))));
  }
}

/// The value on the scale on which the target follows it.
inline double effect_of(Cells cells, double cell) {
  if (cells == Cells::categories) return 2 * std::fmod(cell, 2) - 0.8;
  return cells == Cells::log_normal ? std::log(cell) : cells == Cells::normal ? cell : 1.6 * cell;
}

inline double draw_outcome(Outcome outcome, double predictor, double spread, Random& random) {
  switch (outcome) {
    case Outcome::two_classes: return flag(predictor, random);
    case Outcome::rare_class: return flag(predictor - 3.3, random);
    case Outcome::four_classes: return flag(predictor, random) + 2 * flag(predictor / 2 - 1, random);
    case Outcome::amounts: return 2 * (predictor + spread * normal(random));
    case Outcome::counts: return std::floor(std::exp(predictor / 2 - 0.5) * exponential(random));
    default: return std::exp(-predictor) * exponential(random);
  }
}

/// In a survival study, the last two columns decide who is censored.
inline Study simulate(const Design& design, std::uint64_t seed) {
  Random random(seed, 1);
  const Confounding confounding = design.confounding;
  const Index rows = design.rows;
  Eigen::MatrixXd cells(rows, design.columns);
  Eigen::MatrixXd covariates(rows, 2);
  std::vector<double> outcomes(rows);
  std::vector<bool> events(rows);
  for (Index row = 0; row < rows; ++row) {
    const bool is_matched = confounding == Confounding::matched;
    const auto batch = static_cast<double>(is_matched ? row / 2 % 3 : random.below(3));
    const double age = normal(random);
    const double shift = confounder(confounding, batch, age);
    const double spread = confounding == Confounding::spread ? std::exp(0.5 * age + 0.4 * (batch - 1)) : 1;
    for (Index j = 0; j < design.columns; ++j)
      cells(row, j) = j % 2 == 1 && j >= design.true_columns ? draw_cell(design.cells, shift, spread, random)
                                                             : draw_cell(design.cells, 0, 1, random);
    double predictor = shift;
    if (design.interacts) predictor += design.effect * cells(row, 0) * cells(row, 1);
    for (Index j = design.interacts ? 2 : 0; j < design.true_columns; ++j)
      predictor += design.effect * effect_of(design.cells, cells(row, j));
    outcomes[row] = draw_outcome(design.outcome, predictor, spread, random);
    if (design.outcome >= Outcome::survival) {
      const double leaving = effect_of(design.cells, cells(row, design.columns - 1)) / 2 +
                             effect_of(design.cells, cells(row, design.columns - 2));
      const double end =
          (design.outcome == Outcome::rare_events ? 0.05 : 2) * std::exp(leaving) * exponential(random);
      if (design.outcome == Outcome::yearly) outcomes[row] = std::ceil(2 * outcomes[row]) / 2;
      events[row] = outcomes[row] <= end;
      if (!events[row]) outcomes[row] = design.outcome == Outcome::yearly ? std::floor(2 * end) / 2 : end;
    }
    const Index pair = row / 2;
    covariates(row, 0) = is_matched ? static_cast<double>(pair) : batch;
    covariates(row, 1) = 50 + 10 * age;
    for (Index j = 0; confounding == Confounding::gaps && j < 2; ++j) {
      if (random.below(10) == 0) covariates(row, j) = std::nan("");
    }
  }
  relieve::Target target = design.outcome >= Outcome::survival  ? relieve::survival(outcomes, events)
                           : design.outcome >= Outcome::amounts ? relieve::Target(relieve::amounts(outcomes))
                                                                : relieve::Target(relieve::classes(outcomes));
  if (confounding != Confounding::none)
    target = target.with_covariates(relieve::Features(covariates).with_categorical({0}));
  const relieve::Features features = Eigen::MatrixXd(cells);
  return {cells, design.cells == Cells::categories ? features.with_all_categorical() : features, target};
}

/// The values less their least-squares fit on the batch and the age.
inline std::vector<double> residuals_of(std::vector<double> values, const Eigen::MatrixXd& covariates) {
  const auto centered_in_batches = [&](std::vector<double> own) {
    double sums[3] = {};
    double sizes[3] = {};
    for (Index row = 0; row < covariates.rows(); ++row) {
      sums[std::lround(covariates(row, 0))] += own[row];
      ++sizes[std::lround(covariates(row, 0))];
    }
    for (Index row = 0; row < covariates.rows(); ++row)
      own[row] -= sums[std::lround(covariates(row, 0))] / sizes[std::lround(covariates(row, 0))];
    return own;
  };
  std::vector<double> ages(values.size());
  for (Index row = 0; row < covariates.rows(); ++row) ages[row] = covariates(row, 1);
  ages = centered_in_batches(ages);
  values = centered_in_batches(values);
  const double slope = std::inner_product(ages.begin(), ages.end(), values.begin(), 0.0) /
                       std::inner_product(ages.begin(), ages.end(), ages.begin(), 0.0);
  for (Index row = 0; row < covariates.rows(); ++row) values[row] -= slope * ages[row];
  return values;
}

/// The t test of a column in a linear model with the covariates, as a normal deviate. The target is amounts
/// or two classes, and no covariate is missing.
inline double linear_model_z(const Study& study, Index column) {
  const Eigen::MatrixXd covariates = study.target.covariates().value_or(study.features).to_matrix();
  std::vector<double> x(covariates.rows());
  for (Index row = 0; row < covariates.rows(); ++row) x[row] = study.cells(row, column);
  x = residuals_of(x, covariates);
  const std::vector<int>& codes = study.target.codes();
  const std::vector<double> y = residuals_of(
      codes.empty() ? study.target.values() : std::vector<double>(codes.begin(), codes.end()), covariates);
  const auto dot = [](const auto& a, const auto& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  const double explained = dot(x, y) * dot(x, y) / (dot(x, x) * dot(y, y));
  return std::sqrt(-(static_cast<double>(x.size()) - 5.5) * std::log1p(-explained));
}

/// The score test of Cox's model on one column, straight from its definition.
inline double cox_z(const Study& study, Index column) {
  const std::vector<double>& times = study.target.times();
  double score = 0;
  double information = 0;
  for (Index row = 0; row < study.target.size(); ++row) {
    if (!study.target.events()[row]) continue;
    double moments[3] = {};
    for (Index other = 0; other < study.target.size(); ++other) {
      if (times[other] < times[row]) continue;
      moments[0] += 1;
      moments[1] += study.cells(other, column);
      moments[2] += study.cells(other, column) * study.cells(other, column);
    }
    score += study.cells(row, column) - moments[1] / moments[0];
    information += moments[2] / moments[0] - std::pow(moments[1] / moments[0], 2);
  }
  return std::abs(score) / std::sqrt(information);
}

}  // namespace designs

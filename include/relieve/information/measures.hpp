// Entropy and mutual information, in nats.
//
// Where a table stands for a variable, its columns are taken jointly.
#pragma once

#include "relieve/core/target.hpp"
#include "relieve/information/options.hpp"

namespace relieve {

/// H(a), from the counts of its levels as they are.
double entropy(const Features& a, const BinningOptions& options = {});
double entropy(const Target& target, const BinningOptions& options = {});

/// I(a;b).
double mutual_information(const Features& a, const Features& b, const InformationOptions& options = {});
double mutual_information(const Features& a, const Target& target, const InformationOptions& options = {});

/// I(a;b|given).
double conditional_mutual_information(const Features& a, const Features& b, const Features& given,
                                      const InformationOptions& options = {});
double conditional_mutual_information(const Features& a, const Target& target, const Features& given,
                                      const InformationOptions& options = {});

/// I(X;Y) for each column X.
Eigen::VectorXd relevance(const Features& table, const Target& target,
                          const InformationOptions& options = {});

/// The symmetric matrix of the information between each pair of columns, each with itself included.
Eigen::MatrixXd mutual_information_matrix(const Features& table, const InformationOptions& options = {});

}  // namespace relieve

#ifndef RELIEVE_SEPARATE_COMPILATION
#include "relieve/information/measures_impl.hpp"
#endif

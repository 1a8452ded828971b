// The methods by name, and the library's options for them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "read/dataset.hpp"
#include "relieve/relief/iterated.hpp"
#include "relieve/relief/methods.hpp"
#include "relieve/relief/turf.hpp"
#include "relieve/select/ranker.hpp"
#include "request.hpp"

namespace relieve::cli {

/// Of the Relief family or of the mRMR family.
struct Method {
  std::string name;
  std::string title;
  /// Empty for the mRMR family.
  std::optional<ReliefMethod> relief;
  Criterion criterion = Criterion::mim;
};

Method method_named(const std::string& name);

/// ReliefF or RReliefF.
Method default_method(const Target& target);

/// A ranking, with the most that the method has to say about it.
struct Ranked {
  Ranking ranking;
  std::optional<ReliefResult> relief{};
  /// For several methods, each one's ranking.
  std::vector<std::vector<Index>> parts{};
};

/// The requested methods, with every name in their options looked up in the data set.
class Methods {
 public:
  Methods(const Request& request, const Dataset& data, const Target& target);

  [[nodiscard]] const std::vector<Method>& all() const { return methods_; }
  [[nodiscard]] bool uses_relief() const;
  [[nodiscard]] bool uses_information() const;
  /// Whether any of the Relief methods among them uses this Relief option.
  [[nodiscard]] bool heeds(const std::string& option) const;
  /// Say, "MultiSURF with TuRF".
  [[nodiscard]] std::string title() const;

  /// The same options for another method.
  [[nodiscard]] Methods only(const Method& method) const;
  /// The same methods for the prepared table.
  [[nodiscard]] Methods after(const Preparation& preparation) const;

  /// For the library's selection and checks. Several methods give their combined ranks.
  [[nodiscard]] Ranker ranker() const;

  /// A greedy method makes `depth` picks. Relief finds each row's contributions if asked.
  [[nodiscard]] Ranked rank(const Features& table, const Target& target, Index depth,
                            const Execution& execution, bool contributions = false) const;

 private:
  [[nodiscard]] Ranked weigh_columns(const Features& table, const Target& target, const Execution& execution,
                                     bool contributions) const;
  [[nodiscard]] Ranked combine(const Features& table, const Target& target, Index depth,
                               const Execution& execution) const;

  std::vector<Method> methods_;
  Numbers weights_;
  IteratedOptions relief_;
  bool is_iterated_;
  std::optional<TurfOptions> turf_;
  InformationOptions information_;
};

}  // namespace relieve::cli

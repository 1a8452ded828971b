// The choice of the rows that are queries.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "relieve/core/random.hpp"
#include "relieve/core/scores.hpp"
#include "relieve/core/target.hpp"

namespace relieve {

/// A rule that picks rows, cheap to copy. The default picks each row once; samplers.hpp has the other
/// ready-made ones.
class Sampler {
 public:
  Sampler() = default;

  /// Your own rule: a callable that returns row numbers, in any order. A row given twice counts twice.
  /// It may be called from several threads at once, and should take all its randomness from `Random`.
  template <class Rule, class = std::enable_if_t<!std::is_same_v<Rule, Sampler>>>
  Sampler(Rule rule) : rule_(checked(std::move(rule))) {}  // NOLINT(*-explicit-*)

  /// The rows picked: at least one, and each of them a row of the target, or an `OptionError`.
  [[nodiscard]] std::vector<Index> draw(const Target& target, std::uint64_t seed) const {
    detail::require<DataError>(target.size() > 0, "the target has no rows to sample");
    if (!rule_) return detail::first_numbers(target.size());
    Random random(seed);
    std::vector<Index> rows = (*rule_)(target, random);
    detail::require(!rows.empty(), "the sampler picked no rows");
    for (const Index row : rows) detail::require_in_range(row, target.size(), "sampled row");
    return rows;
  }

 private:
  using Function = std::function<std::vector<Index>(const Target&, Random&)>;

  template <class Rule>
  static std::shared_ptr<const Function> checked(Rule rule) {
    constexpr bool fits = std::is_invocable_r_v<std::vector<Index>, const Rule&, const Target&, Random&>;
    static_assert(fits,
                  "a sampler must be callable, without being mutable, as "
                  "std::vector<relieve::Index>(const relieve::Target&, relieve::Random&)");
    if constexpr (fits) return std::make_shared<const Function>(std::move(rule));
    return nullptr;
  }

  std::shared_ptr<const Function> rule_;
};

}  // namespace relieve

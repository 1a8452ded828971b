// What the features should predict: classes or amounts.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <map>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "relieve/core/features.hpp"

namespace relieve {

/// A value for each row, either a class or a real amount. Make one with `classes` or `amounts`.
class Target {
 public:
  [[nodiscard]] Index size() const {
    return is_classes_ ? detail::size_of(codes_) : detail::size_of(values_);
  }
  [[nodiscard]] bool is_classes() const { return is_classes_; }

  /// Each row's class, numbered from 0 in the labels' sorted order. Empty for amounts.
  [[nodiscard]] const std::vector<int>& codes() const { return codes_; }
  /// The rows in each class. After `take_rows` a class may have none. Empty for amounts.
  [[nodiscard]] const std::vector<Index>& class_sizes() const { return class_sizes_; }
  [[nodiscard]] int class_count() const { return static_cast<int>(class_sizes_.size()); }
  /// Each row's amount. Empty for classes.
  [[nodiscard]] const std::vector<double>& values() const { return values_; }

  /// These rows, in this order. Classes keep their numbers.
  [[nodiscard]] Target take_rows(const std::vector<Index>& rows) const {
    Target part(is_classes_);
    part.class_sizes_.resize(class_sizes_.size());
    for (const Index row : rows) {
      detail::require_in_range(row, size(), "row");
      if (is_classes_) {
        part.codes_.push_back(codes_[row]);
        ++part.class_sizes_[codes_[row]];
      } else {
        part.values_.push_back(values_[row]);
      }
    }
    return part;
  }

 private:
  friend class Classes;
  friend class Amounts;

  explicit Target(bool is_classes) : is_classes_(is_classes) {}

  static void require_known(double value, Index row) {
    if (std::isfinite(value)) return;
    throw DataError(detail::message("the target is ", std::isnan(value) ? "missing" : "infinite", " in row ",
                                    row, "; leave that row out"),
                    row);
  }

  bool is_classes_;
  std::vector<int> codes_;
  std::vector<Index> class_sizes_;
  std::vector<double> values_;
};

namespace detail {

template <class Sequence>
using ItemOf = std::decay_t<decltype(*std::begin(std::declval<const Sequence&>()))>;

/// Calls `visit(item, row)` along a standard container, an array or an Eigen vector.
template <class Sequence, class Visit>
void for_each_item(const Sequence& items, Visit visit) {
  Index row = 0;
  if constexpr (is_eigen<Sequence>) {
    require<DataError>(items.rows() <= 1 || items.cols() <= 1, "the target must be a vector, not ",
                       items.rows(), " x ", items.cols());
    const auto& evaluated = items.eval();
    for (; row < evaluated.size(); ++row) visit(evaluated.data()[row], row);
  } else {
    for (const auto& item : items) visit(item, row++);
  }
}

template <class Sequence, class = void>
struct LabelOf {
  using Item = ItemOf<Sequence>;
  using Type = std::conditional_t<std::is_pointer_v<Item>, std::string_view, Item>;
};

template <class Sequence>
struct LabelOf<Sequence, std::enable_if_t<is_eigen<Sequence>>> {
  using Type = typename Sequence::Scalar;
};

/// Numbers labels in the order they arrive.
template <class Label>
class Arrivals {
 public:
  int number_of(const Label& label) {
    if constexpr (std::is_arithmetic_v<Label>) {
      // Labels such as 0, 1 and 2 are looked up once.
      const auto value = static_cast<double>(label);
      if (value >= 0 && value < small_count && static_cast<Label>(static_cast<int>(value)) == label) {
        std::optional<int>& number = small_[static_cast<int>(value)];
        if (!number) number = look_up(label);
        return *number;
      }
    }
    return look_up(label);
  }

  /// For each number, its label's place in sorted order.
  [[nodiscard]] std::vector<int> places() const {
    std::vector<int> sorted(numbers_.size());
    int next = 0;
    for (const auto& entry : numbers_) sorted[entry.second] = next++;
    return sorted;
  }

 private:
  static constexpr int small_count = 100;

  int look_up(const Label& label) {
    return numbers_.try_emplace(label, static_cast<int>(numbers_.size())).first->second;
  }

  std::map<Label, int> numbers_;
  std::array<std::optional<int>, small_count> small_{};
};

}  // namespace detail

/// A target of classes. A container or Eigen vector of anything ordered by `<` converts to it, though not one
/// that holds fractions: those are more likely amounts given to the wrong method, and need `classes`.
class Classes : public Target {
 public:
  template <class Labels, class = std::enable_if_t<!std::is_base_of_v<Target, Labels>>>
  Classes(const Labels& labels, bool allow_fractions = false) : Target(true) {  // NOLINT(*-explicit-*)
    using Label = typename detail::LabelOf<Labels>::Type;
    detail::Arrivals<Label> arrivals;
    codes_.resize(std::size(labels));
    detail::for_each_item(labels, [&](const Label& label, Index row) {
      if constexpr (std::is_floating_point_v<Label>)
        require_label(static_cast<double>(label), row, allow_fractions);
      codes_[row] = arrivals.number_of(label);
    });
    const std::vector<int> sorted = arrivals.places();
    class_sizes_.resize(sorted.size());
    for (int& code : codes_) ++class_sizes_[code = sorted[code]];
  }

  Classes(const Target& target) : Target(target) {  // NOLINT(*-explicit-*)
    detail::require(is_classes(), "this method needs classes, and the target holds amounts");
  }

 private:
  static void require_label(double label, Index row, bool allow_fractions) {
    require_known(label, row);
    if (allow_fractions || label == std::floor(label)) return;
    throw DataError(
        detail::message(
            "the target holds ", label, " in row ", row,
            ": for amounts use a method such as rrelieff, and if these are labels, pass classes(y)"),
        row);
  }
};

/// A target of real amounts. A container or Eigen vector of numbers converts to it.
class Amounts : public Target {
 public:
  template <class Values, class = std::enable_if_t<!std::is_base_of_v<Target, Values>>>
  Amounts(const Values& values) : Target(false) {  // NOLINT(*-explicit-*)
    detail::for_each_item(values, [&](auto value, Index row) {
      values_.push_back(static_cast<double>(value));
      require_known(values_.back(), row);
    });
  }

  Amounts(const Target& target) : Target(target) {  // NOLINT(*-explicit-*)
    detail::require(!is_classes(), "this method needs amounts, and the target holds classes");
  }
};

template <class Labels>
Classes classes(const Labels& labels) {
  if constexpr (std::is_base_of_v<Target, Labels>) {
    return labels;
  } else {
    return {labels, true};
  }
}

template <class Values>
Amounts amounts(const Values& values) {
  return values;
}

namespace detail {

inline void require_cells(const Features& table) {
  const volatile double probe = missing;  // Clang's flag sets no macro for config.hpp to see
  require(std::isnan(probe), "relieve reads NaN as a missing cell: compile without -fno-honor-nans");
  require<DataError>(table.rows() > 0, "the table has no rows");
  require<DataError>(table.cols() > 0, "the table has no columns");
}

/// The checks that every method makes first: the sizes agree and the target varies.
inline void require_usable(const Features& table, const Target& target) {
  require_cells(table);
  require<DataError>(target.size() == table.rows(), "the table has ", table.rows(),
                     " rows and the target has ", target.size());
  if (target.is_classes()) {
    require<DataError>(target.class_sizes()[target.codes()[0]] < target.size(),
                       "the target has one class; at least two are needed");
  } else {
    const std::vector<double>& values = target.values();
    require<DataError>(std::any_of(values.begin(), values.end(), [&](double v) { return v != values[0]; }),
                       "the target is constant: every row holds ", values[0]);
  }
}

}  // namespace detail
}  // namespace relieve

// Numbering distinct texts in order of arrival.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "relieve/core/config.hpp"

namespace relieve::cli::reading {

/// A hash table that allocates nothing per entry, since a column of identifiers brings millions.
class Dictionary {
 public:
  static constexpr Index absent = -1;

  [[nodiscard]] Index size() const { return detail::size_of(starts_) - 1; }
  std::string_view operator[](Index number) const {
    return {texts_.data() + starts_[number], starts_[number + 1] - starts_[number]};
  }

  [[nodiscard]] Index find(std::string_view text) const { return slots_[slot_of(text)]; }

  /// The text's number. A new text gets the one that `size()` gave before.
  Index add(std::string_view text) {
    Index& slot = slots_[slot_of(text)];
    if (slot != absent) return slot;
    slot = size();
    texts_ += text;
    starts_.push_back(texts_.size());
    if (2 * size() > detail::size_of(slots_)) grow();
    return size() - 1;
  }

 private:
  [[nodiscard]] std::size_t slot_of(std::string_view text) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = std::hash<std::string_view>()(text) & mask;
    while (slots_[slot] != absent && (*this)[slots_[slot]] != text) slot = (slot + 1) & mask;
    return slot;
  }

  void grow() {
    slots_.assign(2 * slots_.size(), absent);
    for (Index number = 0; number < size(); ++number) slots_[slot_of((*this)[number])] = number;
  }

  std::string texts_;
  std::vector<std::size_t> starts_{0};
  std::vector<Index> slots_ = std::vector<Index>(16, absent);
};

}  // namespace relieve::cli::reading

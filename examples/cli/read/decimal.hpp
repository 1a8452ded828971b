// Choosing a file's decimal mark.
#pragma once

#include <string>

#include "cells.hpp"
#include "messages.hpp"

namespace relieve::cli::reading {

/// Numbers that read only one way, such as 2.5 or 0,125, decide for those that read two ways, such as 1,234.
class DecimalVote {
 public:
  explicit DecimalVote(char separator) : separator_(separator) {}

  void count(std::string_view record, Index line) {
    if (points_ + commas_ > 0 && bytes_ > enough_bytes) return;
    bytes_ += record.size();
    const auto holds = [](std::string_view text, char byte) {
      return text.find(byte) != std::string_view::npos;
    };
    if (!holds(record, '.') && !holds(record, separator_ == ',' ? '"' : ',')) return;
    for (Cells cells(record, separator_); !cells.is_done() && points_ + commas_ < enough_votes;) {
      const std::string_view cell = cells.next();
      if (std::none_of(cell.begin(), cell.end(), [](char byte) { return byte == '.' || byte == ','; }))
        continue;
      const bool with_point = read_number(content_of(cell), '.').has_value();
      const bool with_comma = read_number(content_of(cell), ',').has_value();
      if (with_point != with_comma) {
        ++(with_point ? points_ : commas_);
      } else if (with_point && separator_ == ',' && !holds(cell, '"')) {
        ++points_;
      } else if (with_point && doubt_.empty() && (separator_ == ';' || holds(cell, ','))) {
        doubt_ = message("line ", line, ": ", in_quotes(content_of(cell)));
      }
    }
  }

  [[nodiscard]] char winner() const {
    require(points_ + commas_ > 0 || doubt_.empty(), doubt_,
            " reads two ways, and no other number shows the decimal mark: pass --decimal . or --decimal ,");
    return commas_ > points_ ? ',' : '.';
  }

 private:
  static constexpr Index enough_votes = 1000;
  static constexpr std::size_t enough_bytes = 1U << 18U;

  char separator_;
  std::size_t bytes_ = 0;
  Index points_ = 0;
  Index commas_ = 0;
  std::string doubt_;
};

}  // namespace relieve::cli::reading

// Cutting text into records and records into cells, without copying any of it.
//
// A cell is quoted if it starts with a quote whose partner ends it. Any other quote is a plain character.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "relieve/core/config.hpp"

namespace relieve::cli::reading {

inline std::string_view between(const char* first, const char* last) {
  return {first, static_cast<std::size_t>(last - first)};
}
inline const char* end_of(std::string_view text) { return text.data() + text.size(); }
inline bool starts_with(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

/// Takes `start` off the text if it is there, and says whether it was.
inline bool strip_start(std::string_view& text, std::string_view start) {
  if (!starts_with(text, start)) return false;
  text.remove_prefix(start.size());
  return true;
}

inline bool strip_end(std::string_view& text, std::string_view end) {
  if (text.size() < end.size() || text.substr(text.size() - end.size()) != end) return false;
  text.remove_suffix(end.size());
  return true;
}

/// Sixteen bytes that are compared at once.
using Lanes [[gnu::vector_size(16)]] = signed char;

inline Lanes lanes_at(const char* bytes) {
  Lanes lanes;
  std::memcpy(&lanes, bytes, sizeof lanes);
  return lanes;
}

inline bool any(Lanes lanes) {
  std::array<std::uint64_t, 2> halves{};
  std::memcpy(halves.data(), &lanes, sizeof lanes);
  return (halves[0] | halves[1]) != 0;
}

inline bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }
inline bool is_padding(char byte, char separator) {
  return (byte == ' ' || byte == '\t') && byte != separator;
}

inline Index count_line_ends(std::string_view text) {
  Index count = 0;
  char previous = 0;
  for (const char byte : text) {
    count += static_cast<Index>(byte == '\r' || (byte == '\n' && previous != '\r'));
    previous = byte;
  }
  return count;
}

/// Whether a record, or the end of one, holds empty cells only.
inline bool is_blank(std::string_view text, char separator) {
  return std::all_of(text.begin(), text.end(), [&](char byte) {
    return byte == separator || byte == '"' || is_padding(byte, separator);
  });
}

/// The end of the cell that starts with the quote at `quote`, or `quote` itself if that cell is not quoted.
inline const char* skip_quoted(const char* quote, const char* end, char separator) {
  const char* at = quote;
  while (at != end && *at == '"') {  // a doubled quote closes one stretch and opens the next
    at = std::find(at + 1, end, '"');
    if (at == end) return quote;
    ++at;
  }
  while (at != end && is_padding(*at, separator)) ++at;
  return at == end || *at == separator || is_line_end(*at) ? at : quote;
}

/// A line, or several if a quoted cell holds line ends.
struct Record {
  std::string_view text;
  Index line = 0;
  bool spans_lines = false;
};

/// The records of a text that are not blank.
class Records {
 public:
  Records(std::string_view text, char separator, Index first_line)
      : at_(text.data()), end_(end_of(text)), separator_(separator), line_(first_line) {}

  /// Fills `record`, or returns false at the end.
  bool next(Record& record) {
    while (at_ != end_) {
      const char* const start = at_;
      const Index line = line_;
      skip_to_line_end();
      record = {between(start, at_), line, line_ > line};
      if (at_ != end_ && *at_++ == '\r' && at_ != end_ && *at_ == '\n') ++at_;
      ++line_;
      if (!is_blank(record.text, separator_)) return true;
    }
    return false;
  }

 private:
  void skip_to_line_end() {
    const char* const start = at_;
    for (skip_to_quote_or_line_end(); at_ != end_ && *at_ == '"'; skip_to_quote_or_line_end()) {
      const char* before = at_;
      while (before != start && is_padding(before[-1], separator_)) --before;
      const bool starts_cell = before == start || before[-1] == separator_;
      const char* const after = std::max(at_ + 1, starts_cell ? skip_quoted(at_, end_, separator_) : at_);
      line_ += count_line_ends(between(at_, after));
      at_ = after;
    }
  }

  void skip_to_quote_or_line_end() {
    const char* at = at_;
    for (constexpr Index step = sizeof(Lanes); end_ - at >= step; at += step) {
      const Lanes bytes = lanes_at(at);
      if (any((bytes == '"') | (bytes == '\n') | (bytes == '\r'))) break;
    }
    while (at != end_ && *at != '"' && !is_line_end(*at)) ++at;
    at_ = at;
  }

  const char* at_;
  const char* end_;
  char separator_;
  Index line_;
};

/// The cells of one record, as typed. If the separator is a space, a run of spaces counts as one.
class Cells {
 public:
  Cells() = default;
  Cells(std::string_view record, char separator)
      : at_(record.data()), end_(end_of(record)), separator_(separator), is_done_(false) {
    skip_further_spaces();
  }

  [[nodiscard]] bool is_done() const { return is_done_; }
  /// The record from the next cell on.
  [[nodiscard]] std::string_view rest() const { return between(at_, end_); }

  /// The next cell; after the last one, empty cells.
  std::string_view next() {
    const char* const start = at_;
    const char* stop = start;
    while (stop != end_ && is_padding(*stop, separator_)) ++stop;
    if (stop != end_ && *stop == '"') stop = skip_quoted(stop, end_, separator_);
    while (!pass_if_it_ends_at(stop)) ++stop;
    return between(start, stop);
  }

  /// Moves past the next cell if `stop` is its end, and says whether it was.
  bool pass_if_it_ends_at(const char* stop) {
    if (stop == end_) {
      at_ = end_;
      is_done_ = true;
      return true;
    }
    if (*stop != separator_) return false;
    at_ = stop + 1;
    skip_further_spaces();
    return true;
  }

 private:
  void skip_further_spaces() {
    if (separator_ != ' ') return;
    while (at_ != end_ && *at_ == ' ') ++at_;
    is_done_ = at_ == end_;
  }

  const char* at_ = nullptr;
  const char* end_ = nullptr;
  char separator_ = ',';
  bool is_done_ = true;
};

}  // namespace relieve::cli::reading

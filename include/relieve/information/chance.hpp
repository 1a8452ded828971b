// Sums of k ln k over counts, and what chance alone adds to them.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "relieve/information/coded_column.hpp"

namespace relieve::detail {

/// k ln k for the counts that a table of `rows` rows can have. Their sums stay below 2^59.
class LogTable {
 public:
  explicit LogTable(Index rows)
      : one_(std::ldexp(1.0, 58 - std::ilogb(1 + static_cast<double>(rows) * std::log(rows)))),
        unit_(1 / one_),
        nats_(unit_ / static_cast<double>(rows)),
        small_(std::min<Index>(rows, 8191) + 1) {
    for (Count k = 2; k < small_.size(); ++k) small_[k] = compute(k);
    for (Count k = 2; k < SmallLogs::size && k <= rows; ++k) {
      in_parts_.high[k] = static_cast<Count>(small_[k] >> SmallLogs::low_bits);
      in_parts_.low[k] = static_cast<Count>(small_[k] % (1 << SmallLogs::low_bits));
    }
  }

  [[nodiscard]] const SmallLogs& in_parts() const { return in_parts_; }

  LogSum operator()(Count k) const { return k < small_.size() ? small_[k] : compute(k); }

  /// The sum over `size` counts, none of them above `most`.
  [[nodiscard]] LogSum sum(const Count* counts, Index size, Index most) const {
    LogSum total = 0;
    if (most >= size_of(small_)) {
      for (Index at = 0; at < size; ++at) total += (*this)(counts[at]);
      return total;
    }
    const LogSum* small = small_.data();
    Index at = 0;
    for (; at + 4 <= size; at += 4) {
      total += (small[counts[at]] + small[counts[at + 1]]) + (small[counts[at + 2]] + small[counts[at + 3]]);
    }
    for (; at < size; ++at) total += small[counts[at]];
    return total;
  }

  [[nodiscard]] LogSum to_fixed(double amount) const { return static_cast<LogSum>(std::rint(amount * one_)); }
  [[nodiscard]] double to_real(LogSum sum) const { return static_cast<double>(sum) * unit_; }
  /// A sum over all rows, as nats a row.
  [[nodiscard]] double to_nats(LogSum sum) const { return static_cast<double>(sum) * nats_; }
  /// The most nats that rounding can make of nothing.
  [[nodiscard]] double resolution() const { return std::max(1e-13, 4 * unit_); }

 private:
  [[gnu::noinline]] [[nodiscard]] LogSum compute(double k) const { return to_fixed(k * std::log(k)); }

  double one_;
  double unit_;
  double nats_;
  std::vector<LogSum> small_;
  SmallLogs in_parts_;
};

/// E[k ln k] - E[k] ln E[k], where k is how many rows two random sets of `a` and `b` among `n` rows share.
///
/// Summed over the cells of a table of counts, this is n times the mean plug-in information of all tables
/// with those margins (Vinh, Epps and Bailey 2010). It tends to the Miller-Madow term as counts grow.
inline double chance_excess(double n, double a, double b, const LogTable& k_log_k) {
  if (a == 0 || a == n || b == n) return 0;
  const double mean = a * b / n;
  if (mean >= 20) {  // Taylor's series, within 0.1% from here on
    const double spread = (n - a) * (n - b) / (n * (n - 1));
    const double skew = (n - 2 * a) * (n - 2 * b) / (n * (n - 2));
    return spread * (0.5 + (spread / 4 - skew / 6) / mean);
  }
  double weight = 1;
  double total = 0;
  double sum = 0;
  for (auto count = static_cast<Count>(std::max(0.0, a + b - n)); weight > total * 1e-17; ++count) {
    const double k = count;
    total += weight;
    sum += weight * k_log_k.to_real(k_log_k(count));
    weight *= (a - k) * (b - k) / ((k + 1) * (n - a - b + k + 1));
  }
  return sum / total - mean * std::log(mean);
}

/// Remembers recent results by a 64-bit hash of their arguments.
template <class Value>
class Memo {
 public:
  /// It takes its memory, about `wanted` entries, at the first call.
  explicit Memo(Index wanted) {
    while (mask_ < std::min<std::uint64_t>(wanted, 16383)) mask_ = 2 * mask_ + 1;
  }

  template <class Compute>
  Value operator()(std::uint64_t key, Compute compute) {
    if (entries_.empty()) entries_.resize(mask_ + 1);
    Entry& entry = entries_[key & mask_];
    if (entry.key != key) entry = {key, compute()};
    return entry.value;
  }

 private:
  struct Entry {
    std::uint64_t key = 0;
    Value value{};
  };

  std::uint64_t mask_ = 63;
  std::vector<Entry> entries_;
};

}  // namespace relieve::detail

// A hash table that numbers distinct keys in order of arrival: open addressing with linear probing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "relieve/config.hpp"

namespace relieve::detail {

/// Maps keys to the numbers 0, 1, 2 and so on, and allocates nothing per key.
///
/// It stores only hashes, of the unsigned type `Hash`, whose low bits must be well mixed. The caller keeps
/// the keys: `matches(number)` says whether the key with that number is the one sought, and is called only
/// where the hashes are equal. There must be fewer than 2^31 keys.
template <class Hash>
class HashIndex {
 public:
  static constexpr Index absent = -1;

  HashIndex() = default;
  /// While it has fewer than `sparse_below` keys, it spends eight times the memory to avoid collisions.
  explicit HashIndex(Index sparse_below) : sparse_below_(sparse_below) {}

  [[nodiscard]] Index size() const { return size_; }

  /// Makes room for about so many keys in an empty table, so that it need not grow.
  void reserve(Index keys) {
    std::size_t slots = slots_.size();
    while (static_cast<Index>(slots) < keys * dense_slots_a_key) slots *= 2;
    slots_.resize(slots);
  }

  /// The key's number, or `absent`.
  template <class Matches>
  [[nodiscard]] Index find(Hash hash, const Matches& matches) const {
    return slots_[probe(hash, matches)].number;
  }

  /// The key's number. A new key gets the one that `size()` gave before.
  template <class Matches>
  Index insert(Hash hash, const Matches& matches) {
    Slot& slot = slots_[probe(hash, matches)];
    if (slot.number != absent) return slot.number;
    slot = {hash, size_++};
    if (size_ * (size_ < sparse_below_ ? sparse_slots_a_key : dense_slots_a_key) > size_of(slots_)) grow();
    return size_ - 1;
  }

 private:
  static constexpr Index sparse_slots_a_key = 16;
  static constexpr Index dense_slots_a_key = 2;

  struct Slot {
    Hash hash = 0;
    std::int32_t number = absent;
  };

  /// The place of the key's slot, or of the empty one where it belongs.
  template <class Matches>
  [[nodiscard]] std::size_t probe(Hash hash, const Matches& matches) const {
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t place = hash & mask;; place = (place + 1) & mask) {
      const Slot& slot = slots_[place];
      if (slot.number == absent || (slot.hash == hash && matches(Index{slot.number}))) return place;
    }
  }

  void grow() {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.number != absent) slots_[probe(slot.hash, [](Index) { return false; })] = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(sparse_slots_a_key);
  std::int32_t size_ = 0;
  Index sparse_below_ = 0;
};

}  // namespace relieve::detail

// What the screens of a dense table share: each point coded as a row of 32-bit words.
#pragma once

#include <algorithm>
#include <cstdint>

#include "relieve/search/dense_space.hpp"
#include "relieve/search/screen.hpp"

#define RELIEVE_KERNELS "relieve/search/coded_screen.inl"
#include "relieve/simd/each_set.inl"

namespace relieve::detail {

class CodedScreen : public Screen {
 public:
  void aim(const Packet& packet, Buffer<std::uint32_t>& queries) const override {
    std::uint32_t* out = queries.reserve(stride_ * packet_size);
    for (Index word = 0; word < stride_; ++word) {
      for (const Id point : packet.points) *out++ = words_[point * stride_ + word];
    }
  }

  [[nodiscard]] Index stride() const { return stride_; }
  [[nodiscard]] const std::uint32_t* words_of(Index point) const { return &words_[point * stride_]; }

 protected:
  /// Codes all points by `encode_row(cells, words)`, which returns the point's margin.
  template <class EncodeRow>
  void encode(const DenseSpace& space, const Points& points, Index stride, Workers& workers,
              const EncodeRow& encode_row) {
    stride_ = stride;
    words_.reserve((points.size() + tile_rows) * stride);
    std::fill_n(&words_[points.size() * stride], tile_rows * stride, 0U);
    margins().resize(points.size());
    auto scratch = one_each<Buffer<double>>(workers, space.cols() + column_padding);
    workers.run_ranges(
        points.size(), ceil_div(65536, space.cols()), [&](Index first, Index last, int worker) {
          for (Index point = first; point < last; ++point) {
            if (point + 8 < last) __builtin_prefetch(space.bytes_of(points[point + 8].row).data());
            const double* cells = space.cells_of(points[point].row, 0, space.cols(), scratch[worker].data());
            margins()[point] = static_cast<float>(encode_row(cells, &words_[point * stride]));
          }
        });
  }

 private:
  Buffer<std::uint32_t> words_;
  Index stride_ = 0;
};

}  // namespace relieve::detail

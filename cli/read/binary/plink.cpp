#include "read/binary/plink.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <utility>

#include "read/declared/plink_phenotypes.hpp"

namespace relieve::cli::reading {
namespace {

constexpr Index bed_header_bytes = 3;
constexpr std::uint8_t missing_call = 255;

/// The four calls that a byte of the file packs, lowest bits first.
struct UnpackedByte {
  std::array<std::uint8_t, 4> calls{};
  std::uint32_t missing = 0;
};

constexpr std::array<UnpackedByte, 256> unpacked_bytes = [] {
  constexpr std::array<std::uint8_t, 4> first_alleles = {2, missing_call, 1, 0};
  std::array<UnpackedByte, 256> table{};
  for (unsigned byte = 0; byte < table.size(); ++byte) {
    for (unsigned at = 0; at < 4; ++at) {
      table[byte].calls[at] = first_alleles[byte >> 2 * at & 3U];
      table[byte].missing += table[byte].calls[at] == missing_call ? 1 : 0;
    }
  }
  return table;
}();

/// Unpacks whole bytes, and returns how many of the first `samples` calls are missing.
Index unpack_variant(std::string_view packed, Index samples, std::uint8_t* calls) {
  Index missing = 0;
  std::uint8_t* end = calls;
#pragma GCC unroll 4
  for (const char byte : packed) {
    const UnpackedByte& unpacked = unpacked_bytes[static_cast<unsigned char>(byte)];
    std::memcpy(end, unpacked.calls.data(), 4);
    end += 4;
    missing += unpacked.missing;
  }
  return missing - std::count(calls + samples, end, missing_call);
}

NumberColumns unpack_genotypes(std::string_view bed, Index samples, Index variants,
                               const Execution& execution) {
  const Index variant_bytes = detail::ceil_div(samples, 4);
  const Index expected = bed_header_bytes + variants * variant_bytes;
  require<DataError>(size_of(bed) == expected, "the .bed file has ", counted(size_of(bed), "byte"),
                     ", where the ", counted(samples, "sample"), " of its .fam and the ",
                     counted(variants, "variant"), " of its .bim need ", expected,
                     ": it is cut short, or the three are not of one set");
  const Index stride = 4 * variant_bytes;
  require_room(detail::ceil_div(stride, sizeof(double)), variants, bed.size());
  const auto calls = std::make_shared<detail::Buffer<std::uint8_t>>(stride * variants);
  std::vector<Index> missing(variants);
  detail::Workers workers(execution, static_cast<double>(bed.size()));
  constexpr Index huge_page = Index{2} << 20U;  // Threads that share one wait for each other's page faults.
  const auto unpack = [&](Index first, Index last, int /*worker*/) {
    for (Index j = first; j < last; ++j) {
      missing[j] = unpack_variant(bed.substr(bed_header_bytes + j * variant_bytes, variant_bytes), samples,
                                  calls->data() + j * stride);
    }
  };
  workers.run_ranges(variants, detail::ceil_div(2 * huge_page, stride), unpack);

  using Bytes = Eigen::Matrix<std::uint8_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::ColMajor>;
  const Eigen::Map<const Bytes, Eigen::Unaligned, Eigen::OuterStride<>> view(calls->data(), samples, variants,
                                                                             Eigen::OuterStride<>(stride));
  const bool is_complete = std::count(missing.begin(), missing.end(), 0) == variants;
  const auto spell = [cells = calls->data(), stride](Index row, Index column) {
    const std::uint8_t call = cells[column * stride + row];
    return call == missing_call ? "NA" : std::to_string(call);
  };
  return {is_complete ? Features(view) : Features(view).with_missing_code(missing_call), spell, calls,
          std::move(missing)};
}

using PlinkFields = std::array<std::string_view, 6>;

/// Calls `visit` with the fields of each line of a .bim or .fam file that is not blank.
template <class Visit>
void for_each_plink_line(std::string_view text, std::string_view extension, const Visit& visit) {
  const auto is_blank = [](char byte) { return byte == ' ' || byte == '\t' || byte == '\r'; };
  strip_start(text, "\uFEFF");
  for (Index line = 1; !text.empty(); ++line, strip_start(text, "\n")) {
    const char* at = text.data();
    text.remove_prefix(std::min(text.find('\n'), text.size()));
    PlinkFields fields;
    Index count = 0;
    for (; (at = std::find_if_not(at, text.data(), is_blank)) != text.data(); ++count) {
      const char* const start = std::exchange(at, std::find_if(at, text.data(), is_blank));
      if (count < size_of(fields)) fields[count] = between(start, at);
    }
    if (count == 0) continue;
    if (count < size_of(fields)) {
      fail<DataError>("line ", line, " of its ", extension, " file has ", counted(count, "field"),
                      ", and PLINK writes 6");
    }
    visit(fields);
  }
}

/// A variant with no identifier is named by its chromosome and position.
void read_variants(std::string_view bim, BinaryContents& contents) {
  for_each_plink_line(bim, ".bim", [&](const PlinkFields& fields) {
    contents.names.push_back(fields[1] == "." ? message(fields[0], ":", fields[3]) : std::string(fields[1]));
    contents.declarations.alleles.push_back({std::string(fields[4]), std::string(fields[5])});
  });
}

/// Marks the missing phenotypes, and returns the task that the others stand for.
Task settle_phenotypes(std::vector<std::string>& phenotypes) {
  PhenotypeCodes codes;
  for (const std::string& text : phenotypes) {
    if (const std::optional<double> value = read_number(text, '.')) codes.count(*value);
  }
  for (std::string& text : phenotypes) {
    if (codes.is_missing(read_number(text, '.').value_or(detail::missing))) text = "NA";
  }
  return codes.task();
}

void require_variant_order(std::string_view bed) {
  require<DataError>(
      starts_with(bed, "\x6C\x1B\x01"),
      "this is a PLINK 2 file, or a .bed file in the old order by sample: convert it with --make-bed");
}

InputBytes open_plink_companion(const std::string& bed_path, const char* extension,
                                const Execution& execution) {
  const std::filesystem::path path = std::filesystem::path(bed_path).replace_extension(extension);
  try {
    return open_bytes(path, execution);
  } catch (const DataError& error) {
    fail<DataError>("a .bed file needs ", in_quotes(path.filename().string()), " beside it: ", error.what());
  }
}

}  // namespace

bool is_plink_file(std::string_view bytes) {
  return size_of(bytes) >= bed_header_bytes && starts_with(bytes, "\x6C\x1B");
}

BinaryContents read_plink(const PlinkFiles& files, const Execution& execution) {
  require_variant_order(files.bed);
  std::array<std::vector<std::string>, 6> fam;
  for_each_plink_line(files.fam, ".fam", [&](const PlinkFields& fields) {
    for (std::size_t at = 0; at < fields.size(); ++at) fam[at].emplace_back(fields[at]);
  });
  BinaryContents contents;
  contents.rows = size_of(fam[0]);
  read_variants(files.bim, contents);
  const Index variants = size_of(contents.names);
  require<DataError>(contents.rows > 0 && variants > 0, "its ", variants == 0 ? ".bim" : ".fam",
                     " file is empty");
  contents.matrix = unpack_genotypes(files.bed, contents.rows, variants, execution);

  for (std::string& sex : fam[4]) {
    if (sex != "1" && sex != "2") sex = "NA";
  }
  contents.declarations.id_column = variants + 1;
  contents.declarations.target = {variants + 5, settle_phenotypes(fam[5])};
  contents.names.insert(contents.names.end(), {"FID", "IID", "PAT", "MAT", "SEX", "PHENOTYPE"});
  for (std::vector<std::string>& column : fam) contents.columns.emplace_back(std::move(column));
  contents.origin = "Each feature counts the copies of a variant's first allele in the .bim file.";
  return contents;
}

BinaryContents read_plink_file(const std::string& path, std::string_view bed, const Execution& execution) {
  require<DataError>(!path.empty(),
                     "a .bed file must be given by its path, with its .bim and .fam beside it");
  require_variant_order(bed);
  const InputBytes bim = open_plink_companion(path, ".bim", execution);
  const InputBytes fam = open_plink_companion(path, ".fam", execution);
  return read_plink({bed, bim.bytes(), fam.bytes()}, execution);
}

}  // namespace relieve::cli::reading

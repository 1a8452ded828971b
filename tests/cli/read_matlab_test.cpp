// MATLAB files.
#include "read_support.hpp"

#ifdef RELIEVE_HAVE_MATIO
#include <matio.h>

#include <array>

namespace read_tests {

inline matvar_t* mat_variable(const char* name, matio_classes kind, matio_types type,
                              std::array<std::size_t, 2> shape, void* data) {
  return Mat_VarCreate(name, kind, type, 2, shape.data(), data, 0);
}

inline matvar_t* mat_doubles(const char* name, std::size_t rows, std::vector<double> cells) {
  return mat_variable(name, MAT_C_DOUBLE, MAT_T_DOUBLE, {rows, cells.size() / rows}, cells.data());
}

inline matvar_t* mat_texts(const char* name, std::vector<std::u16string> texts) {
  std::vector<matvar_t*> items;
  items.reserve(texts.size());
  for (std::u16string& text : texts) {
    items.push_back(mat_variable(nullptr, MAT_C_CHAR, MAT_T_UINT16, {1, text.size()}, text.data()));
  }
  return mat_variable(name, MAT_C_CELL, MAT_T_CELL, {items.size(), 1}, items.data());
}

inline std::string mat_bytes(const std::vector<matvar_t*>& variables,
                             matio_compression compression = MAT_COMPRESSION_ZLIB,
                             mat_ft version = MAT_FT_MAT5) {
  const TemporaryFile file("");
  mat_t* const out = Mat_CreateVer(file.path().c_str(), nullptr, version);
  for (matvar_t* variable : variables) {
    if (out != nullptr) Mat_VarWrite(out, variable, compression);
    Mat_VarFree(variable);
  }
  if (out != nullptr) Mat_Close(out);
  std::ostringstream bytes;
  bytes << std::ifstream(file.path(), std::ios::binary).rdbuf();
  return bytes.str();
}

TEST_CASE("a .mat file gives a matrix, its names and a target") {
  const Dataset data =
      load(mat_bytes({mat_doubles("X", 3, {0.1, NAN, 3, 4, 5, 1e-300}), mat_doubles("other", 1, {7, 8, 9}),
                      mat_texts("names", {u"a,b", u"重量"}), mat_texts("kind", {u"u", u"v", u"u"})}));
  CHECK(cells_of(data) == "0.1 ? 3 | 4 5 1e-300 | u v u ");
  CHECK(data.names == Texts{"a,b", "重量"});
  CHECK(data.original.place_of(1) == "row 2");
}

TEST_CASE("a .mat file may hold integers, characters, sparse matrices or only vectors") {
  std::array<std::int8_t, 6> genotypes{0, 1, 2, -1, 0, 1};
  std::string letters = "nynoeo s ";
  CHECK(cells_of(load(mat_bytes({mat_variable("G", MAT_C_INT8, MAT_T_INT8, {3, 2}, genotypes.data()),
                                 mat_variable("kind", MAT_C_CHAR, MAT_T_UINT8, {3, 3}, letters.data())}))) ==
        "0 1 2 | -1 0 1 | no yes no ");
  std::array<mat_uint32_t, 2> rows{2, 0};
  std::array<mat_uint32_t, 3> starts{0, 1, 2};
  std::array<double, 2> values{1.5, 2.5};
  mat_sparse_t sparse{2, rows.data(), 2, starts.data(), 3, 2, values.data()};
  CHECK(cells_of(load(mat_bytes({mat_variable("S", MAT_C_SPARSE, MAT_T_DOUBLE, {3, 2}, &sparse),
                                 mat_doubles("kind", 3, {0, 1, 0})}))) == "0 0 1.5 | 2.5 0 0 | 0 1 0 ");
  CHECK(load(mat_bytes({mat_doubles("age", 3, {5, 6, 7}), mat_doubles("kind", 1, {0, 1, 0})})).names ==
        Texts{"age"});
}

TEST_CASE("a .mat file may be of version 7.3, where matio has HDF5") {
  const std::string bytes =
      mat_bytes({mat_doubles("X", 3, {1, 2, 3, 4, 5, 6}), mat_texts("kind", {u"u", u"é", u"u"})},
                MAT_COMPRESSION_NONE, MAT_FT_MAT73);
  if (!bytes.empty()) CHECK(cells_of(load(bytes)) == "1 2 3 | 4 5 6 | u é u ");
}

TEST_CASE("a .mat file that leaves a choice asks for it") {
  const std::string bytes = mat_bytes({mat_doubles("A", 2, {1, 2, 3, 4, 5, 6}),
                                       mat_doubles("B", 2, {1, 2, 3, 4}), mat_doubles("kind", 3, {0, 1, 0})});
  ReadOptions options = targeting("kind");
  CHECK_THAT(refusal<OptionError>(bytes, options),
             Contains("--variable which matrix holds the features: 'A' and 'B'"));
  options.variable = "A";
  CHECK_THAT(refusal(bytes, options), Contains("--transpose"));
  options.transpose = true;
  CHECK(cells_of(load(bytes, options)) == "1 3 5 | 2 4 6 | 0 1 0 ");
}

TEST_CASE("a .mat file that is cut short is refused") {
  for (const matio_compression compression : {MAT_COMPRESSION_NONE, MAT_COMPRESSION_ZLIB}) {
    const std::string bytes =
        mat_bytes({mat_doubles("kind", 3, {0, 1, 0}), mat_doubles("X", 3, {0.1, 0.2, 0.3, 0.4, 0.7, 0.9})},
                  compression);
    CHECK_THAT(refusal(bytes.substr(0, bytes.size() - 16)), Contains("damaged"));
  }
}

}  // namespace read_tests

#else

TEST_CASE("a .mat file needs matio") {
  CHECK_THAT(read_tests::refusal("MATLAB" + std::string(120, ' ') + "IM"), Contains("install matio"));
}

#endif

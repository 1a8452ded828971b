#include "command_support.hpp"
#include "read_support.hpp"

namespace read_tests {

/// Each variant is a text of calls: 0, 1 or 2 first alleles, or ? for none. Unused bits are left as
/// "missing".
std::string write_plink(const command_test::Folder& folder, const Texts& variants, const Texts& phenotypes) {
  std::string bed = "\x6C\x1B\x01";
  std::string bim;
  std::string fam;
  for (std::size_t j = 0; j < variants.size(); ++j) {
    const std::string calls = variants[j] + "???";
    for (std::size_t first = 0; first < variants[j].size(); first += 4) {
      std::size_t byte = 0;
      for (std::size_t at = 0; at < 4; ++at)
        byte |= std::string_view("2?10").find(calls[first + at]) << 2 * at;
      bed += static_cast<char>(byte);
    }
    bim += "1\trs" + std::to_string(j + 1) + "\t0\t500\tA\tG\n";
  }
  for (std::size_t row = 0; row < phenotypes.size(); ++row) {
    fam +=
        "f s" + std::to_string(row + 1) + " 0 0 " + std::to_string(row % 3) + " " + phenotypes[row] + "\r\n";
  }
  (void)folder.file("g.bim", bim);
  (void)folder.file("g.fam", fam);
  return folder.file("g.bed", bed);
}

Dataset load_plink(const Texts& phenotypes, const ReadOptions& options = {}) {
  const command_test::Folder folder;
  return relieve::cli::read_dataset(write_plink(folder, {"012?21", "?22110"}, phenotypes), options);
}

const Texts six_statuses = {"1", "2", "1", "2", "1", "2"};

TEST_CASE("a .bed file gives counts of the first allele, and its phenotype is the target") {
  const Dataset data = load_plink(six_statuses);
  CHECK(cells_of(data) == "0 1 2 ? 2 1 | ? 2 2 1 1 0 | 1 2 1 2 1 2 ");
  CHECK(data.names == Texts{"rs1", "rs2"});
  CHECK(data.missing_cells == 2);
  CHECK(written(data, {data.label_columns.at(0), 0}) == "IID,rs1\ns1,0\ns2,1\ns3,2\ns4,NA\ns5,2\ns6,1\n");
  CHECK(cells_of(load_plink(six_statuses, targeting("sex"))) == "1 2 2 1 | 2 2 1 0 | 1 2 1 2 ");
}

TEST_CASE("phenotypes are missing, classes or measurements as PLINK has them") {
  const Dataset statuses = load_plink({"-9", "2", "1", "0", "1", "2"});
  CHECK(cells_of(statuses) == "1 2 2 1 | 2 2 1 0 | 2 1 1 2 ");
  CHECK(statuses.missing_cells == 0);
  CHECK(load_plink({"0", "1", "0", "1", "-9", "1"}).class_names == Texts{"0", "1"});
  const Dataset amounts = load_plink({"0", "3", "0", "2", "-9.0", "3"});
  CHECK(amounts.target->values() == std::vector<double>{0, 3, 0, 2, 3});
  CHECK_THAT(message_from<DataError>([] { load_plink(Texts(6, "-9")); }), Contains("missing in every row"));
}

TEST_CASE("genotypes take --missing, --only and --categorical as text does") {
  ReadOptions options;
  options.task = Task::none;
  options.missing = {"0", "-999", "1"};
  const Dataset thinned = load_plink(six_statuses, options);
  CHECK(cells_of(thinned) == "? ? 2 ? 2 ? | ? 2 2 ? ? ? | ");
  CHECK(thinned.missing_cells == 8);
  options = {};
  options.only = {"SEX", "rs2"};
  options.categorical = {"rs2"};
  CHECK(cells_of(load_plink(six_statuses, options)) == "? 1 2 ? 1 2 | ? 2=2 2=2 1=1 1=1 0=0 | 1 2 1 2 1 2 ");
}

TEST_CASE("a second file is paired with genotypes by the samples' names") {
  const command_test::Folder folder;
  ReadOptions options = targeting("y");
  for (const char* text : {"FID IID y\nf s6 b\nf s2 a\nf s3 b\n", "sample,y\ns6,b\ns2,a\ns3,b\n"}) {
    options.target_file = folder.file("y.txt", text);
    CHECK(cells_of(load_plink(Texts(6, "-9"), options)) == "1 2 1 | 2 2 0 | a b b ");
  }
}

TEST_CASE("PLINK files that do not belong together are refused") {
  const command_test::Folder folder;
  const std::string bed = write_plink(folder, {"012?21", "?22110"}, six_statuses);
  const auto fault = [&] { return message_from<DataError>([&] { relieve::cli::read_dataset(bed, {}); }); };
  (void)folder.file("g.bim", "1 . 0 77 A G\n1 . 0 78 A G");
  CHECK(relieve::cli::read_dataset(bed, {}).names == Texts{"1:77", "1:78"});
  (void)folder.file("g.bim", "1 rs1 0 77 A G\n");
  CHECK_THAT(fault(), Contains("has 7 bytes") && Contains("need 5"));
  (void)folder.file("g.bim", "1 rs1 0 77 A G\n\n1 rs2 0\n");
  CHECK_THAT(fault(), Contains("line 3 of its .bim file has 3 fields"));
  std::filesystem::remove(folder / "g.fam");
  CHECK_THAT(fault(), Contains("needs 'g.fam' beside it"));
  (void)folder.file("g.bed", "\x6C\x1B\x10");
  CHECK_THAT(fault(), Contains("--make-bed"));
}

TEST_CASE("genotypes rank as the same table in CSV does, and a copy of the target is pointed out") {
  const command_test::Folder folder;
  relieve::Random random(3);
  Texts variants(4);
  Texts phenotypes;
  std::string csv = "rs1,rs2,rs3,rs4,PHENOTYPE\n";
  for (int row = 0; row < 101; ++row) {
    const bool is_case = row > 60;
    for (std::string& calls : variants) {
      calls +=
          &calls == &variants[2] ? "02"[is_case ? 1 : 0] : "0001122?"[static_cast<int>(8 * random.uniform())];
      csv += {calls.back(), ','};
    }
    phenotypes.emplace_back(row % 17 == 0 ? "NA" : is_case ? "2" : "1");
    csv += phenotypes.back() + "\n";
  }
  const std::string bed = write_plink(folder, variants, phenotypes);
  for (const std::string more : {"--format csv", "--format csv --categorical all --ignore rs3 -m mrmr"}) {
    CHECK(command_test::output_of({"rank", bed}, more) ==
          command_test::output_of({"rank", folder.file("g.csv", csv), "-t", "last"}, more));
  }
  CHECK_THAT(command_test::run({"rank", bed}).err, Contains("a copy of the target: 'rs3' ("));
}

TEST_CASE("apply refuses a kept variant that counts another allele than when it was fitted") {
  const command_test::Folder folder;
  const std::string bed = write_plink(folder, {"020202", "011210"}, six_statuses);
  const std::string selector = folder.file("g.selector", "");
  REQUIRE(command_test::run({"select", bed, "-m", "mim", "--top", "1", "--save", selector}).status == 0);
  const auto applied = [&](const std::string& first, const std::string& second) {
    (void)folder.file("g.bim", "1 rs1 0 500 " + first + "\n1 rs2 0 600 " + second + "\n");
    return command_test::run({"apply", selector, bed});
  };
  CHECK(applied("A G", "G A").status == 0);
  CHECK(applied("0 G", "A G").status == 0);
  CHECK_THAT(applied("G A", "A G").err, Contains("'rs1' counts the allele 'G'") && Contains("counts of 'A'"));
  CHECK_THAT(applied("0 A", "A G").err, Contains("'rs1' counts the allele '0'"));
}

TEST_CASE("options of other formats are refused, and not passed over") {
  ReadOptions transposed;
  transposed.transpose = true;
  CHECK_THROWS_WITH(load_plink(six_statuses, transposed), Contains("--transpose does not apply"));
  ReadOptions on_sheet;
  on_sheet.sheet = "2";
  CHECK_THROWS_WITH(load_plink(six_statuses, on_sheet), Contains("--sheet needs"));
}

}  // namespace read_tests

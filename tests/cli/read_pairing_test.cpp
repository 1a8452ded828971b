// Features in rows, and the target in a second file.
#include "read_support.hpp"

namespace read_tests {

constexpr const char* feature_lines =
    "length,1.5,-2.25,0.125,40.5,7,3.75\n"
    "mass,1200,35,,2500.5,18,990\n"
    "color,red,blue,red,green,blue,green\n";

inline Dataset load_pair(const std::string& table, const std::string& labels, ReadOptions options = {}) {
  const TemporaryFile file(labels);
  options.target_file = file.path();
  options.transpose = table.find("\nmass") != std::string::npos;
  return load(table, options);
}

inline std::string named_samples(const std::string& corner = "gene,") {
  return corner + "s1,s2,s3,s4,s5,s6\n" + feature_lines;
}

TEST_CASE("a transposed table reads like the plain one") {
  ReadOptions options = targeting("kind");
  options.transpose = true;
  const std::string kinds = "kind,cat,dog,dog,cat,cat,dog\n";
  CHECK(is_clean(load(feature_lines + kinds, options)));
  CHECK(is_clean(load(kinds + feature_lines, options)));
  for (const char* corner : {"gene,", ",", ""}) CHECK(is_clean(load(named_samples(corner) + kinds, options)));
  CHECK(written(load(feature_lines + kinds, options), {0, 1, 2, 3}) == clean_table);
  CHECK_THAT(refusal(replaced(feature_lines, "35", "x") + kinds, options),
             Contains("line 2, sample 2: column 'mass'"));
  CHECK_THAT(refusal(replaced(feature_lines, ",990", "") + kinds, options), Contains("line 2 has 6 cells"));
  options.target = "last";
  CHECK(cells_of(load("1.5,2,3\n4,5,6\n0,1,0\n", options)) == "1.5 2 3 | 4 5 6 | 0 1 0 ");
}

TEST_CASE("a list of labels is paired in order") {
  for (const char* labels :
       {"cat\ndog\ndog\ncat\ncat\ndog\n", "kind\ncat\ndog\ndog\ncat\ncat\ndog", "cat,dog,dog,cat,cat,dog\n",
        "kind\tcat\tdog\tdog\tcat\tcat\tdog\n", ",x\n1,cat\n2,dog\n3,dog\n4,cat\n5,cat\n6,dog\n"}) {
    CHECK(is_clean(load_pair(feature_lines, labels)));
    CHECK(is_clean(load_pair(named_samples(), labels)));
  }
  CHECK(cells_of(load_pair("u;v\n1,5;2\n3;4\n5;6\n", "0,5\n1,5\n2,5\n")) == "1.5 3 5 | 2 4 6 | 0.5 1.5 2.5 ");
  CHECK_THAT(message_from<DataError>([] { load_pair(feature_lines, "kind\ncat\ndog\ndog\ncat\ncat\n"); }),
             Contains("5 rows under its header, and the main table has 6"));
}

TEST_CASE("named samples are paired by name") {
  const std::string labels = "s6,dog\ns5,cat\ns9,eel\ns4,cat\ns3,dog\ns2,dog\ns1,cat\n";
  CHECK(is_clean(load_pair(named_samples(), labels)));
  CHECK(is_clean(load_pair(named_samples(""), "sample,kind\n" + labels)));
  const std::string decimal_commas = replaced(replaced(named_samples(), ",", ";"), ".", ",");
  CHECK(is_clean(load_pair(decimal_commas, labels)));
  const Dataset fewer = load_pair(named_samples(), replaced(labels, "s2,dog\n", ""));
  CHECK(fewer.features.rows() == 5);
  CHECK(written(fewer, {1, *fewer.target_column}) ==
        "length,target\n1.5,cat\n0.125,dog\n40.5,cat\n7,cat\n3.75,dog\n");
  const auto fault = [](const std::string& text) {
    return message_from<DataError>([&] { load_pair(named_samples(), text); });
  };
  CHECK_THAT(fault(replaced(labels, "s9", "s1")), Contains("'s1' is listed twice"));
  CHECK_THAT(fault(replaced(labels, "s", "t")), Contains("are not those of the main table"));
  CHECK_THAT(message_from<DataError>([&] { load_pair("gene,s6,s5\ng1,1,2\ng2,3,4\ng3,5,6\n", labels); }),
             Contains("--transpose"));
  CHECK(cells_of(load_pair(",x\n7,0.5\n3,1.5\n5,2.5\n", ",y\n3,u\n5,u\n7,v\n")) == "0.5 1.5 2.5 | v u u ");
  CHECK(cells_of(load_pair("id,x\n7,0.5\n3,1.5\n5,2.5\n", "patient,y\n3,u\n5,u\n7,v\n")) ==
        "0.5 1.5 2.5 | v u u ");
}

TEST_CASE("a sheet of samples gives the target and the groups") {
  const std::string sheet = "id,site,kind\ns2,B,dog\ns1,A,cat\ns3,A,dog\ns4,B,cat\ns5,A,cat\ns6,B,dog\n";
  ReadOptions options = targeting("Kind");
  options.groups = "site";
  const Dataset data = load_pair(named_samples(), sheet, options);
  CHECK(is_clean(data));
  CHECK(data.groups == std::vector<int>{0, 1, 0, 1, 0, 1});
  CHECK_THAT(message_from<OptionError>([&] { load_pair(named_samples(), sheet); }),
             Contains("say with --target"));
}

}  // namespace read_tests

#include "dataset.hpp"

#include <new>
#include <numeric>

#include "matlab.hpp"
#include "original.hpp"
#include "pairing.hpp"
#include "suspects.hpp"
#include "task.hpp"

namespace relieve::cli {
namespace reading {
namespace {

/// A column that is no feature: the target, the groups or the folds.
struct Role {
  Index column;
  bool is_borrowed;  // from the target's file
};

void note_columns(Notes& notes, std::string_view lead, const std::vector<std::string>& names,
                  std::string_view end) {
  if (!names.empty()) notes.push_back(message(lead, listed(names), end));
}

/// The steps from a sheet to a data set.
class Assembly {
 public:
  /// `subject` is kept at the name of the file that an error would be about.
  Assembly(Sheet sheet, const ReadOptions& options, std::string& subject)
      : parts_(std::make_shared<Original::Parts>(Original::Parts{std::move(sheet)})),
        sheet_(parts_->sheet),
        options_(options),
        subject_(subject),
        wishes_(sheet_.cols()),
        notes_(sheet_.notes()) {
    parts_->names = sheet_.names().all();
  }

  Dataset finish() {
    if (!options_.target_file.empty()) about_target_file([&] { open_target_file(); });
    assign_columns();
    table_.emplace(sheet_, wishes_, options_);
    if (other_sheet_)
      about_target_file([&] { other_table_.emplace(*other_sheet_, other_wishes_, other_options()); });
    if (reads_target()) keep_rows_with_target();
    table_->settle();
    if (other_table_) about_target_file([&] { other_table_->settle(); });

    Dataset data = gather_features();
    data.notes = {summary(data)};
    set_roles(data);
    point_out_suspects(data);
    data.notes.insert(data.notes.end(), notes_.begin(), notes_.end());
    add_column_notes(data.notes);
    parts_->cells = table_->grid().take_cells();
    return data;
  }

 private:
  [[nodiscard]] bool reads_target() const { return target_ && options_.task != Task::none; }
  Table& table_of(const Role& role) { return role.is_borrowed ? *other_table_ : *table_; }
  Wish& wish_of(const Role& role) { return (role.is_borrowed ? other_wishes_ : wishes_)[role.column]; }

  template <class Step>
  void about_target_file(const Step& step) {
    const std::string main_file = std::exchange(subject_, options_.target_file);
    step();
    subject_ = main_file;
  }

  [[nodiscard]] ReadOptions other_options() const {
    ReadOptions options = options_;
    options.progress = nullptr;
    return options;
  }

  void open_target_file() {
    other_sheet_ = open_target_sheet(sheet_, options_);
    other_wishes_.resize(other_sheet_->cols());
    target_ = {find_target_column(*other_sheet_, options_.target), true};
    partners_ = pair_rows(sheet_, *other_sheet_, target_->column, notes_);
  }

  [[nodiscard]] Role find_role(const std::string& name, std::string_view flag) const {
    if (other_sheet_) {
      if (const std::optional<Index> column = other_sheet_->names().named(name)) return {*column, true};
    }
    return {sheet_.names().find(name, flag), false};
  }

  void assign_columns() {
    if (!target_ && !options_.target.empty()) {
      target_ = find_role(options_.target, "--target");
      const std::vector<std::string>& repeated = sheet_.names().repeated();
      const std::string& name = sheet_.names()[target_->column];
      require(!is_word(options_.target) || options_.target == "last" ||
                  std::count(repeated.begin(), repeated.end(), name) == 0,
              "--target: several columns are named ", in_quotes(name),
              "; give the right one's number (the first is ", target_->column + 1, ")");
    }
    if (!options_.groups.empty()) groups_ = find_role(options_.groups, "--groups");
    if (!options_.folds.empty()) folds_ = find_role(options_.folds, "--folds-from");
    choose_features();
    for (const std::optional<Role>& role : {groups_, folds_}) {
      if (!role) continue;
      require(!target_ || &wish_of(*role) != &wish_of(*target_),
              "the target cannot also give the groups or folds");
      wish_of(*role) = {Wish::Type::categorical};
    }
    if (reads_target()) wish_of(*target_) = {Wish::Type::either};
    force(options_.categorical, Wish::Type::categorical);
    force(options_.numeric, Wish::Type::numeric);
    if (reads_target() && options_.task == Task::regression) wish_of(*target_) = {Wish::Type::numeric};
  }

  void choose_features() {
    std::vector<bool> is_taken(sheet_.cols());
    for (const std::optional<Role>& role : {target_, groups_, folds_}) {
      if (role && !role->is_borrowed) is_taken[role->column] = true;
    }
    for (const std::string& name : options_.ignore) is_taken[sheet_.names().find(name, "--ignore")] = true;
    const bool takes_all = options_.only.empty();
    for (Index at = 0; at < (takes_all ? sheet_.cols() : size_of(options_.only)); ++at) {
      const Index column = takes_all ? at : sheet_.names().find(options_.only[at], "--only");
      if (is_taken[column]) continue;
      is_taken[column] = true;
      candidates_.push_back(column);
      const bool is_index =
          (column == 0 && is_unnamed(column)) || starts_with(sheet_.names()[column], "Unnamed: 0");
      const Wish::Type type = options_.all_categorical ? Wish::Type::categorical : Wish::Type::either;
      wishes_[column] = {takes_all && is_index ? Wish::Type::index : type, takes_all};
    }
  }

  void force(const std::vector<std::string>& names, Wish::Type type) {
    for (const std::string& name : names) {
      Wish& wish = wish_of(find_role(name, "--categorical"));
      if (wish.type != Wish::Type::unread) wish = {type};
    }
  }

  [[nodiscard]] bool is_unnamed(Index column) const {
    return sheet_.has_header() && content_of(sheet_.heading(column)).empty();
  }

  void keep_rows_with_target() {
    const double* const cells = table_of(*target_).grid()[target_->column];
    const auto has_target = [&](Index row) {
      const Index partner = other_sheet_ ? partners_[row] : row;
      return partner != unpaired && !std::isnan(cells[partner]);
    };
    Index first_gap = 0;
    while (first_gap < sheet_.rows() && has_target(first_gap)) ++first_gap;
    if (first_gap == sheet_.rows() && !other_sheet_) return;
    std::vector<Index>& kept = parts_->kept_rows;
    std::vector<Index> partners;
    for (Index row = 0; row < sheet_.rows(); ++row) {
      if (!has_target(row)) continue;
      kept.push_back(row);
      if (other_sheet_) partners.push_back(partners_[row]);
    }
    require<DataError>(!kept.empty(), "the target ", in_quotes(name_of(*target_)),
                       " is missing in every row");
    if (other_table_) other_table_->keep_rows(std::move(partners));
    if (first_gap == sheet_.rows()) return;
    table_->keep_rows(kept);
    notes_.push_back(message("Left out ", counted(sheet_.rows() - size_of(kept), "row"),
                             " with no target (the first is ", sheet_.place(first_gap), ")."));
  }

  Dataset gather_features() {
    Table& table = *table_;
    Dataset data{Eigen::MatrixXd(), Original(parts_)};
    std::vector<Index> slots;
    std::vector<Index> categorical;
    std::vector<std::string> row_names;
    for (const Index number : candidates_) {
      Column& column = table[number];
      const std::string& name = sheet_.names()[number];
      if (column.type == Column::Type::index) {
        notes_.push_back(message("Left out column ", number + 1, ", an unnamed index."));
        data.label_columns.push_back(number);
      } else if (column.type == Column::Type::row_names) {
        row_names.push_back(name);
        data.label_columns.push_back(number);
      } else if (column.missing < table.rows() || !is_unnamed(number) || !options_.only.empty()) {
        if (column.type == Column::Type::categorical) categorical.push_back(size_of(slots));
        slots.push_back(table.grid().slot_of(number));
        data.feature_columns.push_back(number);
        data.names.push_back(name);
        data.levels.push_back(std::move(column.levels));
        data.missing_cells += column.missing;
      }
    }
    note_columns(notes_, "Left out ", row_names, ": text with no repeated value.");
    require<DataError>(!slots.empty(), "no column is left to be a feature",
                       sheet_.cols() == 1 ? ": found one column only; is --separator needed?" : "",
                       row_names.empty() ? "" : ": " + listed(row_names) + " is text with no repeated value");
    data.features = table.grid().view(table.rows()).take_columns(slots).with_categorical(categorical);
    return data;
  }

  [[nodiscard]] std::string summary(const Dataset& data) const {
    const Index categorical = size_of(data.features.categorical_columns());
    return message("Read ", counted(data.features.rows(), "row"), ": ", data.features.cols() - categorical,
                   " numeric and ", counted(categorical, "categorical column"), ", ",
                   counted(data.missing_cells, "missing cell"),
                   sheet_.decimal() == ',' ? ", decimal commas." : ".");
  }

  [[nodiscard]] std::string name_of(const Role& role) const {
    if (!role.is_borrowed) return sheet_.names()[role.column];
    if (!content_of(other_sheet_->heading(role.column)).empty()) return other_sheet_->names()[role.column];
    return other_sheet_->cols() == 1 && !options_.target.empty() ? options_.target : "target";
  }

  /// The role's column number in the `Original`, which gets a copy of a column from the target's file.
  Index place_in_original(const Role& role) {
    if (!role.is_borrowed) return role.column;
    const std::vector<std::string> texts = column_texts(*other_sheet_, role.column);
    std::vector<std::string>& copy = parts_->borrowed.emplace_back();
    for (const Index partner : partners_) {
      std::string& text = copy.emplace_back(partner == unpaired ? "NA" : texts[partner]);
      if (other_sheet_->decimal() == sheet_.decimal() || !read_number(text, other_sheet_->decimal()))
        continue;
      for (char& mark : text) mark = mark == '.' || mark == ',' ? other_mark(mark) : mark;
    }
    std::string name = name_of(role);
    while (std::count(parts_->names.begin(), parts_->names.end(), name) > 0) name += ".2";
    parts_->names.push_back(name);
    return size_of(parts_->names) - 1;
  }

  std::vector<int> codes_of(const Role& role) {
    Table& table = table_of(role);
    const double* const cells = table.grid()[role.column];
    const Index gap =
        std::find_if(cells, cells + table.rows(), [](double cell) { return std::isnan(cell); }) - cells;
    if (gap < table.rows())
      fail<DataError>(table.describe(gap, role.column), ", and every row needs a group or fold");
    return {cells, cells + table.rows()};
  }

  void set_roles(Dataset& data) {
    if (target_) {
      data.target_name = name_of(*target_);
      data.target_column = place_in_original(*target_);
    }
    if (groups_) data.group_column = place_in_original(*groups_);
    if (folds_) data.fold_column = place_in_original(*folds_);
    if (!reads_target()) return;
    data.notes.push_back(set_target(data, table_of(*target_), target_->column, options_.task));
    if (groups_) data.groups = codes_of(*groups_);
    if (folds_) data.folds = codes_of(*folds_);
  }

  void point_out_suspects(const Dataset& data) {
    const auto features_that = [&](const auto& test) {
      std::vector<std::string> names;
      for (Index j = 0; j < size_of(data.names); ++j) {
        if (test(j, table_->grid()[data.feature_columns[j]])) names.push_back(data.names[j]);
      }
      return names;
    };
    const Index rows = table_->rows();
    const auto has_thousands = [&](Index j, const double*) {
      return data.levels[j].empty() && table_->grid().has_thousands(data.feature_columns[j]);
    };
    const auto is_empty = [&](Index j, const double*) {
      return (*table_)[data.feature_columns[j]].missing == rows;
    };
    const auto is_crowded = [&](Index j, const double*) {
      const Index levels = size_of(data.levels[j]);
      return levels > 100 || (levels > 10 && 2 * levels > rows);
    };
    const auto counts_rows = [&](Index j, const double* cells) {
      return data.levels[j].empty() && looks_like_row_numbers(cells, rows);
    };
    note_columns(notes_,
                 message("Read 1", sheet_.decimal() == '.' ? "," : ".", "234 and the like as thousands in "),
                 features_that(has_thousands), " (--decimal says otherwise).");
    note_columns(notes_, "No values at all in ", features_that(is_empty), ".");
    note_columns(notes_, "Very many categories in ", features_that(is_crowded),
                 ": dates, or numbers with units?");
    note_columns(notes_, "Possibly row numbers: ", features_that(counts_rows),
                 " (--ignore leaves a column out).");
    if (!data.target) return;
    const auto copies = copy_detector(*data.target);
    note_columns(notes_, "Possibly a copy of the target: ",
                 features_that([&](Index, const double* cells) { return copies(cells); }),
                 " (--ignore leaves a column out).");
  }

  void add_column_notes(Notes& notes) {
    constexpr Index most = 8;
    Index count = 0;
    for (std::optional<Table>* table : {&other_table_, &table_}) {
      for (Index column = 0; *table && column < (*table)->sheet().cols(); ++column) {
        for (const std::string& note : (**table)[column].notes) {
          if (++count <= most) notes.push_back(note);
        }
      }
    }
    if (count > most) notes.push_back(message("And ", counted(count - most, "more note"), " like these."));
  }

  std::shared_ptr<Original::Parts> parts_;
  const Sheet& sheet_;
  const ReadOptions& options_;
  std::string& subject_;
  std::vector<Wish> wishes_;
  Notes notes_;
  std::vector<Index> candidates_;
  std::optional<Table> table_;
  std::optional<Role> target_;
  std::optional<Role> groups_;
  std::optional<Role> folds_;

  std::optional<Sheet> other_sheet_;
  std::vector<Wish> other_wishes_;
  std::vector<Index> partners_;
  std::optional<Table> other_table_;
};

void check_options(const std::string& path, const ReadOptions& options) {
  const char separator = options.separator.value_or(',');
  require(separator != '"' && separator != '.' && separator != '-' && !is_line_end(separator) &&
              !is_digit(separator) && static_cast<signed char>(separator) > 0,
          "--separator cannot be a quote, a line end, part of a number or more than one byte");
  const char decimal = options.decimal.value_or('.');
  require(decimal == '.' || decimal == ',', "--decimal must be . or ,");
  require(options.skip.value_or(0) >= 0, "--skip must be 0 or more");
  require(path != "-" || options.target_file != "-", "only one file can come from standard input");
}

/// Runs `read(subject)`, and starts each error's message with the file it is about.
template <class Read>
Dataset naming_the_file(const std::string& path, const ReadOptions& options, const Read& read) {
  check_options(path, options);
  std::string subject = path;
  const auto told = [&](std::string_view fault) {
    return message(subject == "-" ? "standard input" : subject, subject.empty() ? "" : ": ", fault);
  };
  try {
    return read(subject);
  } catch (const DataError& error) {
    throw DataError(told(error.what()));
  } catch (const OptionError& error) {
    throw OptionError(told(error.what()));
  } catch (const LimitError& error) {
    throw LimitError(told(error.what()));
  } catch (const std::bad_alloc&) {
    throw LimitError(told("the table needs more memory than is free here"));
  }
}

Dataset read_text(const Text& bytes, const ReadOptions& options, std::string& subject) {
  const Expected expected{options.target_file.empty() ? options.target : ""};
  return Assembly(Sheet(as_utf8(bytes, options), options, expected), options, subject).finish();
}

Dataset read_matlab(const std::string& path, ReadOptions options, std::string& subject) {
  const MatTable table = read_mat_file(path, options);
  FileOptions layout;
  layout.separator = ',';
  layout.decimal = '.';
  layout.header = true;
  layout.skip = 0;
  if (options.only.empty())
    options.ignore.insert(options.ignore.end(), table.vectors.begin(), table.vectors.end());
  Dataset data =
      Assembly(Sheet(as_utf8(table.text, layout), layout, {"", ",", "row"}), options, subject).finish();
  data.notes.push_back(table.note);
  return data;
}

}  // namespace
}  // namespace reading

Dataset read_dataset(const std::string& path, const ReadOptions& options) {
  return reading::naming_the_file(path, options, [&](std::string& subject) {
    const reading::Text bytes = reading::open_bytes(path, options);
    return reading::is_mat_file(bytes.bytes()) && path != "-" ? reading::read_matlab(path, options, subject)
                                                              : reading::read_text(bytes, options, subject);
  });
}

Dataset parse_dataset(std::string_view bytes, const ReadOptions& options) {
  return reading::naming_the_file("", options, [&](std::string& subject) {
    return reading::read_text(reading::Text(bytes), options, subject);
  });
}

}  // namespace relieve::cli

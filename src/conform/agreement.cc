#include "src/conform/agreement.h"

#include <algorithm>
#include <utility>

#include "src/base/quote.h"
#include "src/conform/report.h"

namespace gyre {
namespace {

using Row = std::vector<std::string>;

// In a larger run, a case has a row only if the runtimes differ on it.
constexpr std::size_t kMostRows = 100;
// A longer command has a number over its column, and a line of its own.
constexpr std::size_t kWidestHeading = 24;

std::string Describe(const Runs& runs) {
  if (runs.failures == 0) return runs.verdict.kind == Verdict::Kind::kPassed ? "pass" : "skip";
  return runs.failures == runs.count ? "fail" : "flaky";
}

std::size_t Width(const std::string& text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

std::string Tabulate(std::span<const Row> rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], Width(row[i]));
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i) {
      text.append(row[i]).append(widths[i] + 2 - Width(row[i]), ' ');
    }
    text += row.back() + "\n";
  }
  return text;
}

}  // namespace

Agreement::Agreement(std::span<const std::string> commands) : columns_{{.command = "gyre"}} {
  for (const std::string& command : commands) columns_.push_back({.command = Printable(command)});
}

void Agreement::Add(const Case& test, std::span<const Runs> all) {
  Row row{Printable(test.Label())};
  bool all_agree = true;
  for (std::size_t i = 0; i < all.size(); ++i) {
    std::string cell = Describe(all[i]);
    if (cell == "fail" && Describe(all[0]) == cell && all[i].outcomes != all[0].outcomes) {
      cell = "fail, differently";
    }
    const bool agrees = cell == Describe(all[0]);
    all_agree &= agrees;
    columns_[i].agreed += agrees ? 1 : 0;
    columns_[i].ran += cell == "skip" ? 0 : 1;
    columns_[i].passed += cell == "pass" ? 1 : 0;
    row.push_back(std::move(cell));
  }
  if (!all_agree) differing_rows_.push_back(row);
  if (++case_count_ <= kMostRows) rows_.push_back(std::move(row));
}

std::string Agreement::ToText() const {
  std::string legend;
  Row headings{case_count_ <= kMostRows ? "Case" : "Case on which they differ"};
  Row passed{"Passed"};
  Row agreed{"Agrees with gyre"};
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const Column& column = columns_[i];
    const bool fits = column.command.size() <= kWidestHeading;
    headings.push_back(fits ? column.command : "[" + std::to_string(i) + "]");
    if (!fits) legend += headings.back() + " " + column.command + "\n";
    passed.push_back(DescribeShare(column.passed, column.ran));
    agreed.push_back(DescribeShare(column.agreed, case_count_));
  }
  std::vector<Row> rows{headings};
  rows.append_range(case_count_ <= kMostRows ? rows_ : differing_rows_);
  rows.insert(rows.end(), {passed, agreed});
  return legend + Tabulate(rows) + "\n";
}

}  // namespace gyre

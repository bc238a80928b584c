// The file of `--expected-failures`; docs/conformance.md describes it.

#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "src/conform/runner.h"
#include "src/conform/suite.h"

namespace gyre {

struct KnownFailure {
  Case test;  // With no variant, every variant.
  std::string reason;

  // Whether it may also pass.
  [[nodiscard]] bool IsFlaky() const;

  bool operator==(const KnownFailure&) const = default;
};

// Splits a line that is neither empty nor a comment. The reason may come out empty.
KnownFailure ParseKnownFailure(std::string_view line);

class KnownFailures {
 public:
  // `cases` are all that the suite listed, and `lists_all_variants` says that it left none out.
  Result<void> Read(const std::string& file, const Suite& suite, std::span<const Case> cases,
                    bool lists_all_variants);

  // The entry for a case that has run, if it has one.
  const KnownFailure* Find(const Case& test, const Runs& runs);
  // After the last case. Returns a line for each entry that names none.
  std::string FindStaleEntries();

  // Makes the list true of this result. Returns whether that changed it.
  bool Update(const Case& test, const Runs& runs);
  // Comments, reasons and the entries of cases that did not run stay as they were.
  [[nodiscard]] std::string ToText() const;

 private:
  struct Line {
    std::string text;
    std::optional<KnownFailure> entry = {};
    std::string subject = {};  // For messages.
    std::string file_label =
        {};  // Of the entry's case, with the suite's name for it and no subtest.
    bool is_used = false;
    bool is_wrong = false;
    std::vector<Case> still_failing = {};
  };

  Line* FindLine(const Case& test, const Runs& runs);

  std::vector<Line> lines_;
  std::unordered_map<std::string, std::size_t> by_label_;
  std::unordered_set<std::string> files_run_;
  std::vector<std::pair<Case, std::size_t>> patterns_;  // Each with the index of its line.
  std::string stale_notes_;
};

}  // namespace gyre

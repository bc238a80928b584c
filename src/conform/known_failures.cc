#include "src/conform/known_failures.h"

#include <fnmatch.h>

#include <algorithm>
#include <unordered_set>

#include "src/base/quote.h"
#include "src/base/text.h"
#include "src/conform/files.h"

namespace gyre {
namespace {

constexpr std::string_view kFlakyMark = "[flaky]";
constexpr std::string_view kSeparators = " \t:#";

// A name may have spaces in it, so it runs to a script's extension if one comes before a ` #`.
std::size_t FindEndOfName(std::string_view line) {
  const std::size_t first_space = std::min(line.find_first_of(" \t"), line.size());
  const std::string_view first_word = line.substr(0, first_space);
  const std::size_t limit =
      std::min({line.find(" #"), line.find('\t'), line.find(": "), line.size()});
  for (std::size_t end = 0; end <= limit; ++end) {
    const bool is_boundary = end == limit || kSeparators.contains(line[end]);
    if (is_boundary && IsScript(line.substr(0, end))) return end;
  }
  return first_word.ends_with(':') ? first_space - 1 : first_space;
}

// As it stands in the file, where " #" ends the name of a subtest.
std::string WrittenLabel(const Case& test) {
  std::string label = Printable(test.Label());
  if (!test.subtest.empty()) std::ranges::replace(label, '\t', ' ');
  std::string escaped;
  for (const char byte : Trim(label)) {
    if (byte == '#' && escaped.ends_with(' ')) escaped += '\\';
    escaped += byte;
  }
  return escaped;
}

std::string ToLine(const Case& test, std::string_view reason) {
  return WrittenLabel(test) + "  # " + Printable(reason);
}

// `@FEATURE`, or a path with `*` in it.
bool IsPattern(std::string_view name) { return name.starts_with('@') || name.contains('*'); }

bool Covers(const Case& pattern, const Case& test, const Verdict& verdict) {
  if (!pattern.variant.empty() && pattern.variant != test.variant) return false;
  if (!pattern.subtest.empty() && fnmatch(pattern.subtest.c_str(), test.subtest.c_str(), 0) != 0) {
    return false;
  }
  return pattern.name.starts_with('@')
             ? std::ranges::contains(verdict.features, pattern.name.substr(1))
             : fnmatch(pattern.name.c_str(), test.name.c_str(), 0) == 0;
}

}  // namespace

bool KnownFailure::IsFlaky() const { return reason.starts_with(kFlakyMark); }

KnownFailure ParseKnownFailure(std::string_view line) {
  const std::size_t end = FindEndOfName(line);
  KnownFailure entry{.test = {.name = std::string(line.substr(0, end))}, .reason = {}};
  std::string_view rest = Trim(line.substr(end));
  std::string_view word = rest.substr(0, rest.find_first_of(" \t"));
  if (word.ends_with(':')) word.remove_suffix(1);
  if (word.starts_with('(') && word.ends_with(')')) {
    entry.test.variant = word.substr(1, word.size() - 2);
    rest = Trim(rest.substr(word.size()));
  }
  if (rest.starts_with("> ")) {
    const std::size_t mark = std::min(rest.find(" #", 2), rest.size());
    const std::string_view subtest = rest.substr(2, mark - 2);
    entry.test.subtest = subtest.substr(0, subtest.find_last_not_of(' ') + 1);
    rest.remove_prefix(mark);
  }
  entry.reason = rest.substr(std::min(rest.size(), rest.find_first_not_of(kSeparators)));
  return entry;
}

Result<void> KnownFailures::Read(const std::string& file, const Suite& suite,
                                 std::span<const Case> cases, bool lists_all_variants) {
  const auto texts = ReadLines(file);
  if (!texts) return Failure(texts.error());
  std::unordered_set<std::string> listed;
  for (const Case& test : cases) listed.insert({test.name, test.Label()});

  for (const std::string& text : *texts) {
    Line& line = lines_.emplace_back(text);
    if (text.empty() || text.starts_with('#')) continue;
    const KnownFailure& entry = line.entry.emplace(ParseKnownFailure(text));
    line.subject =
        Printable(file + ":" + std::to_string(lines_.size()) + ": " + entry.test.Label());
    if (entry.reason.empty()) return FailConform(line.subject + " needs a reason after it");

    if (IsPattern(entry.test.name) || entry.test.subtest.contains('*')) {
      patterns_.emplace_back(entry.test, lines_.size() - 1);
    }
    if (IsPattern(entry.test.name) && !listed.contains(entry.test.name)) continue;

    Case test = entry.test;
    if (!listed.contains(test.name)) test.name = suite.FindName(test.name).value_or("");
    line.file_label = Case{.name = test.name, .variant = test.variant}.Label();
    if (test.name.empty() ||
        (lists_all_variants && listed.contains(test.name) && !listed.contains(line.file_label))) {
      line.is_wrong = true;
      stale_notes_ += "STALE " + line.subject + " names no case\n";
    } else if (const auto [first, is_new] =
                   by_label_.emplace(WrittenLabel(test), lines_.size() - 1);
               !is_new) {
      line.is_wrong = true;
      stale_notes_ +=
          "STALE " + line.subject + " repeats line " + std::to_string(first->second + 1) + "\n";
    }
  }
  return {};
}

// The most exact entry. One for a whole file also excuses the subtests that fail, and a pattern
// says nothing of a case that passes.
KnownFailures::Line* KnownFailures::FindLine(const Case& test, const Runs& runs) {
  const Case file{.name = test.name, .variant = test.variant};
  std::vector<Case> keys{test, {.name = test.name, .subtest = test.subtest}};
  if (!test.subtest.empty()) files_run_.insert({file.Label(), file.name});
  if (runs.failures > 0) keys.insert(keys.end(), {file, {.name = test.name}});
  for (const Case& key : keys) {
    if (const auto found = by_label_.find(WrittenLabel(key)); found != by_label_.end()) {
      lines_[found->second].is_used = true;
      return &lines_[found->second];
    }
  }
  for (const auto& [pattern, index] : patterns_) {
    if (runs.failures == 0 || !Covers(pattern, test, runs.verdict)) continue;
    lines_[index].is_used = true;
    return &lines_[index];
  }
  return nullptr;
}

const KnownFailure* KnownFailures::Find(const Case& test, const Runs& runs) {
  const Line* const line = FindLine(test, runs);
  return line != nullptr && line->entry ? &*line->entry : nullptr;
}

// Only a run tells which subtests a file has.
std::string KnownFailures::FindStaleEntries() {
  for (Line& line : lines_) {
    if (line.is_used || line.is_wrong || !files_run_.contains(line.file_label)) continue;
    line.is_wrong = true;
    stale_notes_ += "STALE " + line.subject + " names no failure of its file\n";
  }
  return stale_notes_;
}

bool KnownFailures::Update(const Case& test, const Runs& runs) {
  Line* const line = FindLine(test, runs);
  if (line == nullptr || !line->entry) {
    if (runs.failures == 0) return false;
    const std::string mark = runs.failures < runs.count ? std::string(kFlakyMark) + " " : "";
    const std::string_view reason = Trim(runs.verdict.reason);
    lines_.emplace_back(ToLine(test, mark + std::string(reason.empty() ? "fails" : reason)));
    return true;
  }
  if (runs.verdict.kind == Verdict::Kind::kPassed && !line->entry->IsFlaky()) {
    line->is_wrong = true;
    return true;
  }
  line->still_failing.emplace_back(line->entry->test.name, test.variant, test.subtest);
  return false;
}

std::string KnownFailures::ToText() const {
  std::string text;
  for (const Line& line : lines_) {
    if (!line.is_wrong || !line.entry) {
      text += line.text + "\n";
      continue;
    }
    for (const Case& test : line.still_failing) text += ToLine(test, line.entry->reason) + "\n";
  }
  return text;
}

}  // namespace gyre

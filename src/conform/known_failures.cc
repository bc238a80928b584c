#include "src/conform/known_failures.h"

#include <algorithm>
#include <unordered_set>

#include "src/base/quote.h"
#include "src/conform/files.h"

namespace gyre {
namespace {

constexpr std::string_view kFlakyMark = "[flaky]";
constexpr std::string_view kSeparators = " \t:#";

// A name may have spaces in it, so it runs to a script's extension if one comes before a ` #`.
std::size_t FindEndOfName(std::string_view line) {
  const std::size_t first_space = std::min(line.find_first_of(" \t"), line.size());
  const std::string_view first_word = line.substr(0, first_space);
  if (first_word.contains('?')) return first_space;  // A page's query, in a web platform test.
  const std::size_t limit =
      std::min({line.find(" #"), line.find('\t'), line.find(": "), line.size()});
  for (std::size_t end = 0; end <= limit; ++end) {
    const bool is_boundary = end == limit || kSeparators.contains(line[end]);
    if (is_boundary && IsScript(line.substr(0, end))) return end;
  }
  return first_word.ends_with(':') ? first_space - 1 : first_space;
}

std::string ToLine(const Case& test, std::string_view reason) {
  return Printable(test.Label() + "  # " + std::string(reason));
}

}  // namespace

bool KnownFailure::IsFlaky() const { return reason.starts_with(kFlakyMark); }

KnownFailure ParseKnownFailure(std::string_view line) {
  const std::size_t end = FindEndOfName(line);
  KnownFailure entry{.test = {.name = std::string(line.substr(0, end))}, .reason = {}};
  std::string_view rest = Trim(line.substr(end));
  if (const std::size_t close = rest.find_first_of(") ");
      rest.starts_with('(') && close != std::string_view::npos && rest[close] == ')') {
    entry.test.variant = rest.substr(1, close - 1);
    rest.remove_prefix(close + 1);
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
    const std::string subject =
        Printable(file + ":" + std::to_string(lines_.size()) + ": " + entry.test.Label());
    if (entry.reason.empty()) return FailConform(subject + " needs a reason after it");

    const std::optional<std::string> name =
        listed.contains(entry.test.name) ? entry.test.name : suite.FindName(entry.test.name);
    const std::string label =
        Case{.name = name.value_or(""), .variant = entry.test.variant}.Label();
    line.is_wrong =
        !name || (lists_all_variants && listed.contains(*name) && !listed.contains(label));
    if (line.is_wrong) {
      stale_notes_ += "STALE " + subject + " names no case\n";
    } else if (const auto [first, is_new] = by_label_.emplace(label, lines_.size() - 1); !is_new) {
      line.is_wrong = true;
      stale_notes_ +=
          "STALE " + subject + " repeats line " + std::to_string(first->second + 1) + "\n";
    }
  }
  return {};
}

std::optional<std::size_t> KnownFailures::FindLine(const Case& test) const {
  for (const std::string& label : {test.Label(), test.name}) {
    if (const auto found = by_label_.find(label); found != by_label_.end()) return found->second;
  }
  return std::nullopt;
}

const KnownFailure* KnownFailures::Find(const Case& test) const {
  const std::optional<std::size_t> index = FindLine(test);
  if (!index) return nullptr;
  const std::optional<KnownFailure>& entry = lines_[*index].entry;
  return entry ? &*entry : nullptr;
}

bool KnownFailures::Update(const Case& test, const Runs& runs) {
  const std::optional<std::size_t> index = FindLine(test);
  if (!index) {
    if (runs.failures == 0) return false;
    const std::string mark = runs.failures < runs.count ? std::string(kFlakyMark) + " " : "";
    const std::string_view reason = Trim(runs.verdict.reason);
    lines_.emplace_back(ToLine(test, mark + std::string(reason.empty() ? "fails" : reason)));
    return true;
  }
  Line& line = lines_[*index];
  if (runs.verdict.kind == Verdict::Kind::kPassed && !Find(test)->IsFlaky()) {
    line.is_wrong = true;
    return true;
  }
  line.failing_variants.push_back(test.variant);
  return false;
}

std::string KnownFailures::ToText() const {
  std::string text;
  for (const Line& line : lines_) {
    if (!line.is_wrong || !line.entry) {
      text += line.text + "\n";
      continue;
    }
    for (const std::string& variant : line.failing_variants) {
      text +=
          ToLine({.name = line.entry->test.name, .variant = variant}, line.entry->reason) + "\n";
    }
  }
  return text;
}

}  // namespace gyre

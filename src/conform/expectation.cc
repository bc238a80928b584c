#include "src/conform/expectation.h"

#include <charconv>
#include <optional>
#include <utility>

#include "src/base/text.h"
#include "src/conform/files.h"

namespace gyre {
namespace {

constexpr std::string_view kExit = "exit ";

std::string_view TrimEnd(std::string_view text) {
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

// The last line ending tells how the file was saved: one before it may be the script's own.
std::string WithUnixLineEndings(std::string_view text) {
  const std::size_t last = text.rfind('\n');
  if (last == std::string_view::npos || !text.substr(0, last).ends_with('\r')) {
    return std::string(text);
  }
  std::string clean;
  for (const char byte : text) {
    if (byte == '\n' && clean.ends_with('\r')) clean.pop_back();
    clean += byte;
  }
  return clean;
}

std::optional<Outcome> ParseOutcome(std::string_view text) {
  const std::string_view digits = text.substr(text.find_last_not_of("-0123456789") + 1);
  text.remove_suffix(digits.size());
  int code = 0;
  const auto parsed = std::from_chars(digits.begin(), digits.end(), code);
  if (!text.ends_with(kExit) || parsed != std::from_chars_result{digits.end(), {}}) {
    return std::nullopt;
  }
  text.remove_suffix(kExit.size());
  return Outcome{.out = std::string(text), .exit_code = code};
}

// `text` ends with the mark. A mark that does not follow `exit N` is part of the output.
std::optional<std::vector<Outcome>> ParseSeveral(std::string_view text) {
  const std::string lines = std::string(text) + "\n";
  const std::string mark = std::string(kAllowedMark) + "\n";
  std::vector<Outcome> outcomes;
  std::size_t start = 0;
  for (auto end = lines.find(mark); end != std::string::npos; end = lines.find(mark, end + 1)) {
    if (auto outcome = ParseOutcome(text.substr(start, end - start))) {
      outcomes.push_back(*std::move(outcome));
      start = end + mark.size();
    }
  }
  if (start != lines.size()) return std::nullopt;
  return outcomes;
}

}  // namespace

bool Outcome::Allows(const Outcome& actual) const {
  if (exit_code != actual.exit_code) return false;
  const bool lacks_newline = !actual.out.empty() && !actual.out.ends_with('\n');
  return out == actual.out || (lacks_newline && out == actual.out + "\n");
}

std::string Outcome::ToText() const {
  return out + std::string(kExit) + std::to_string(exit_code) + "\n";
}

Failure FailExpectation(std::string message) {
  return Fail(ErrorClass::kError, "ERR_BAD_EXPECTATION", std::move(message));
}

Result<std::vector<Outcome>> ParseExpectation(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  const std::string clean = WithUnixLineEndings(text);
  const std::string_view body = TrimEnd(clean);

  if (body.ends_with(kAllowedMark)) {
    if (auto outcomes = ParseSeveral(body)) return *std::move(outcomes);
  } else if (auto outcome = ParseOutcome(body)) {
    return std::vector{*std::move(outcome)};
  }
  return FailExpectation("must be UTF-8 text whose last line is `exit N`");
}

}  // namespace gyre

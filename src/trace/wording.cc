#include "src/trace/wording.h"

#include <unicode/utf8.h>

#include <array>
#include <charconv>
#include <cstdint>
#include <cstdio>

namespace gyre::trace {
namespace {

constexpr UChar32 kLineSeparator = 0x2028;
constexpr UChar32 kParagraphSeparator = 0x2029;

bool IsControl(UChar32 code) {
  return code < ' ' || (code >= 0x7f && code < 0xa0) || code == kLineSeparator ||
         code == kParagraphSeparator;
}

// Makes `text` valid UTF-8, with \uXXXX for each character that `needs_escape` picks.
template <class Predicate>
std::string Escape(std::string_view text, Predicate needs_escape) {
  std::string escaped;
  for (std::size_t end = 0; end < text.size();) {
    const std::size_t start = end;
    UChar32 code = 0;
    // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): in ICU's macro.
    U8_NEXT(text, end, text.size(), code);
    if (code < 0) {
      escaped += "\uFFFD";
    } else if (!needs_escape(code)) {
      escaped += text.substr(start, end - start);
    } else if (code == '\n') {
      escaped += "\\n";
    } else {
      std::array<char, sizeof "\\u0000"> digits{};
      (void)std::snprintf(digits.data(), digits.size(), "\\u%04x",
                          static_cast<std::uint16_t>(code));
      escaped += digits.data();
    }
  }
  return escaped;
}

}  // namespace

std::string Decimal(double number, int places) {
  std::array<char, 64> digits{};
  return {
      digits.data(),
      std::to_chars(digits.begin(), digits.end(), number, std::chars_format::fixed, places).ptr};
}

std::string Milliseconds(double time) { return Decimal(time, 2) + " ms"; }

std::string Count(std::size_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string Quote(std::string_view text) {
  const auto needs_escape = [](UChar32 code) {
    return IsControl(code) || code == '"' || code == '\\' || code == '<';
  };
  return '"' + Escape(text, needs_escape) + '"';
}

std::string Printable(std::string_view text) {
  return Escape(text, [](UChar32 code) { return IsControl(code) && code != '\t'; });
}

std::size_t WholeCharacters(std::string_view text) {
  std::size_t size = text.size();
  U8_TRUNCATE_IF_INCOMPLETE(text, 0, size);
  return size;
}

}  // namespace gyre::trace

#include "src/base/quote.h"

#include <unicode/utf8.h>

#include <array>
#include <cstdint>
#include <cstdio>

namespace gyre {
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

std::string Quote(std::string_view text) {
  const auto needs_escape = [](UChar32 code) {
    return IsControl(code) || code == '"' || code == '\\' || code == '<';
  };
  return '"' + Escape(text, needs_escape) + '"';
}

std::string Printable(std::string_view text) {
  return Escape(text, [](UChar32 code) {
    // XML forbids these two.
    return (IsControl(code) && code != '\t') || code == 0xFFFE || code == 0xFFFF;
  });
}

}  // namespace gyre

#include "src/trace/wording.h"

#include <unicode/utf8.h>

#include <array>
#include <charconv>
#include <cstdint>

namespace gyre::trace {

std::string Decimal(double number, int places) {
  std::array<char, 64> digits{};
  return {
      digits.data(),
      std::to_chars(digits.begin(), digits.end(), number, std::chars_format::fixed, places).ptr};
}

std::string Milliseconds(double time) { return Decimal(time, 2) + " ms"; }

std::size_t WholeCharacters(std::string_view text) {
  std::size_t size = text.size();
  U8_TRUNCATE_IF_INCOMPLETE(text, 0, size);
  return size;
}

}  // namespace gyre::trace

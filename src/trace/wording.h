// Numbers, and the script's own text, as the forms of a trace write them.

#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace gyre::trace {

std::string Decimal(double number, int places);
// "1.25 ms".
std::string Milliseconds(double time);
// "1 tick" or "2 ticks".
std::string Count(std::size_t count, std::string_view noun);

// A JSON string that is also safe inside an HTML script element. Invalid UTF-8 becomes U+FFFD.
std::string Quote(std::string_view text);
// One line that cannot control a terminal.
std::string Printable(std::string_view text);

// The size of `text` without a last character that has been cut short.
std::size_t WholeCharacters(std::string_view text);

}  // namespace gyre::trace

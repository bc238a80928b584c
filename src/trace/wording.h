// Numbers, and the script's own text, as the forms of a trace write them.

#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "src/base/quote.h"

namespace gyre::trace {

std::string Decimal(double number, int places);
// "1.25 ms".
std::string Milliseconds(double time);

// The size of `text` without a last character that has been cut short.
std::size_t WholeCharacters(std::string_view text);

}  // namespace gyre::trace

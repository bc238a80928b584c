// A script's own text, made safe to write into something else.

#pragma once

#include <string>
#include <string_view>

namespace gyre {

// A JSON string that is also safe inside an HTML script element. Invalid UTF-8 becomes U+FFFD.
std::string Quote(std::string_view text);
// One line that cannot control a terminal.
std::string Printable(std::string_view text);

}  // namespace gyre

// Small jobs on plain text.

#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gyre {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Without their line feeds.
std::vector<std::string_view> SplitLines(std::string_view text);
std::string_view Trim(std::string_view text);

// "1 tick" or "2 ticks".
std::string Count(std::size_t count, std::string_view noun);

}  // namespace gyre

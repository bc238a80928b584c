#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gyre {

// The lines that differ, with a few around them. Each starts with "- " (only in `expected`),
// "+ " (only in `actual`) or "  ", and a line "..." stands for equal ones that are left out.
std::vector<std::string> DiffLines(std::string_view expected, std::string_view actual);

}  // namespace gyre

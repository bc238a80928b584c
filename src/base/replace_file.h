#pragma once

#include <string>
#include <string_view>

#include "src/base/result.h"

namespace gyre {

// A reader sees the old content or the new, never a part, and a failure leaves the old.
// What is not a regular file, such as a pipe, is written to.
Result<void> ReplaceFile(const std::string& file, std::string_view content);

}  // namespace gyre

#pragma once

#include <span>
#include <string>

namespace gyre {

// Starts V8 for the process. It has no threads until V8 first has work for one.
void InitializeV8(std::span<const std::string> flags);

}  // namespace gyre

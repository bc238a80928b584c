#pragma once

#include <vector>

#include "src/engine/native_module.h"

namespace gyre {

std::vector<NativeModule> NativeModules();

}  // namespace gyre

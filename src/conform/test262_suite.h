// tc39/test262, the suite of the language itself.

#pragma once

#include "src/conform/suite.h"

namespace gyre {

Result<std::unique_ptr<Suite>> OpenTest262Suite(const SuiteRequest& request);

}  // namespace gyre

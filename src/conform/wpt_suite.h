// The Web Platform Tests that need no page: the `.any.js` files.

#pragma once

#include "src/conform/suite.h"

namespace gyre {

Result<std::unique_ptr<Suite>> OpenWptSuite(const SuiteRequest& request);

}  // namespace gyre

// Node's own tests, from a checkout of denoland/node_test or of Node.

#pragma once

#include "src/conform/suite.h"

namespace gyre {

Result<std::unique_ptr<Suite>> OpenNodeSuite(const SuiteRequest& request);

}  // namespace gyre

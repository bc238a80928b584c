#pragma once

#include <v8-isolate.h>

#include <string>

#include "src/explore/findings.h"
#include "src/explore/schedule.h"

namespace gyre {

// `script` is the end of the command that replays a result.
std::string ReportAsText(const Findings& findings, const Schedule& settings,
                         const std::string& script);

std::string ReportAsJson(const Findings& findings, const Schedule& settings, v8::Isolate* isolate);

}  // namespace gyre

// The numbers that the system's headers give to errors, signals and flags.

#pragma once

#include <string_view>
#include <vector>

#include "src/engine/convert.h"

namespace gyre {

struct NamedConstant {
  std::string_view name;
  int value = 0;

  static constexpr std::tuple kFields{Field{"name", &NamedConstant::name},
                                      Field{"value", &NamedConstant::value}};
};

struct OsConstants {
  std::vector<NamedConstant> udp, dlopen, errors, signals, priorities;

  static constexpr std::tuple kFields{
      Field{"udp", &OsConstants::udp}, Field{"dlopen", &OsConstants::dlopen},
      Field{"errors", &OsConstants::errors}, Field{"signals", &OsConstants::signals},
      Field{"priorities", &OsConstants::priorities}};
};

OsConstants GetOsConstants();

}  // namespace gyre

// `--filter` and `--shard`.

#pragma once

#include <string>
#include <vector>

#include "src/conform/suite.h"

namespace gyre {

struct Shard {
  int index = 1;
  int count = 1;
};

// Keeps the cases whose name has one of `filters` in it, as text or as a regular expression.
void KeepMatches(std::vector<Case>& cases, std::span<const std::string> filters);

// Deals the files out in turn, which spreads a slow folder over all shards and does not depend on
// where a machine keeps the suite. The variants of a file stay together.
void KeepShard(std::vector<Case>& cases, Shard shard);

}  // namespace gyre

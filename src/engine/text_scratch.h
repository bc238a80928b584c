// Memory for a conversion's output.

#pragma once

#include <array>

#include "src/base/bytes.h"
#include "src/base/result.h"

namespace gyre {

Failure FailAllocation();

// Uninitialised memory to be written at once, from its start to about `likely_used`.
Result<OwnedBytes> AllocateToFill(std::size_t size, std::size_t likely_used);

// On the stack when it is small.
class Scratch {  // NOLINT(*-member-init): clearing the array would cost more than most conversions.
 public:
  // Null if there is no memory.
  char* Reserve(std::size_t size, std::size_t likely_used = 0) {
    if (size <= small_.size()) return small_.data();
    large_ = AllocateToFill(size, likely_used).value_or(OwnedBytes());
    return large_.data();
  }

  // Empty unless the size reserved was large.
  OwnedBytes& large() { return large_; }

 private:
  alignas(char16_t) std::array<char, 8192> small_;
  OwnedBytes large_;
};

}  // namespace gyre

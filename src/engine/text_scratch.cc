#include "src/engine/text_scratch.h"

#include <sys/mman.h>

namespace gyre {

Failure FailAllocation() {
  return Fail(ErrorClass::kRangeError, "ERR_MEMORY_ALLOCATION_FAILED", "Failed to allocate memory");
}

Result<OwnedBytes> AllocateToFill(std::size_t size) {
  constexpr std::size_t kHuge = std::size_t{8} << 20;
  constexpr std::size_t kPage = 4096;
  OwnedBytes bytes;
  if (!bytes.Resize(size)) return FailAllocation();
  if (size >= kHuge) {
    // Faulting small pages in takes several times as long as the conversion itself.
    const std::size_t lead = reinterpret_cast<std::uintptr_t>(bytes.data()) % kPage;
    madvise(bytes.data() - lead, size + lead, MADV_HUGEPAGE);
  }
  return bytes;
}

}  // namespace gyre

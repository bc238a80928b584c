#include "src/engine/text_scratch.h"

#include <sys/mman.h>

namespace gyre {

Failure FailAllocation() {
  return Fail(ErrorClass::kRangeError, "ERR_MEMORY_ALLOCATION_FAILED", "Failed to allocate memory");
}

Result<OwnedBytes> AllocateToFill(std::size_t size, std::size_t likely_used) {
  constexpr std::size_t kLarge = std::size_t{1} << 20;
  constexpr std::size_t kPage = 4096;
  constexpr int kPopulateWrite = 23;  // MADV_POPULATE_WRITE, which Linux before 5.14 refuses.
  OwnedBytes bytes;
  if (!bytes.Resize(size)) return FailAllocation();
  if (likely_used >= kLarge) {
    // Faulting pages in one by one takes longer than the conversion itself.
    const std::size_t lead = reinterpret_cast<std::uintptr_t>(bytes.data()) % kPage;
    madvise(bytes.data() - lead, likely_used + lead, kPopulateWrite);
  }
  return bytes;
}

}  // namespace gyre

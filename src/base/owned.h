// Ownership of a C library's objects.

#pragma once

#include <memory>

namespace gyre {

template <auto kFree>
struct FreeWith {
  void operator()(auto* object) const { kFree(object); }
};

template <class T, auto kFree>
using Owned = std::unique_ptr<T, FreeWith<kFree>>;

}  // namespace gyre

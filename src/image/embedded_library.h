#pragma once

#include "src/engine/library.h"

namespace gyre {

// The library that the build put into this binary.
const Library& EmbeddedLibrary();

}  // namespace gyre

#include "src/image/embedded_library.h"

#include "src/native/modules.h"

extern "C" const char gyre_image_begin;
extern "C" const char gyre_image_end;

namespace gyre {

const Library& EmbeddedLibrary() {
  static const Library library(Image::Parse({&gyre_image_begin, &gyre_image_end}), NativeModules());
  return library;
}

}  // namespace gyre

// Character properties that JavaScript's regular expressions lack.

#include <unicode/uchar.h>

#include "src/engine/binding.h"

namespace gyre {
namespace {

bool IsEastAsianWide(UChar32 code_point) {
  const int width = u_getIntPropertyValue(code_point, UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH;
}

}  // namespace

void DefineUnicode(Module& module) { module.Harmless<&IsEastAsianWide>("isEastAsianWide"); }

}  // namespace gyre

#include "src/engine/image.h"

#include <gtest/gtest.h>

#include <string>

#include "src/image/embedded_library.h"

namespace gyre {
namespace {

using std::string_view_literals::operator""sv;

TEST(Image, KeepsEachPieceAndAlignsCodeCaches) {
  const Image image{.snapshot = "snap\0shot"sv,
                    .modules = {{"gyre:a", "1 + 1", "\0\1\2"sv},
                                {"gyre:empty", "", ""},
                                {"gyre:c", "12345678", "cache of c"}}};
  const std::string bytes = image.Serialize();
  const Image parsed = Image::Parse(bytes);

  EXPECT_EQ(parsed.snapshot, image.snapshot);
  ASSERT_EQ(parsed.modules.size(), image.modules.size());
  for (std::size_t i = 0; i < image.modules.size(); ++i) {
    EXPECT_EQ(parsed.modules[i].specifier, image.modules[i].specifier);
    EXPECT_EQ(parsed.modules[i].source, image.modules[i].source);
    EXPECT_EQ(parsed.modules[i].code_cache, image.modules[i].code_cache);
    EXPECT_EQ((parsed.modules[i].code_cache.data() - bytes.data()) % 8, 0);
  }
}

TEST(Image, MayHaveNoModules) {
  const std::string bytes = Image{.snapshot = "s", .modules = {}}.Serialize();
  EXPECT_EQ(Image::Parse(bytes).snapshot, "s");
  EXPECT_TRUE(Image::Parse(bytes).modules.empty());
}

TEST(EmbeddedLibrary, FindsModulesByTheirWholeName) {
  const Library& library = EmbeddedLibrary();
  EXPECT_NE(library.FindSource("gyre:boot/hooks"), nullptr);
  EXPECT_EQ(library.FindSource("gyre:boot/hook"), nullptr);
  EXPECT_NE(library.FindNative("gyre:native/loop"), nullptr);
  EXPECT_EQ(library.FindNative("gyre:boot/hooks"), nullptr);
}

TEST(EmbeddedLibrary, HasACodeCacheForEachModule) {
  for (const Library::Source& source : EmbeddedLibrary().sources()) {
    EXPECT_FALSE(source.module().code_cache.empty()) << source.module().specifier;
  }
}

}  // namespace
}  // namespace gyre

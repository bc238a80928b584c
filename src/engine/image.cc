#include "src/engine/image.h"

#include <array>
#include <cstdint>
#include <cstring>

// The layout is a module count, the size of each piece, and then the pieces. Pieces of one kind lie
// together, so that start-up touches the pages of the names and the snapshot and no others.

namespace gyre {
namespace {

using Word = std::uint64_t;
constexpr std::array kModulePieces{&Image::Module::specifier, &Image::Module::source,
                                   &Image::Module::code_cache};

// V8 copies a code cache that is not aligned.
std::size_t Aligned(std::size_t size) { return (size + sizeof(Word) - 1) & ~(sizeof(Word) - 1); }

template <class SomeImage, class Visit>
void ForEachPiece(SomeImage& image, Visit visit) {
  for (const auto piece : kModulePieces) {
    for (auto& module : image.modules) visit(module.*piece);
  }
  visit(image.snapshot);
}

Word TakeWord(std::string_view& bytes) {
  Word word = 0;
  std::memcpy(&word, bytes.data(), sizeof word);
  bytes.remove_prefix(sizeof word);
  return word;
}

void AppendWord(std::string& bytes, Word word) {
  bytes.append(reinterpret_cast<const char*>(&word), sizeof word);
}

}  // namespace

Image Image::Parse(std::string_view bytes) {
  Image image;
  image.modules.resize(TakeWord(bytes));
  const std::size_t pieces = (image.modules.size() * kModulePieces.size()) + 1;
  std::string_view content = bytes.substr(pieces * sizeof(Word));
  ForEachPiece(image, [&](std::string_view& piece) {
    piece = content.substr(0, TakeWord(bytes));
    content.remove_prefix(Aligned(piece.size()));
  });
  return image;
}

std::string Image::Serialize() const {
  std::string bytes;
  AppendWord(bytes, modules.size());
  ForEachPiece(*this, [&](std::string_view piece) { AppendWord(bytes, piece.size()); });
  ForEachPiece(*this, [&](std::string_view piece) {
    bytes += piece;
    bytes.resize(Aligned(bytes.size()));
  });
  return bytes;
}

}  // namespace gyre

// What Buffer does faster in C++. A script's getter can shrink a buffer after lib/ has checked a
// range, so each range is clamped again here.

#include <unicode/utf8.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>

#include "src/engine/binding.h"
#include "src/engine/text.h"
#include "src/engine/text_scratch.h"
#include "third_party/v8/simdutf.h"

namespace gyre {
namespace {

using Text = v8::Local<v8::String>;

template <class Span>
Span Clamp(Span bytes, std::size_t start, std::size_t end) {
  const std::size_t stop = std::min(end, bytes.size());
  return start < stop ? bytes.subspan(start, stop - start) : Span();
}

Result<v8::Local<v8::ArrayBuffer>> Allocate(v8::Isolate* isolate, std::size_t size) {
  v8::Local<v8::ArrayBuffer> memory;
  if (!v8::ArrayBuffer::MaybeNew(isolate, size, v8::BackingStoreInitializationMode::kUninitialized)
           .ToLocal(&memory)) {
    return FailAllocation();
  }
  return memory;
}

void ForbidDetaching(v8::Isolate* isolate, v8::Local<v8::ArrayBuffer> memory) {
  memory->SetDetachKey(v8::Object::New(isolate));
}

std::size_t FirstAlignedOffset(v8::Local<v8::ArrayBuffer> memory, std::uint32_t alignment) {
  return -reinterpret_cast<std::uintptr_t>(memory->Data()) & (alignment - 1);
}

v8::MaybeLocal<v8::String> Decode(v8::Isolate* isolate, Bytes bytes, Encoding encoding,
                                  std::size_t start, std::size_t end) {
  return BytesToString(isolate, Clamp(bytes, start, end), encoding);
}

// No string is 2^31 bytes long, and V8 returns an `int` without a call.
int Write(v8::Isolate* isolate, MutableBytes bytes, Text text, Encoding encoding, std::size_t start,
          std::size_t end) {
  return static_cast<int>(WriteString(isolate, text, encoding, Clamp(bytes, start, end)));
}

int MeasureUtf8(v8::Isolate* isolate, Text text) {
  return static_cast<int>(Utf8Length(isolate, text));
}

// Why `atob` or `btoa` refuses a text.
constexpr int kWrongCharacter = 1;
constexpr int kWrongLength = 2;

// Gives `convert` a copy of the text, a byte for each character, and as much room after it.
MaybeJsValue WithLatin1(v8::Isolate* isolate, Text text, const auto& convert) {
  if (!text->ContainsOnlyOneByte()) return ToJs(isolate, kWrongCharacter);
  const std::size_t length = text->Length();
  Scratch scratch;
  char* copy = scratch.Reserve(2 * length, length);
  if (copy == nullptr) return ToJs(isolate, Result<void>(FailAllocation()));
  WriteString(isolate, text, Encoding::kLatin1, {copy, length});
  return convert(Bytes(copy, length), copy + length);
}

MaybeJsValue Btoa(v8::Isolate* isolate, Text text) {
  return WithLatin1(isolate, text, [=](Bytes bytes, char* /*room*/) {
    return BytesToString(isolate, bytes, Encoding::kBase64);
  });
}

MaybeJsValue Atob(v8::Isolate* isolate, Text text) {
  return WithLatin1(isolate, text, [=](Bytes bytes, char* room) -> MaybeJsValue {
    const auto [error, count] = simdutf::base64_to_binary(bytes.data(), bytes.size(), room,
                                                          simdutf::base64_default, simdutf::loose);
    if (error == simdutf::SUCCESS) return BytesToString(isolate, {room, count}, Encoding::kLatin1);
    return ToJs(isolate, error == simdutf::BASE64_INPUT_REMAINDER ? kWrongLength : kWrongCharacter);
  });
}

bool IsUtf8(Bytes bytes) {
  return bytes.empty() || simdutf::validate_utf8(bytes.data(), bytes.size());
}

bool IsAscii(Bytes bytes) {
  return bytes.empty() || simdutf::validate_ascii(bytes.data(), bytes.size());
}

// How long the bytes are as a string, when read as UTF-8.
std::size_t Utf16Length(Bytes bytes) {
  if (bytes.empty()) return 0;
  if (IsUtf8(bytes)) return simdutf::utf16_length_from_utf8(bytes.data(), bytes.size());
  std::size_t length = 0;
  for (std::size_t i = 0; i < bytes.size();) {
    UChar32 code_point = 0;
    // NOLINTNEXTLINE(*-simplify-subscript-expr,*-inc-dec-in-conditions): inside ICU's macro.
    U8_NEXT_OR_FFFD(bytes.data(), i, bytes.size(), code_point);
    length += code_point > 0xffff ? 2 : 1;
  }
  return length;
}

bool IsLatin1(Text text) { return text->ContainsOnlyOneByte(); }

int Compare(Bytes first, Bytes second) {
  const int order = std::string_view(first).compare(std::string_view(second));
  return std::clamp(order, -1, 1);
}

void Copy(Bytes source, std::size_t start, std::size_t end, MutableBytes target,
          std::size_t target_start) {
  source = Clamp(source, start, end);
  target = Clamp(target, target_start, target_start + source.size());
  if (!target.empty()) std::memmove(target.data(), source.data(), target.size());
}

void Fill(MutableBytes bytes, Bytes pattern, std::size_t start, std::size_t end) {
  bytes = Clamp(bytes, start, end);
  Copy(pattern, 0, pattern.size(), bytes, 0);
  for (std::size_t done = pattern.size(); done > 0 && done < bytes.size(); done *= 2) {
    Copy(bytes, 0, done, bytes, done);
  }
}

const char* FindFirst(Bytes haystack, Bytes needle) {
  return static_cast<const char*>(
      memmem(haystack.data(), haystack.size(), needle.data(), needle.size()));
}

const char* FindLast(Bytes haystack, Bytes needle) {
  // Comparing at each candidate is quicker than building tables, but is quadratic at worst.
  constexpr std::size_t kShortNeedle = 32;
  if (needle.size() > kShortNeedle) {
    const std::string pattern(needle.rbegin(), needle.rend());
    const auto found = std::search(haystack.rbegin(), haystack.rend(),
                                   std::boyer_moore_searcher(pattern.begin(), pattern.end()));
    return found == haystack.rend() ? nullptr : &*found - (needle.size() - 1);
  }
  for (std::size_t starts = haystack.size() - needle.size() + 1; starts > 0;) {
    const auto* found = static_cast<const char*>(memrchr(haystack.data(), needle[0], starts));
    if (found == nullptr || std::memcmp(found, needle.data(), needle.size()) == 0) return found;
    starts = found - haystack.data();
  }
  return nullptr;
}

// The index of a match that lies wholly within the range, or -1.
template <const char* (*kFind)(Bytes, Bytes)>
double Search(Bytes bytes, Bytes needle, std::size_t start, std::size_t end) {
  const Bytes haystack = Clamp(bytes, start, end);
  if (needle.empty() || needle.size() > haystack.size()) return -1;
  const char* found = kFind(haystack, needle);
  return found == nullptr ? -1 : static_cast<double>(found - bytes.data());
}

template <class Word>
void SwapBytes(MutableBytes bytes) {
  for (std::size_t i = 0; i < bytes.size() / sizeof(Word); ++i) {
    Word word = 0;
    std::memcpy(&word, &bytes[i * sizeof(Word)], sizeof(Word));
    word = std::byteswap(word);
    std::memcpy(&bytes[i * sizeof(Word)], &word, sizeof(Word));
  }
}

}  // namespace

void DefineBuffer(Module& module) {
  module.Harmless<&Allocate>("allocateUninitialized");
  module.Harmless<&ForbidDetaching>("forbidDetaching");
  module.Harmless<&FirstAlignedOffset>("firstAlignedOffset");
  module.Harmless<&Decode>("decode");
  module.Harmless<&StringToBytes>("encode");
  module.Harmless<&Write>("write");
  module.Harmless<&MeasureUtf8>("utf8Length");
  module.Harmless<&Utf16Length>("utf16Length");
  module.Harmless<&Btoa>("btoa");
  module.Harmless<&Atob>("atob");
  module.Harmless<&IsUtf8>("isUtf8");
  module.Harmless<&IsAscii>("isAscii");
  module.Harmless<&IsLatin1>("isLatin1");
  module.Harmless<&Compare>("compare");
  module.Harmless<&Copy>("copy");
  module.Harmless<&Fill>("fill");
  module.Harmless<&Search<FindFirst>>("findFirst");
  module.Harmless<&Search<FindLast>>("findLast");
  module.Harmless<&SwapBytes<std::uint16_t>>("swap16");
  module.Harmless<&SwapBytes<std::uint32_t>>("swap32");
  module.Harmless<&SwapBytes<std::uint64_t>>("swap64");
  module.Constant("WRONG_LENGTH", kWrongLength);
  module.Constant("MAX_STRING_LENGTH", v8::String::kMaxLength);
}

}  // namespace gyre

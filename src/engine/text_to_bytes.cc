#include <algorithm>
#include <cstring>
#include <span>

#include "src/engine/text.h"
#include "src/engine/text_scratch.h"
#include "third_party/v8/simdutf.h"

namespace gyre {
namespace {

using Text = v8::Local<v8::String>;
using Latin1 = std::span<const char>;
using Utf16 = std::span<const char16_t>;

// Calls `use` with the string's own memory, as Latin1 or Utf16. It must not call V8.
auto WithUnits(v8::Isolate* isolate, Text text, const auto& use) {
  const v8::String::ValueView view(isolate, text);
  const std::size_t length = view.length();
  if (view.is_one_byte()) return use(Latin1(reinterpret_cast<const char*>(view.data8()), length));
  return use(Utf16(reinterpret_cast<const char16_t*>(view.data16()), length));
}

// These are empty for a lone surrogate, which is left to V8's slower code.
std::optional<std::size_t> MeasureUtf8(Latin1 units) {
  return simdutf::utf8_length_from_latin1(units.data(), units.size());
}

std::optional<std::size_t> MeasureUtf8(Utf16 units) {
  if (!simdutf::validate_utf16le(units.data(), units.size())) return std::nullopt;
  return simdutf::utf8_length_from_utf16le(units.data(), units.size());
}

// These return 0 unless all of the text is written.
std::size_t WriteAllUtf8(Latin1 units, MutableBytes target) {
  if (units.size() * 2 > target.size() && MeasureUtf8(units) > target.size()) return 0;
  return simdutf::convert_latin1_to_utf8(units.data(), units.size(), target.data());
}

std::size_t WriteAllUtf8(Utf16 units, MutableBytes target) {
  if (units.size() * 3 > target.size() && MeasureUtf8(units).value_or(SIZE_MAX) > target.size()) {
    return 0;
  }
  return simdutf::convert_utf16le_to_utf8(units.data(), units.size(), target.data());
}

std::size_t WriteUtf8(v8::Isolate* isolate, Text text, MutableBytes target) {
  const std::size_t written = WithUnits(isolate, text, [=](auto units) {
    return units.size() > target.size() ? 0 : WriteAllUtf8(units, target);
  });
  if (written > 0) return written;
  return text->WriteUtf8V2(isolate, target.data(), target.size(),
                           v8::String::WriteFlags::kReplaceInvalidUtf8);
}

// Keeps the low `sizeof(Unit)` bytes of each unit. The target need not be aligned.
template <class Unit>
std::size_t WriteUnits(auto units, MutableBytes target) {
  using Source = std::make_unsigned_t<typename decltype(units)::value_type>;
  const std::size_t count = std::min(units.size(), target.size() / sizeof(Unit));
  if constexpr (sizeof(Source) == sizeof(Unit)) {
    std::memcpy(target.data(), units.data(), count * sizeof(Unit));
  } else {
    for (std::size_t i = 0; i < count; ++i) {
      const auto unit = static_cast<Unit>(static_cast<Source>(units[i]));
      std::memcpy(&target[i * sizeof(Unit)], &unit, sizeof(Unit));
    }
  }
  return count * sizeof(Unit);
}

// These have no branch and no table, so that the compiler vectorises the loops over them.
template <class Unit>
bool IsHexDigit(Unit unit) {
  using Unsigned = std::make_unsigned_t<Unit>;
  return static_cast<Unsigned>(unit - '0') < 10 || static_cast<Unsigned>((unit | 0x20) - 'a') < 6;
}

// Works on both digits at once, in one little-endian word. Only a letter has bit 6 set.
template <class Unit>
char HexByte(const Unit* digits) {
  using Word = std::conditional_t<sizeof(Unit) == 1, std::uint16_t, std::uint32_t>;
  constexpr int kUnitBits = 8 * sizeof(Unit);
  constexpr Word kOnes = 1 | (1 << kUnitBits);
  Word word = 0;
  std::memcpy(&word, digits, sizeof(word));
  const Word nibbles = (word & (kOnes * 0xf)) + (((word >> 6) & kOnes) * 9);
  return static_cast<char>((nibbles << 4) | (nibbles >> kUnitBits));
}

std::size_t WriteHex(auto units, MutableBytes target) {
  constexpr std::size_t kBlock = 2048;
  const std::size_t limit = std::min(units.size() / 2, target.size());
  for (std::size_t done = 0; done < limit; done += kBlock) {
    const auto digits = units.subspan(done * 2, std::min(kBlock, limit - done) * 2);
    std::uint8_t has_foreign = 0;
    for (const auto unit : digits) has_foreign |= static_cast<std::uint8_t>(!IsHexDigit(unit));
    std::size_t pairs = digits.size() / 2;
    if (has_foreign != 0) {
      const auto is_digit = [](auto unit) { return IsHexDigit(unit); };
      pairs = (std::ranges::find_if_not(digits, is_digit) - digits.begin()) / 2;
    }
    for (std::size_t i = 0; i < pairs; ++i) target[done + i] = HexByte(&digits[2 * i]);
    if (has_foreign != 0) return done + pairs;
  }
  return limit;
}

std::size_t Base64Capacity(std::size_t length) { return length * 3 / 4; }

// May overwrite all of `out`, which has `Base64Capacity`.
std::size_t DecodeBase64(auto units, char* out) {
  const simdutf::result decoded =
      simdutf::base64_to_binary(units.data(), units.size(), out,
                                simdutf::base64_default_or_url_accept_garbage, simdutf::loose);
  return decoded.error == simdutf::SUCCESS ? decoded.count : 0;
}

std::size_t WriteBase64(auto units, MutableBytes target) {
  Scratch scratch;
  char* decoded = scratch.Reserve(Base64Capacity(units.size()));
  if (decoded == nullptr) return 0;
  const std::size_t count = std::min(DecodeBase64(units, decoded), target.size());
  std::memcpy(target.data(), decoded, count);
  return count;
}

std::size_t Capacity(Text text, Encoding encoding) {
  const std::size_t length = text->Length();
  switch (encoding) {
    case Encoding::kUtf8:
      // Pages that are never written cost nothing, and measuring is a second pass.
      return length * (text->IsOneByte() ? 2 : 3);
    case Encoding::kUtf16le:
      return length * 2;
    case Encoding::kLatin1:
    case Encoding::kAscii:
      return length;
    case Encoding::kBase64:
    case Encoding::kBase64url:
      return Base64Capacity(length);
    case Encoding::kHex:
      return length / 2;
  }
  std::unreachable();
}

}  // namespace

std::size_t Utf8Length(v8::Isolate* isolate, Text text) {
  const auto length = WithUnits(isolate, text, [](auto units) { return MeasureUtf8(units); });
  return length ? *length : text->Utf8LengthV2(isolate);
}

std::size_t Utf8Capacity(v8::Isolate* isolate, Text text) {
  constexpr int kLongText = 4096;
  return text->Length() < kLongText ? Capacity(text, Encoding::kUtf8) : Utf8Length(isolate, text);
}

std::size_t WriteString(v8::Isolate* isolate, Text text, Encoding encoding, MutableBytes target) {
  if (target.empty()) return 0;
  const auto write = [&](const auto& use) { return WithUnits(isolate, text, use); };
  switch (encoding) {
    case Encoding::kUtf8:
      return WriteUtf8(isolate, text, target);
    case Encoding::kUtf16le:
      return write([=](auto units) { return WriteUnits<std::uint16_t>(units, target); });
    case Encoding::kLatin1:
    case Encoding::kAscii:
      return write([=](auto units) { return WriteUnits<std::uint8_t>(units, target); });
    case Encoding::kBase64:
    case Encoding::kBase64url:
      return write([=](auto units) { return WriteBase64(units, target); });
    case Encoding::kHex:
      return write([=](auto units) { return WriteHex(units, target); });
  }
  std::unreachable();
}

Result<OwnedBytes> StringToBytes(v8::Isolate* isolate, Text text, Encoding encoding) {
  const std::size_t capacity = Capacity(text, encoding);
  Result<OwnedBytes> bytes =
      AllocateToFill(capacity, encoding == Encoding::kUtf8 ? text->Length() : capacity);
  if (!bytes) return bytes;
  const std::size_t size =
      encoding == Encoding::kBase64 || encoding == Encoding::kBase64url
          ? WithUnits(isolate, text, [&](auto units) { return DecodeBase64(units, bytes->data()); })
          : WriteString(isolate, text, encoding, {bytes->data(), bytes->size()});
  if (!bytes->Resize(size)) return FailAllocation();
  return bytes;
}

}  // namespace gyre

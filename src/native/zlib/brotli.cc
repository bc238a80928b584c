#include <brotli/decode.h>
#include <brotli/encode.h>

#include "src/base/owned.h"
#include "src/native/zlib/codec.h"

namespace gyre::zlib {
namespace {

const std::uint8_t* Unsigned(const char* data) {
  return reinterpret_cast<const std::uint8_t*>(data);
}

// Calls `function` with the two spans as brotli takes them, and moves them on as it does.
auto Advance(Bytes& input, MutableBytes& output, auto function) {
  std::size_t input_left = input.size();
  std::size_t output_left = output.size();
  const std::uint8_t* next_input = Unsigned(input.data());
  auto* next_output = reinterpret_cast<std::uint8_t*>(output.data());
  const auto result = function(&input_left, &next_input, &output_left, &next_output);
  input = input.last(input_left);
  output = output.last(output_left);
  return result;
}

template <class State, class Key>
bool SetParameters(int (*set)(State*, Key, std::uint32_t), State* state, const Settings& settings) {
  const auto& list = settings.parameters;
  for (std::size_t i = 0; i + 1 < list.size(); i += 2) {
    if (set(state, static_cast<Key>(list[i]), list[i + 1]) == BROTLI_FALSE) return false;
  }
  return true;
}

class Encoder final : public Codec {
 public:
  explicit Encoder(const Settings& settings) : settings_(settings) {}

  Outcome<void> Start() override {
    state_.reset(BrotliEncoderCreateInstance(nullptr, nullptr, nullptr));
    if (!state_ || !SetParameters(BrotliEncoderSetParameter, state_.get(), settings_)) {
      return FailToStart();
    }
    const std::string& words = settings_.dictionary;
    if (words.empty()) return {};
    dictionary_.reset(BrotliEncoderPrepareDictionary(BROTLI_SHARED_DICTIONARY_RAW, words.size(),
                                                     Unsigned(words.data()), BROTLI_MAX_QUALITY,
                                                     nullptr, nullptr, nullptr));
    if (!dictionary_ ||
        BrotliEncoderAttachPreparedDictionary(state_.get(), dictionary_.get()) == BROTLI_FALSE) {
      return FailToStart();
    }
    return {};
  }

  Outcome<void> Step(Bytes& input, MutableBytes& output, int flush) override {
    const auto operation = static_cast<BrotliEncoderOperation>(flush & 3);
    const int status = Advance(input, output, [&](auto... spans) {
      return BrotliEncoderCompressStream(state_.get(), operation, spans..., nullptr);
    });
    if (status == BROTLI_TRUE) return {};
    return std::unexpected(Fault{"Compression failed", "ERR_BROTLI_COMPRESSION_FAILED", -1});
  }

 private:
  const Settings& settings_;
  Owned<BrotliEncoderPreparedDictionary, BrotliEncoderDestroyPreparedDictionary> dictionary_;
  Owned<BrotliEncoderState, BrotliEncoderDestroyInstance> state_;
};

class Decoder final : public Codec {
 public:
  explicit Decoder(const Settings& settings) : settings_(settings) {}

  Outcome<void> Start() override {
    state_.reset(BrotliDecoderCreateInstance(nullptr, nullptr, nullptr));
    if (!state_ || !SetParameters(BrotliDecoderSetParameter, state_.get(), settings_)) {
      return FailToStart();
    }
    const std::string& words = settings_.dictionary;
    if (!words.empty() &&
        BrotliDecoderAttachDictionary(state_.get(), BROTLI_SHARED_DICTIONARY_RAW, words.size(),
                                      Unsigned(words.data())) == BROTLI_FALSE) {
      return FailToStart();
    }
    return {};
  }

  Outcome<void> Step(Bytes& input, MutableBytes& output, int flush) override {
    const BrotliDecoderResult result = Advance(input, output, [&](auto... spans) {
      return BrotliDecoderDecompressStream(state_.get(), spans..., nullptr);
    });
    if (result == BROTLI_DECODER_RESULT_ERROR) {
      const BrotliDecoderErrorCode code = BrotliDecoderGetErrorCode(state_.get());
      return std::unexpected(Fault{"Decompression failed",
                                   std::string("ERR_") + BrotliDecoderErrorString(code), code});
    }
    if (result == BROTLI_DECODER_RESULT_NEEDS_MORE_INPUT && flush == BROTLI_OPERATION_FINISH &&
        !output.empty()) {
      return FailTruncated();
    }
    return {};
  }

 private:
  const Settings& settings_;
  Owned<BrotliDecoderState, BrotliDecoderDestroyInstance> state_;
};

}  // namespace

std::unique_ptr<Codec> NewBrotliCodec(const Settings& settings) {
  if (settings.mode == Mode::kBrotliEncode) return std::make_unique<Encoder>(settings);
  return std::make_unique<Decoder>(settings);
}

}  // namespace gyre::zlib

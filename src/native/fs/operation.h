// Turns a plain blocking function into a binding that takes one more argument, a callback. Without
// it the work is done at once; with it the work is a pool job.

#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include "src/engine/binding.h"
#include "src/native/fs/descriptors.h"

namespace gyre::fs {

// A job's label, such as "fs.rename". What follows the dot names the binding.
template <std::size_t kSize>
struct Label {
  // NOLINTNEXTLINE(google-explicit-constructor, modernize-avoid-c-arrays): takes a string literal.
  constexpr Label(const char (&literal)[kSize]) { std::ranges::copy(literal, text.begin()); }

  [[nodiscard]] constexpr std::string_view view() const { return text.data(); }
  [[nodiscard]] constexpr std::string_view name() const {
    return view().substr(view().find('.') + 1);
  }

  std::array<char, kSize> text{};
};

enum class Timing : std::uint8_t { kNow, kOnPool };

template <Label kLabel, auto kWork, auto kGuard = nullptr>
struct Operation;

template <Label kLabel, class T, class... Parameters, Result<T> (*kWork)(Parameters...),
          auto kGuard>
struct Operation<kLabel, kWork, kGuard> {
  // Has no value when the work has gone to the pool.
  using Outcome = Result<std::conditional_t<std::is_void_v<T>, void, std::optional<T>>>;

  static Outcome Run(Loop& loop, std::remove_cvref_t<Parameters>... arguments,
                     std::optional<Callback<T>> done) {
    if constexpr (!std::is_null_pointer_v<decltype(kGuard)>) {
      kGuard(loop, done ? Timing::kOnPool : Timing::kNow, arguments...);
    }
    if (!done) {
      loop.driver().BeforeBlockingIo();
      Result<T> result = kWork(arguments...);
      if (!result) return Failure(std::move(result).error());
      if constexpr (!std::is_void_v<T>)
        return Outcome(std::in_place, std::in_place, *std::move(result));
      return {};
    }
    loop.Submit(
        kLabel.view(), [... owned = std::move(arguments)] { return kWork(owned...); },
        *std::move(done));
    return {};
  }
};

// An operation that changes nothing outside the process.
template <Label kLabel, auto kWork>
void DefineQuery(Module& module) {
  module.Harmless<&Operation<kLabel, kWork>::Run>(kLabel.name());
}

// An operation that changes the file system.
template <Label kLabel, auto kWork>
void DefineChange(Module& module) {
  module.Function<&Operation<kLabel, kWork>::Run>(kLabel.name());
}

// An operation whose arguments decide which of the two it is. `kGuard` sees them first, on the
// loop's thread, after the loop and the `Timing`.
template <Label kLabel, auto kWork, auto kGuard>
void DefineGuarded(Module& module) {
  module.Harmless<&Operation<kLabel, kWork, kGuard>::Run>(kLabel.name());
}

template <Label kLabel, auto kWork, auto kGuard>
struct Opener;

template <Label kLabel, class... Parameters, Result<int> (*kWork)(Parameters...), auto kGuard>
struct Opener<kLabel, kWork, kGuard> {
  // A job is over before its runtime's state is destroyed, so it can keep the pointer.
  static Result<int> Work(Parameters... arguments, const OwnedDescriptors* owner) {
    Result<int> fd = kWork(arguments...);
    if (fd) owner->Add(*fd);
    return fd;
  }

  static Result<std::optional<int>> Run(Runtime& runtime,
                                        std::remove_cvref_t<Parameters>... arguments,
                                        std::optional<Callback<int>> done) {
    if constexpr (!std::is_null_pointer_v<decltype(kGuard)>) {
      kGuard(runtime.loop(), done ? Timing::kOnPool : Timing::kNow, arguments...);
    }
    return Operation<kLabel, &Work>::Run(runtime.loop(), std::move(arguments)...,
                                         &runtime.State<OwnedDescriptors>(), std::move(done));
  }
};

// An operation that gives the script a descriptor, which does not outlive a worker.
template <Label kLabel, auto kWork, auto kGuard = nullptr>
void DefineOpener(Module& module) {
  module.Harmless<&Opener<kLabel, kWork, kGuard>::Run>(kLabel.name());
}

}  // namespace gyre::fs

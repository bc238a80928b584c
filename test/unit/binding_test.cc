#include "src/engine/binding.h"

#include <gtest/gtest.h>
#include <v8-script.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "src/launch/launch.h"

namespace gyre {
namespace {

struct Point {
  int x = 0;
  std::optional<std::string> name;

  static constexpr std::tuple kFields{Field{"x", &Point::x}, Field{"name", &Point::name}};
};

template <class T>
T Echo(T value) {
  return value;
}

std::string PathText(const Path& path) { return path.bytes; }
std::string BytesText(Bytes bytes) { return {bytes.begin(), bytes.end()}; }
void FillWithOnes(MutableBytes bytes) { std::ranges::fill(bytes, 1); }
int Subtract(Runtime& /*runtime*/, const Point& a, Loop& /*loop*/, const Point& b) {
  return a.x - b.x;
}
std::size_t SizeAfter(Bytes bytes, const Point& /*point*/) { return bytes.size(); }
TaskId IdOf(Handle& handle) { return handle.id(); }

Result<int> Half(int number) {
  if (number < 0) return FailSystem(UV_ENOENT, {.syscall = "halve", .path = "a", .dest = "b"});
  if (number % 2 != 0) return Fail(ErrorClass::kRangeError, "ERR_ODD", "It is odd");
  return number / 2;
}

void HalfLater(Loop& loop, int number, Callback<int> done) {
  loop.Submit("half", [number] { return Half(number); }, std::move(done));
}

Runtime& SharedRuntime() {
  static Runtime& runtime = StartRuntime({});
  return runtime;
}

class BindingTest : public testing::Test {
 protected:
  // Makes the function the global `f`.
  template <auto kFunction>
  void Bind() {
    module.Harmless<kFunction>("f");
    Install();
  }

  void Install() {
    auto function = v8::Function::New(context, native.functions.back().callback);
    context->Global()->Set(context, Name(isolate, "f"), function.ToLocalChecked()).Check();
  }

  // The value as JSON, or the class and code of what was thrown.
  std::string Eval(const std::string& expression) {
    const std::string code = "try { String(JSON.stringify(" + expression +
                             ")) } catch (error) { `${error.name} ${error.code}` }";
    const auto source = ToJs(isolate, code).ToLocalChecked().As<v8::String>();
    auto value = v8::Script::Compile(context, source).ToLocalChecked()->Run(context);
    return ToUtf8(isolate, value.ToLocalChecked().As<v8::String>());
  }

  void ExpectRefused(std::initializer_list<std::string> arguments) {
    for (const std::string& argument : arguments) {
      EXPECT_EQ(Eval("f(" + argument + ")"), "TypeError ERR_INVALID_ARG_TYPE") << argument;
    }
  }

  Runtime& runtime = SharedRuntime();
  v8::Isolate* isolate = runtime.isolate();
  v8::HandleScope handles{isolate};
  v8::Local<v8::Context> context = runtime.context();
  NativeModule native;
  Module module{native};
};

TEST_F(BindingTest, AnIntegerMustBeWholeAndInRange) {
  Bind<&Echo<std::uint8_t>>();
  EXPECT_EQ(Eval("[f(0), f(-0), f(255)]"), "[0,0,255]");
  ExpectRefused({"256", "-1", "1.5", "NaN", "Infinity", "'1'", "1n", "true", "null", ""});

  Bind<&Echo<std::int64_t>>();
  EXPECT_EQ(Eval("f(1 - 2 ** 53)"), "-9007199254740991");
  ExpectRefused({"2 ** 53", "-1e300"});
}

TEST_F(BindingTest, ADoubleTakesAnyNumber) {
  Bind<&Echo<double>>();
  EXPECT_EQ(Eval("[f(0.5), Object.is(f(-0), -0), Number.isNaN(f(NaN))]"), "[0.5,true,true]");
  ExpectRefused({"'1'", "new Number(1)"});
}

TEST_F(BindingTest, NothingIsCoerced) {
  Bind<&Echo<bool>>();
  EXPECT_EQ(Eval("[f(true), f(false)]"), "[true,false]");
  ExpectRefused({"0", "''", "undefined"});
  Bind<&Echo<std::string>>();
  ExpectRefused({"1", "{ toString() { throw new Error() } }", "Symbol()"});
}

TEST_F(BindingTest, TextCrossesAsUtf8) {
  Bind<&Echo<std::string>>();
  EXPECT_EQ(Eval(R"(f('é\0循环😀'))"), R"("é\u0000循环😀")");
  EXPECT_EQ(Eval(R"(f('\ud800') === '\ufffd')"), "true");
  EXPECT_EQ(Eval("[0, 4095, 4096].every((n) => f('循'.repeat(n)) === '循'.repeat(n))"), "true");
}

TEST_F(BindingTest, APathIsTextOrBytesWithoutNul) {
  Bind<&PathText>();
  EXPECT_EQ(Eval("[f('a b'), f(new Uint8Array([97, 98, 99]).subarray(1))]"), R"(["a b","bc"])");
  ExpectRefused({R"('a\0b')", "new Uint8Array(1)", "new Uint16Array([257])", "1"});
}

TEST_F(BindingTest, OnlyUndefinedIsAbsent) {
  Bind<&Echo<std::optional<int>>>();
  EXPECT_EQ(Eval("f()"), "undefined");
  EXPECT_EQ(Eval("f(3)"), "3");
  ExpectRefused({"null", "'3'"});
}

TEST_F(BindingTest, ArraysAndStructsConvertEachPart) {
  Bind<&Echo<std::vector<Point>>>();
  EXPECT_EQ(Eval("f([{ x: 1, other: 0 }, { name: 'b', x: 2 }])"),
            R"([{"x":1},{"x":2,"name":"b"}])");
  ExpectRefused({"[{}]", "[{ x: 1, name: 2 }]", "[null]", "Array(1)", "{ length: 0 }"});
}

TEST_F(BindingTest, ArgumentsConvertLeftToRightAndSuppliedOnesTakeNoPlace) {
  Bind<&Subtract>();
  EXPECT_EQ(Eval("(seen = [], spy = (x) => ({ get x() { seen.push(x); return x } }),"
                 " [f(spy(5), spy(3)), seen])"),
            "[2,[5,3]]");
}

TEST_F(BindingTest, AGettersThrowReachesTheCallerAndStopsTheConversion) {
  Bind<&Subtract>();
  EXPECT_EQ(Eval("f({ get x() { throw { name: 'First', code: 1 } } },"
                 "  { get x() { throw { name: 'Second', code: 2 } } })"),
            "First 1");
}

TEST_F(BindingTest, BytesAreThoseOfTheView) {
  Bind<&BytesText>();
  EXPECT_EQ(Eval("f(new Uint8Array([97, 98, 99]).subarray(1))"), R"("bc")");
  EXPECT_EQ(Eval("f(new DataView(new Uint8Array(999).fill(97).buffer, 5, 2))"), R"("aa")");
  ExpectRefused({"new ArrayBuffer(1)", "[1]", "'a'"});

  Bind<&FillWithOnes>();
  EXPECT_EQ(Eval("(bytes = new Uint8Array(4), f(bytes.subarray(1, 3)), [...bytes])"), "[0,1,1,0]");
}

TEST_F(BindingTest, ADetachedBufferIsEmpty) {
  Bind<&FillWithOnes>();
  EXPECT_EQ(Eval("(bytes = new Uint8Array(2), moved = bytes.buffer.transfer(), f(bytes),"
                 " [...new Uint8Array(moved)])"),
            "[0,0]");
}

TEST_F(BindingTest, BytesAreReadAfterALaterArgumentDetachesOrShrinksThem) {
  Bind<&SizeAfter>();
  EXPECT_EQ(Eval("f(bytes = new Uint8Array(999),"
                 "  { get x() { bytes.buffer.transfer(); return 0 } })"),
            "0");
  EXPECT_EQ(Eval("f(bytes = new Uint8Array(new ArrayBuffer(9999, { maxByteLength: 9999 })),"
                 "  { get x() { bytes.buffer.resize(3); return 0 } })"),
            "3");
}

TEST_F(BindingTest, AFailureIsThrownWithItsFields) {
  Bind<&Half>();
  EXPECT_EQ(Eval("f(4)"), "2");
  EXPECT_EQ(Eval("f(3)"), "RangeError ERR_ODD");
  EXPECT_EQ(Eval("(() => { try { f(-2) } catch (error) { return error } })()"),
            R"({"errno":-2,"code":"ENOENT","syscall":"halve","path":"a","dest":"b"})");
}

TEST_F(BindingTest, AnIdOfNoOpenHandleIsABadDescriptor) {
  Bind<&IdOf>();
  EXPECT_EQ(Eval("f(12345)"), "Error EBADF");
}

TEST_F(BindingTest, ACallbackIsACrossingWithAValueOrAnError) {
  Bind<&HalfLater>();
  EXPECT_EQ(Eval("(seen = [], f(8, (...result) => {"
                 "   Promise.resolve().then(() => seen.push('drained'));"
                 "   f(7, (...failure) => seen.push(failure));"
                 "   seen.push(result);"
                 " }), seen)"),
            "[]");
  runtime.loop().Run();
  EXPECT_EQ(Eval("seen"), R"([[null,4],"drained",[{"code":"ERR_ODD"}]])");
}

TEST_F(BindingTest, OnlyAFunctionWithEffectsWarnsTheDriver) {
  struct Counter final : Driver {
    using Driver::Driver;
    void BeforeEffect() override { ++effects; }
    int effects = 0;
  };
  auto driver = std::make_unique<Counter>(runtime.loop());
  const Counter& counter = *driver;
  runtime.loop().SetDriver(std::move(driver));

  Bind<&Half>();
  Eval("f(2)");
  EXPECT_EQ(counter.effects, 0);
  module.Function<&Half>("f");
  Install();
  Eval("f(2)");
  EXPECT_EQ(counter.effects, 1);
}

TEST_F(BindingTest, TheSignatureGivesTheDeclaration) {
  Bind<&SizeAfter>();
  EXPECT_EQ(native.functions.back().signature(),
            "(arg0: ArrayBufferView, arg1: { x: number; name: (string) | undefined; }): number");
}

}  // namespace
}  // namespace gyre

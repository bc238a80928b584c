#include "third_party/v8/prime_test.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace gyre {
namespace {

// These bases decide every number of 64 bits.
bool PassesAllBases(std::uint64_t number) {
  constexpr auto kBases =
      std::to_array<std::uint64_t>({2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37});
  return std::ranges::all_of(
      kBases, [&](std::uint64_t base) { return IsStrongProbablePrime(number, base) == 1; });
}

TEST(PrimeTest, AgreesWithTrialDivision) {
  for (std::uint64_t number = 39; number < 20'000; number += 2) {
    bool is_prime = true;
    for (std::uint64_t divisor = 3; divisor * divisor <= number; divisor += 2) {
      is_prime = is_prime && number % divisor != 0;
    }
    EXPECT_EQ(PassesAllBases(number), is_prime) << number;
  }
}

TEST(PrimeTest, FindsTheLargestPrimesOf64Bits) {
  for (std::uint64_t below = 1; below < 100; below += 2) {
    EXPECT_EQ(PassesAllBases(-below), below == 59 || below == 83 || below == 95) << below;
  }
}

TEST(PrimeTest, IsFooledByStrongPseudoprimesAlone) {
  EXPECT_EQ(IsStrongProbablePrime(2047, 2), 1U);
  EXPECT_EQ(IsStrongProbablePrime(2047, 3), 0U);
  EXPECT_EQ(IsStrongProbablePrime(561, 2), 0U);  // It fools Fermat's test.
  EXPECT_EQ(IsStrongProbablePrime(3'825'123'056'546'413'051, 31), 1U);
  EXPECT_EQ(IsStrongProbablePrime(3'825'123'056'546'413'051, 37), 0U);
}

}  // namespace
}  // namespace gyre

#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <random>
#include <string>
#include <vector>

#include "src/conform/diff.h"
#include "src/conform/expectation.h"
#include "src/conform/known_failures.h"
#include "src/conform/script_suite.h"
#include "src/conform/selection.h"
#include "src/conform/verdict.h"
#include "test/unit/temp_folder.h"

namespace gyre {
namespace {

using Outcomes = std::vector<Outcome>;
using Lines = std::vector<std::string>;
using End = ChildResult::End;

Outcomes Parse(std::string_view text) { return ParseExpectation(text).value_or(Outcomes{}); }

TEST(Expectation, IsOutputThenAnExitCode) {
  EXPECT_EQ(Parse("a\n\nb\nexit 13\n"), (Outcomes{{"a\n\nb\n", 13}}));
  EXPECT_EQ(Parse("exit 0\n"), (Outcomes{{"", 0}}));
  EXPECT_EQ(Parse("exit 1\nexit 2\n"), (Outcomes{{"exit 1\n", 2}}));
}

TEST(Expectation, MeansTheSameHoweverItWasSaved) {
  for (const char* text : {"a\r\nb\r\nexit 3\r\n", "a\r\nb\r\nexit 3", "\uFEFFa\nb\nexit 3\n",
                           "a\nb\nexit 3", "a\nb\nexit 3 \n\n"}) {
    EXPECT_EQ(Parse(text), (Outcomes{{"a\nb\n", 3}})) << text;
  }
}

TEST(Expectation, KeepsTheScriptsOwnCarriageReturns) {
  EXPECT_EQ(Parse("a\r\nexit 0\n"), (Outcomes{{"a\r\n", 0}}));
}

TEST(Expectation, MustEndWithAnExitCode) {
  for (const char* text : {"", "a\n", "exit\n", "exit x\n", "exit 0\na\n", "a (allowed)\n",
                           "exit 99999999999\n", "exit 0 (allowed)\nb (allowed)\n"}) {
    EXPECT_FALSE(ParseExpectation(text)) << text;
  }
}

TEST(Expectation, ListsSeveralResultsOnlyIfItsLastLineIsMarked) {
  EXPECT_EQ(Parse("a\nexit 0 (allowed)\nexit 5\nb (allowed)\nexit 1 (allowed)"),
            (Outcomes{{"a\n", 0}, {"exit 5\nb (allowed)\n", 1}}));
  EXPECT_EQ(Parse("exit 0 (allowed)\nexit 1\n"), (Outcomes{{"exit 0 (allowed)\n", 1}}));
}

TEST(Expectation, AllowsOutputWithNoFinalNewline) {
  EXPECT_TRUE(Parse("aexit 0\n").at(0).Allows({"a", 0}));
  EXPECT_TRUE(Parse("a\nexit 0\n").at(0).Allows({"a", 0}));
  EXPECT_FALSE(Parse("aexit 0\n").at(0).Allows({"a\n", 0}));
  EXPECT_FALSE(Parse("a\n\nexit 0\n").at(0).Allows({"a\n", 0}));
  EXPECT_FALSE(Parse("\nexit 0\n").at(0).Allows({"", 0}));
}

TEST(Diff, ShowsChangesWithTheirContext) {
  EXPECT_EQ(DiffLines("1\n2\n3\n4\n5\nold\n6\n7\n8\n9\n", "1\n2\n3\n4\n5\nnew\n6\n7\n8\n9\n"),
            (Lines{"...", "  3", "  4", "  5", "- old", "+ new", "  6", "  7", "  8", "..."}));
}

TEST(Diff, FindsALateChangeInLongOutput) {
  const std::string same(100'000, '\n');
  EXPECT_EQ(DiffLines(same, same + "more\n").back(), "+ more");
}

TEST(Diff, HoldsBothSidesOfAnyShortPair) {
  std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed): repeatable on purpose.
  const auto make = [&] {
    std::string text;
    for (auto count = random() % 4; count > 0; --count) text += std::to_string(random() % 3) + "\n";
    return text;
  };
  for (int i = 0; i < 500; ++i) {
    const std::array<std::string, 2> sides{make() + "x\n", make() + "y\n"};
    std::array<std::string, 2> rebuilt;
    for (const std::string& line : DiffLines(sides[0], sides[1])) {
      if (line[0] != '+') rebuilt[0] += line.substr(2) + "\n";
      if (line[0] != '-') rebuilt[1] += line.substr(2) + "\n";
    }
    ASSERT_EQ(rebuilt, sides);
  }
}

TEST(Verdict, NeedsTheOutputAndTheCodeOfOneAllowedResult) {
  const Outcomes allowed{{"a\n", 0}, {"b\n", 143}};
  EXPECT_TRUE(Passes({.out = "a\n"}, allowed));
  EXPECT_TRUE(Passes({.end = End::kSignaled, .code = SIGTERM, .out = "b\n"}, allowed));
  EXPECT_FALSE(Passes({.out = "b\n"}, allowed));
  EXPECT_FALSE(Passes({.end = End::kTimedOut, .out = "a\n"}, allowed));
}

TEST(Verdict, ExplainsFromTheNearestResultAndSpellsOutControlCharacters) {
  EXPECT_EQ(ExplainFailure({.out = "b\r\n", .err = "why\n"}, Outcomes{{"x\ny\n", 1}, {"b\n", 0}}),
            "  - the nearest of 2 allowed results, + actual:\n"
            "    - b\n    + b\\x0d\n      exit 0\n  stderr:\n    why\n");
}

TEST(Verdict, ShowsASpaceAtTheEndOfALine) {
  EXPECT_TRUE(ExplainFailure({.out = "a\n"}, Outcomes{{"a \n", 0}}).contains("- a\\x20\n"));
}

TEST(Selection, ShardsHoldEachCaseOnceAndKeepVariantsTogether) {
  std::vector<Case> all;
  for (int i = 0; i < 20; ++i) {
    for (const char* variant : {"phase", "node"}) all.emplace_back(std::to_string(i), variant);
  }
  for (int count = 1; count < 25; ++count) {
    std::vector<Case> joined;
    for (int index = 1; index <= count; ++index) {
      std::vector<Case> shard = all;
      KeepShard(shard, {.index = index, .count = count});
      EXPECT_EQ(shard.size() % 2, 0U);
      joined.append_range(shard);
    }
    EXPECT_TRUE(std::ranges::is_permutation(joined, all)) << count;
  }
}

TEST(KnownFailures, ALineIsANameAVariantASubtestAndAReason) {
  EXPECT_EQ(ParseKnownFailure("a b.js needs c.js"), (KnownFailure{{"a b.js"}, "needs c.js"}));
  EXPECT_EQ(ParseKnownFailure("a (node): why"), (KnownFailure{{"a", "node"}, "why"}));
  EXPECT_EQ(ParseKnownFailure("a.js (?x=(y|z)) > b: c  # d # e"),
            (KnownFailure{{"a.js", "?x=(y|z)", "b: c"}, "d # e"}));
}

class CasesTest : public testing::Test {
 protected:
  // Each case as "script ordering expected_file", or else the error.
  Lines Find(const std::string& name) {
    const auto cases = OpenScriptSuite({.paths = {folder / name}})->ListCases();
    if (!cases) return {cases.error().code};
    const std::size_t prefix = (folder / "").size();
    Lines found;
    for (const Case& one : *cases) {
      found.push_back(one.name.substr(prefix) + " " + one.variant + " " +
                      FindExpectedFile(one).value_or("").substr(prefix));
    }
    return found;
  }

  void Create(const Lines& names) {
    for (const std::string& name : names) folder.Write(name);
  }

  TempFolder folder;
};

TEST_F(CasesTest, AFileForOneOrderingComesBeforeAFileForBoth) {
  Create({"a.js", "a.out", "a.node.out", "b.x.mjs", "b.x.phase.outcomes.json"});
  EXPECT_EQ(Find(""), (Lines{"a.js phase a.out", "a.js node a.node.out",
                             "b.x.mjs phase b.x.phase.outcomes.json"}));
}

TEST_F(CasesTest, DescendsButNotIntoPackagesOrLinks) {
  Create({"d/e/a.ts", "d/e/a.node.out", "node_modules/p.js", "node_modules/p.out"});
  ASSERT_EQ(symlink("..", (folder / "d/up").c_str()), 0);
  EXPECT_EQ(Find(""), Lines{"d/e/a.ts node d/e/a.node.out"});
}

TEST_F(CasesTest, AScriptWithNoExpectedFileIsAFixtureUnlessNamed) {
  Create({"fixture.cjs", "notes.txt", "notes.out"});
  EXPECT_EQ(Find(""), Lines{});
  EXPECT_EQ(Find("fixture.cjs"), Lines{"ERR_CONFORM"});
  EXPECT_EQ(Find("notes.txt"), Lines{"ERR_CONFORM"});
  EXPECT_EQ(Find("missing.js"), Lines{"ENOENT"});
}

}  // namespace
}  // namespace gyre

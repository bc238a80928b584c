// Runs cases, each on every runtime and as often as asked, and hands over their results in order.

#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "src/conform/expectation.h"
#include "src/conform/starter.h"
#include "src/conform/suite.h"

namespace gyre {

// The runs of one case on one runtime.
struct Runs {
  Verdict verdict;  // Of the first that failed, or else of the last.
  int count = 0;
  int failures = 0;
  std::chrono::duration<double> time{};
  std::vector<Outcome> outcomes;  // The different ones, if the settings ask for them.
  bool was_cut_short = false;     // One of them has no outcome.
};

struct RunSettings {
  ChildLimits limits;
  int jobs = 1;
  int repeat = 1;
  bool keeps_outcomes = false;
};

class Runner {
 public:
  // Gets gyre's runs, then each peer's. Returns whether to go on.
  using Listener = std::function<bool(const Case&, std::span<const Runs>)>;

  Runner(Suite& suite, const GyreStarter& gyre, std::span<const Peer> peers,
         const RunSettings& settings, std::string temp_folder);

  void Run(std::span<const Case> cases, Listener listener);

 private:
  struct Pending {
    const Case* test;
    std::vector<Runs> runs;
  };

  void Start(Pending& pending, std::size_t runtime);
  ChildResult RunNow(const Trial& trial);
  void Record(Runs& runs, Verdict verdict);

  Suite& suite_;
  const GyreStarter& gyre_;
  std::span<const Peer> peers_;
  RunSettings settings_;
  std::string temp_folder_;
  bool has_spare_core_;
  Listener listener_;
  bool goes_on_ = true;
  std::deque<Pending> pending_;
  ChildPool pool_;
};

}  // namespace gyre

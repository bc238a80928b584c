#pragma once

namespace gyre {

class Loop;

// A small job is over in less time than it takes to put the loop's thread to sleep and wake it. So
// after a lone job the loop first watches for a moment, for as long as that keeps paying. Any event
// ends the watch, and is handled in the same poll phase as it would have been.
class JobWatch {
 public:
  void NoteJob() { has_new_job_ = true; }
  void BeforePoll(Loop& loop);

 private:
  bool has_new_job_ = false;
  // After a watch in vain, as for a long job or on a busy machine, more and more are skipped.
  unsigned watches_to_skip_ = 0;
  unsigned last_skip_ = 0;
};

}  // namespace gyre

#include "src/explore/timeline.h"

namespace gyre {
namespace {

Bound NoLater(Instant a, Instant b) {
  return {.left = a.moment, .right = b.moment, .most = b.offset - a.offset};
}

}  // namespace

Instant Timeline::At(double clock) const {
  return {.moment = static_cast<std::int32_t>(times_.size() - 1),
          .offset = static_cast<std::int64_t>(clock) - times_.back()};
}

Instant Timeline::AddMoment(Instant earliest) {
  log_.Add({.kind = Step::Kind::kMoment, .value = earliest.offset});
  times_.push_back(ValueOf(earliest));
  return {.moment = earliest.moment + 1};
}

bool Timeline::Compare(Instant a, Instant b) {
  const bool holds = ValueOf(a) <= ValueOf(b);
  if (a.moment != b.moment) {
    const Bound bound = NoLater(a, b);
    log_.Add({.kind = Step::Kind::kComparison, .bound = holds ? bound : bound.Opposite()});
  }
  return holds;
}

void Timeline::Require(Instant a, Instant b) {
  log_.Add({.kind = Step::Kind::kRule, .bound = NoLater(a, b)});
}

}  // namespace gyre

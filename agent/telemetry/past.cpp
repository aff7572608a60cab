#include "telemetry/past.hpp"

#include <utility>

#include "model/packing.hpp"

namespace poolscope {

using namespace std::chrono_literals;

bool Past::Grain::breaks_before(const Slice& slice) const {
  return open.covered > 0ns && std::chrono::abs(slice.start - open.end) > length;
}

bool Past::Grain::is_full() const { return open.covered >= length - 50ms; }

void Past::Grain::close() {
  closed.push_back(pack(std::exchange(open, {})));
  closed.back().shrink_to_fit();
  if (closed.size() > kept) closed.pop_front();
}

std::vector<Slice> Past::Grain::unpacked() const {
  std::string bytes;
  for (const std::string& slice : closed) bytes += slice;
  std::vector<Slice> slices = unpack_slices(bytes).value_or(std::vector<Slice>());
  // Where the wall clock stepped back, two slices claim one time, and the later of them has it.
  auto kept_end = slices.begin();
  for (Slice& slice : slices) {
    while (kept_end != slices.begin() && std::prev(kept_end)->end > slice.start) --kept_end;
    std::swap(*kept_end++, slice);
  }
  slices.erase(kept_end, slices.end());
  return slices;
}

void Past::add(const Slice& slice) {
  if (seconds_.breaks_before(slice)) close_second();
  append(seconds_.open, slice);
  if (seconds_.is_full()) close_second();
}

void Past::close_second() {
  Slice& second = seconds_.open;
  // Otherwise these would depend on how often somebody happened to be watching.
  second.peak_throughput = second.throughput();
  second.peak_rejection_rate = second.rate(second.rejected);
  if (minutes_.breaks_before(second)) minutes_.close();
  append(minutes_.open, second);
  if (minutes_.is_full()) minutes_.close();
  seconds_.close();
}

std::vector<Slice> Past::since(WallTime time) const {
  std::vector<Slice> seconds = seconds_.unpacked();
  std::vector<Slice> result;
  const auto take = [&](Slice& slice) {
    if (slice.end > time && (result.empty() || slice.start >= result.back().end)) {
      result.push_back(std::move(slice));
    }
  };
  if (!seconds.empty() && seconds.front().start > time) {
    for (Slice& minute : minutes_.unpacked()) {
      if (minute.start < seconds.front().start) take(minute);
    }
  }
  for (Slice& second : seconds) take(second);
  return result;
}

}  // namespace poolscope

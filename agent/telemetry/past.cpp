#include "telemetry/past.hpp"

#include <ranges>
#include <utility>
#include <vector>

#include "model/packing.hpp"

namespace poolscope {
namespace {

using namespace std::chrono_literals;

struct Span {
  WallTime start;
  WallTime end;
  const std::string* packed;
};

/// Empty for one that no watcher would accept, made from an adapter's absurd figures.
std::optional<Span> span_of(const std::string& packed) {
  const auto slices = unpack_slices(packed);
  if (!slices) return std::nullopt;
  return Span{slices->front().start, slices->front().end, &packed};
}

/// Of the slices that end after `from` and start before `to`, newest first. Where the wall clock
/// stepped back, two claim one time, and the later of them has it.
std::vector<Span> spans_of(const std::deque<std::string>& slices, WallTime from, WallTime to) {
  std::vector<Span> spans;
  for (const std::string& packed : std::views::reverse(slices)) {
    const std::optional<Span> span = span_of(packed);
    if (!span) continue;
    if (span->end <= from) break;
    if (spans.empty() ? span->start < to : span->end <= spans.back().start) spans.push_back(*span);
  }
  return spans;
}

}  // namespace

bool Past::Grain::breaks_before(const Slice& slice) const {
  return open.covered > 0ns && std::chrono::abs(slice.start - open.end) > length;
}

bool Past::Grain::is_full() const { return open.covered >= length - 50ms; }

void Past::Grain::close() {
  closed.push_back(pack(std::exchange(open, {})));
  closed.back().shrink_to_fit();
  if (closed.size() > kept) closed.pop_front();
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

std::string Past::since(WallTime time) const {
  std::vector<Span> spans = spans_of(seconds_.closed, time, WallTime::max());
  const auto oldest = spans.empty() ? std::nullopt : span_of(seconds_.closed.front());
  if (oldest && oldest->start > time) {
    const std::vector<Span> minutes = spans_of(minutes_.closed, time, spans.back().start);
    while (!minutes.empty() && !spans.empty() && spans.back().start < minutes.front().end) {
      spans.pop_back();
    }
    spans.insert(spans.end(), minutes.begin(), minutes.end());
  }
  std::string bytes;
  for (const Span& span : std::views::reverse(spans)) bytes += *span.packed;
  return bytes;
}

}  // namespace poolscope

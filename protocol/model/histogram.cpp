#include <algorithm>
#include <cmath>
#include <utility>

#include <poolscope/histogram.hpp>
#include <poolscope/settings.hpp>

namespace poolscope {
namespace {

using Buckets = std::vector<Histogram::Bucket>;

std::chrono::nanoseconds middle_of(int index) {
  return (Histogram::bucket_start(index) + Histogram::bucket_start(index + 1)) / 2;
}

/// Moves `place` up to the bucket `index`, or to where it would be, and tells whether it is there.
template <class Iterator>
bool seek(Iterator& place, Iterator end, int index) {
  while (place != end && place->index < index) ++place;
  return place != end && place->index == index;
}

}  // namespace

Histogram::Histogram(std::vector<Bucket> buckets, double total_seconds)
    : buckets_(std::move(buckets)), total_seconds_(total_seconds) {}

void Histogram::record(std::chrono::nanoseconds duration, std::int64_t times) {
  if (times <= 0) return;
  duration = std::max(duration, std::chrono::nanoseconds::zero());
  const int index = bucket_of(static_cast<std::uint64_t>(duration.count()));
  auto place = std::ranges::lower_bound(buckets_, index, {}, &Bucket::index);
  if (place == buckets_.end() || place->index != index) place = buckets_.insert(place, {index, 0});
  place->count += times;
  total_seconds_ += std::chrono::duration<double>(duration).count() * static_cast<double>(times);
}

Histogram& Histogram::operator+=(const Histogram& other) {
  if (other.empty()) return *this;
  if (empty()) return *this = other;
  // In place, since a sum soon has nearly every bucket that is added to it.
  Buckets missing;
  auto place = buckets_.begin();
  for (const Bucket& bucket : other.buckets_) {
    if (seek(place, buckets_.end(), bucket.index)) {
      place->count += bucket.count;
    } else {
      missing.push_back(bucket);
    }
  }
  if (!missing.empty()) {
    Buckets all(buckets_.size() + missing.size());
    std::ranges::merge(buckets_, missing, all.begin(), {}, &Bucket::index, &Bucket::index);
    buckets_ = std::move(all);
  }
  total_seconds_ += other.total_seconds_;
  return *this;
}

Histogram Histogram::since(const Histogram& earlier) const {
  Buckets added = buckets_;
  auto before = earlier.buckets_.begin();
  auto kept_end = added.begin();
  for (const Bucket& bucket : buckets_) {
    const bool was_there = seek(before, earlier.buckets_.end(), bucket.index);
    kept_end->index = bucket.index;
    kept_end->count = bucket.count - (was_there ? before->count : 0);
    // No branch, which would be unpredictable.
    kept_end += static_cast<int>(kept_end->count > 0);
  }
  added.erase(kept_end, added.end());
  if (added.empty()) return {};
  return {std::move(added), std::max(0.0, total_seconds_ - earlier.total_seconds_)};
}

std::int64_t Histogram::count() const {
  std::int64_t total = 0;
  for (const Bucket& bucket : buckets_) total += bucket.count;
  return total;
}

std::optional<std::chrono::nanoseconds> Histogram::percentile(double fraction) const {
  const double rank = std::ceil(fraction * static_cast<double>(count()));
  std::int64_t seen = 0;
  for (const Bucket& bucket : buckets_) {
    seen += bucket.count;
    if (static_cast<double>(seen) >= rank) return middle_of(bucket.index);
  }
  return maximum();
}

std::optional<std::chrono::nanoseconds> Histogram::mean() const {
  if (empty()) return std::nullopt;
  return Duration(std::chrono::duration<double>(total_seconds_ / static_cast<double>(count())));
}

std::optional<std::chrono::nanoseconds> Histogram::maximum() const {
  if (empty()) return std::nullopt;
  return middle_of(buckets_.back().index);
}

}  // namespace poolscope

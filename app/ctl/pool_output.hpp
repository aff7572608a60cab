#pragma once

#include <string>

#include "core/instance.hpp"
#include "wire/json.hpp"

namespace poolscope {

/// `{"app": …, "instance": …, "pool": …}`, which every object about a pool starts with.
Json key_json(const PoolKey& key);

/// What `list` and `watch` print for a pool. Its peaks are those of `sample`.
Json pool_json(const Instance& instance, const PoolSample& sample);

/// Prints on one line if `compact`, and flushes.
void print_json(const Json& json, bool compact = false);

/// Prints an array as `print_json` does, but an element at a time, so that a long one is never held
/// whole.
class JsonArrayPrinter {
 public:
  void add(Json element);
  void finish() const;

 private:
  bool is_empty_ = true;
};

/// A setting's value, marked `*` if it is not the code's and `~` if it is on trial.
std::string setting_cell(const PoolState& state, Setting setting);

/// "queue,rejections", "queue (silenced)", "not answering", or empty.
std::string alarms_cell(const PoolSample& sample);

}  // namespace poolscope

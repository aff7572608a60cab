#pragma once

#include "jvm/vm/java.hpp"

namespace poolscope::jvm {

/// Has the rejections of a JDK ThreadPoolExecutor counted, by the least costly edit that is safe.
/// False if they are not. Thread-safe.
bool hook_rejections(const Object& pool);

}  // namespace poolscope::jvm

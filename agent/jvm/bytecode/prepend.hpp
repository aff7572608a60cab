#pragma once

#include "jvm/bytecode/class_file.hpp"

namespace poolscope::jvm {

/// Puts `prefix` before a method's code, and moves the tables that point into it. The prefix may
/// not branch, and may use two places on the stack. Throws UnknownBytecode.
void prepend(const ClassFile& file, Code& code, std::string prefix);

}  // namespace poolscope::jvm

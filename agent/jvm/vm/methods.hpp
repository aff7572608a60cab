#pragma once

#include <string>
#include <vector>

#include "jvm/bytecode/class_file.hpp"
#include "jvm/vm/java.hpp"

namespace poolscope::jvm {

/// A method of a loaded class. It may be used only while a reference to that class is held.
struct LoadedMethod {
  jmethodID id = nullptr;
  std::string name;
  std::string descriptor;
  jint access = 0;

  bool can_be_overridden() const;
  /// How many local variables its arguments take.
  int argument_slots() const;
  /// Only the instructions; none if it is native or abstract.
  Code code() const;
};

/// Those that the class itself declares.
std::vector<LoadedMethod> declared_methods(const Object& type);
Object declaring_class(jmethodID method);
/// What the code of its methods refers to.
ClassFile constants_of(const Object& type);

/// Whether some thread may be in one of these methods. It stops each thread for a moment.
bool is_any_running(const std::vector<jmethodID>& methods);

}  // namespace poolscope::jvm

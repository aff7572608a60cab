#include "jvm/vm/methods.hpp"

#include <algorithm>
#include <span>

#include "jvm/vm/reflection.hpp"

namespace poolscope::jvm {
namespace {

/// Only when first needed: the rest of the agent works without it.
void allow_reading_code() {
  jvmtiCapabilities wanted{};
  wanted.can_get_bytecodes = 1;
  wanted.can_get_constant_pool = 1;
  check(jvmti().AddCapabilities(&wanted));
}

std::string adopt_bytes(unsigned char* bytes, jint size) {
  const Allocated<unsigned char> owned(bytes);
  return {bytes, bytes + size};
}

}  // namespace

bool LoadedMethod::can_be_overridden() const {
  constexpr jint private_static_or_final = 0x001a;
  return (access & private_static_or_final) == 0;
}

int LoadedMethod::argument_slots() const {
  jint slots = 0;
  check(jvmti().GetArgumentsSize(id, &slots));
  return slots;
}

Code LoadedMethod::code() const {
  constexpr jint native_or_abstract = 0x0500;
  Code code;
  if ((access & native_or_abstract) != 0) return code;
  allow_reading_code();
  jint size = 0;
  unsigned char* bytes = nullptr;
  check(jvmti().GetBytecodes(id, &size, &bytes));
  code.instructions = adopt_bytes(bytes, size);
  return code;
}

std::vector<LoadedMethod> declared_methods(const Object& type) {
  jint count = 0;
  jmethodID* ids = nullptr;
  check(jvmti().GetClassMethods(type.as_class(), &count, &ids));
  const Allocated<jmethodID> owned_ids(ids);
  std::vector<LoadedMethod> methods;
  for (jmethodID id : std::span(ids, count)) {
    char* name = nullptr;
    char* descriptor = nullptr;
    jint access = 0;
    check(jvmti().GetMethodModifiers(id, &access));
    check(jvmti().GetMethodName(id, &name, &descriptor, nullptr));
    const Allocated<char> owned_name(name);
    const Allocated<char> owned_descriptor(descriptor);
    methods.push_back({id, name, descriptor, access});
  }
  return methods;
}

Object declaring_class(jmethodID method) {
  jclass type = nullptr;
  check(jvmti().GetMethodDeclaringClass(method, &type));
  return Object(type);
}

ClassFile constants_of(const Object& type) {
  allow_reading_code();
  jint count = 0;
  jint size = 0;
  unsigned char* bytes = nullptr;
  check(jvmti().GetConstantPool(type.as_class(), &count, &size, &bytes));
  return ClassFile::of_constants(count, adopt_bytes(bytes, size));
}

bool is_any_running(const std::vector<jmethodID>& methods) {
  if (methods.empty()) return false;
  constexpr jint most_frames = 4096;
  std::vector<jvmtiFrameInfo> frames(most_frames);
  return std::ranges::any_of(live_threads(), [&](const Object& thread) {
    jint depth = 0;
    const jvmtiError error =
        jvmti().GetStackTrace(thread.get(), 0, most_frames, frames.data(), &depth);
    if (error == JVMTI_ERROR_THREAD_NOT_ALIVE) return false;
    check(error);
    return depth == most_frames ||
           std::ranges::any_of(std::span(frames).first(depth), [&](const jvmtiFrameInfo& frame) {
             return std::ranges::count(methods, frame.method) != 0;
           });
  });
}

}  // namespace poolscope::jvm

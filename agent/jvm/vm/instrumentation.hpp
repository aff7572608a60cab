#pragma once

#include <span>
#include <string_view>

#include "jvm/bytecode/class_edits.hpp"
#include "jvm/vm/java.hpp"

namespace poolscope::jvm {

struct EmbeddedClass {
  const char* name;
  std::string_view bytes;
};

/// The classes of hooks/, which the build compiles into the library.
std::span<const EmbeddedClass> hook_classes();

/// Defines the hook classes in the JVM. Does nothing the second time.
void define_hooks();

/// Edits the pool classes, those loaded now and those to come. One short pause.
void install_hooks();
/// Edits a class of the program, for good, so that `method` reports its calls. Returns the number
/// that it reports, or throws. Not thread-safe.
int hook_handler(const Object& type, HandlerMethod method);
/// Edits ThreadPoolExecutor itself too, which sees every rejection, whatever the handler. That has
/// a price: a method that is running when its class is edited is never compiled again, and the
/// workers alive now stay in theirs for life. Does nothing while the hooks are out.
void hook_every_rejection();
/// Gives the pool classes their own code back, but for two. ThreadPoolExecutor would pay that price
/// again, and a LinkedBlockingQueue that is still above its capacity would lose its bound.
void remove_hooks();

/// Whether the edit is in force. Thread-safe.
bool is_edited(std::string_view class_name, Edit edit);

/// To be JVMTI's ClassFileLoadHook.
void JNICALL on_class_file(jvmtiEnv* env, JNIEnv* jni, jclass redefined, jobject loader,
                           const char* name, jobject domain, jint size, const unsigned char* bytes,
                           jint* new_size, unsigned char** new_bytes) noexcept;

}  // namespace poolscope::jvm

#include "jvm/pools/rejection_handler.hpp"

#include <algorithm>
#include <mutex>

#include "jvm/bytecode/opcodes.hpp"
#include "jvm/vm/instrumentation.hpp"
#include "jvm/vm/methods.hpp"
#include "jvm/vm/reflection.hpp"

namespace poolscope::jvm {
namespace {

constexpr const char* handle_name = "rejectedExecution";
constexpr const char* handle_descriptor =
    "(Ljava/lang/Runnable;Ljava/util/concurrent/ThreadPoolExecutor;)V";

/// A method, with the class that keeps it loaded.
struct Entry {
  Object owner;
  LoadedMethod method;
};

Object loader_of(const Object& type) {
  jobject loader = nullptr;
  check(jvmti().GetClassLoader(type.as_class(), &loader));
  return Object(loader);
}

/// The class that the code of `user` means by `name`.
Object class_seen_by(const Object& user, std::string name) {
  std::ranges::replace(name, '/', '.');
  return find_class("java/lang/Class")
      .call_static("forName", "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;",
                   java_string(name.c_str()), false, loader_of(user));
}

Entry method_of(Object owner, std::string_view name, std::string_view descriptor) {
  for (LoadedMethod& method : declared_methods(owner)) {
    if (method.name == name && method.descriptor == descriptor) {
      return {std::move(owner), std::move(method)};
    }
  }
  throw UnknownBytecode();
}

/// The class of a lambda cannot be edited, but all that it does is to call one method.
Entry body_of(const Entry& lambda) {
  const Code code = lambda.method.code();
  std::vector<std::size_t> calls = code.offsets();
  std::erase_if(calls, [&](std::size_t at) {
    return code.instructions[at] < op::call_virtual || code.instructions[at] > op::call_interface;
  });
  require(calls.size() == 1);
  const ClassFile constants = constants_of(lambda.owner);
  const Member called = constants.member(u16_at(code.instructions, calls.front() + 1));
  Entry body = method_of(class_seen_by(lambda.owner, std::string(called.owner)), called.name,
                         called.descriptor);
  require(!body.method.can_be_overridden() && body.method.name != "<init>");
  return body;
}

/// The handler's own class, or the one from which it inherits its method.
Object implementer_of(const Object& handler) {
  jmethodID id = jni().GetMethodID(handler.type().as_class(), handle_name, handle_descriptor);
  check();
  return declaring_class(id);
}

/// The first method that a rejection reaches in a class that has a class file.
Entry entry_of(const Object& handler) {
  const Entry entry = method_of(implementer_of(handler), handle_name, handle_descriptor);
  return name_of_class(entry.owner).find("$$Lambda") == std::string::npos ? entry : body_of(entry);
}

/// To edit a class, the JVM writes its class file anew, and some versions leave things out.
bool survives_editing(const Object& type) {
  const ClassFile constants = constants_of(type);
  // The annotations of its components.
  if (constants.has_text("java/lang/Record")) return false;
  // The names of parameters, on which Spring relies. Java 8 calls itself 1.8.
  return !constants.has_text("MethodParameters") ||
         std::stoi(system_property("java.specification.version")) >= 19;
}

/// A thread that is in such a loop when its class is edited would be interpreted until it left.
bool is_in_a_loop(const Entry& entry) {
  std::vector<jmethodID> loops;
  for (const LoadedMethod& method : declared_methods(entry.owner)) {
    // The handler's own loop ends with its rejection.
    if (method.id == entry.method.id) continue;
    const Code code = method.code();
    if (!code.instructions.empty() && code.has_loop()) loops.push_back(method.id);
  }
  return is_any_running(loops);
}

/// The number that the handler's method reports, as in PoolscopeHooks.REPORTERS.
jint hook(const Object& handler) {
  // Each edit is a pause, and a program may make classes without end.
  static int edits_left = 64;
  try {
    const Entry entry = entry_of(handler);
    const LoadedMethod& method = entry.method;
    require(method.descriptor.find("Ljava/util/concurrent/ThreadPoolExecutor;)") !=
            std::string::npos);
    if (edits_left == 0 || has_edits(name_of_class(entry.owner)) ||
        !survives_editing(entry.owner) || is_in_a_loop(entry)) {
      return -1;
    }
    // If its loader cannot find the hooks, that must fail here and not in the program.
    class_seen_by(entry.owner, "java/util/concurrent/PoolscopeHooks");
    --edits_left;
    return hook_handler(entry.owner, {method.name, method.descriptor, method.argument_slots() - 1});
  } catch (const std::runtime_error&) {
    return -1;
  }
}

bool hook_once(const Object& handler) {
  const Object reporter =
      find_class("java/util/concurrent/PoolscopeHooks")
          .call_static("reporterOf",
                       "(Ljava/lang/Object;)Ljava/util/concurrent/atomic/AtomicInteger;", handler);
  const auto number = [&] { return reporter.call<jint>("get", "()I"); };
  if (number() == 0) {
    static std::mutex editing;
    const std::lock_guard lock(editing);
    if (number() == 0) reporter.call<void>("set", "(I)V", hook(handler));
  }
  return number() > 0;
}

/// Null if a subclass tells of another: the hooks ask the pool whether a call is to its handler.
Object handler_of(const Object& pool) {
  const Object before = field_of(pool, "handler", jdk_executor);
  Object told =
      pool.call("getRejectedExecutionHandler", "()Ljava/util/concurrent/RejectedExecutionHandler;");
  if (!told.is(before) && !told.is(field_of(pool, "handler", jdk_executor))) return {};
  return told;
}

}  // namespace

bool hook_rejections(const Object& pool) {
  if (is_edited(jdk_executor, Edit::rejections)) return true;
  if (const Object handler = handler_of(pool)) {
    // The JDK's handlers lose their edits at a detach, which a slow reading may outlast.
    const std::string implementer = name_of_class(implementer_of(handler));
    if (has_edits(implementer)) return is_edited(implementer, Edit::rejections);
    if (hook_once(handler)) return true;
  }
  hook_every_rejection();
  return is_edited(jdk_executor, Edit::rejections);
}

}  // namespace poolscope::jvm

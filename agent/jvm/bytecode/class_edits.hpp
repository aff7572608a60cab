#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>

namespace poolscope::jvm {

inline constexpr std::string_view jdk_executor = "java/util/concurrent/ThreadPoolExecutor";
inline constexpr std::string_view tomcat_executor =
    "org/apache/tomcat/util/threads/ThreadPoolExecutor";
inline constexpr std::string_view tomcat_queue = "org/apache/tomcat/util/threads/TaskQueue";
inline constexpr std::string_view scheduled_task =
    "java/util/concurrent/ScheduledThreadPoolExecutor$ScheduledFutureTask";
inline constexpr std::string_view jetty_pool = "org/eclipse/jetty/util/thread/QueuedThreadPool";
inline constexpr std::string_view linked_queue = "java/util/concurrent/LinkedBlockingQueue";

/// What an edit to a class makes possible.
enum class Edit {
  creation,    ///< New pools report themselves.
  timing,      ///< Workers time their tasks.
  rejections,  ///< Rejections are counted.
  bound,       ///< The queue holds its bound even when that is below its size.
};

struct EditedClass {
  std::string bytes;
  /// Only those that found the code that they expected. If none did, `bytes` is empty.
  std::set<Edit> edits;
};

bool has_edits(std::string_view class_name);

/// No edit adds a branch or changes the distance between two, so none needs new stack maps.
EditedClass edit_class(std::string_view class_name, std::string_view bytes);

/// A method of the program's own, in which one of its rejection handlers starts.
struct HandlerMethod {
  std::string name;
  std::string descriptor;
  /// The local variable in which it is given the pool.
  int pool_slot = 0;
  /// What it calls itself to the hook.
  int number = 0;
};

/// The class, with each of these methods reporting its calls. Throws UnknownBytecode.
std::string edit_handlers(std::string_view bytes, std::span<const HandlerMethod> handlers);

}  // namespace poolscope::jvm

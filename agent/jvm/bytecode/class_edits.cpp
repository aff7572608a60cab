#include "jvm/bytecode/class_edits.hpp"

#include <algorithm>
#include <array>

#include "jvm/bytecode/class_file.hpp"
#include "jvm/bytecode/opcodes.hpp"
#include "jvm/bytecode/prepend.hpp"

namespace poolscope::jvm {
namespace {

/// The code of the instance methods with this name, but for those that only pass a call on.
std::vector<Code*> code_of(ClassFile& file, std::string_view name) {
  constexpr std::uint16_t static_or_bridge = 0x0048;
  std::vector<Code*> found;
  for (Method& method : file.methods()) {
    if (method.code && (method.access & static_or_bridge) == 0 && file.text(method.name) == name) {
      found.push_back(&*method.code);
    }
  }
  require(!found.empty());
  return found;
}

std::string call_hook(ClassFile& file, std::string_view name, std::string_view descriptor) {
  return op::call_static +
         u16_bytes(file.add_method({"java/util/concurrent/PoolscopeHooks", name, descriptor}));
}

std::string get_own_field(const ClassFile& file, std::string_view name) {
  const auto field = file.own_field(name);
  require(field.has_value());
  return op::get_field + u16_bytes(*field);
}

/// A branch to the last instruction lands on the addition, with the same stack.
void insert_before_last(Code& code, char last, const std::string& addition) {
  const std::size_t at = code.offsets().back();
  require(code.instructions[at] == last);
  code.instructions.insert(at, addition);
  ++code.max_stack;
}

/// Sends an interface call to the hook of the same name, which takes the receiver first and `this`
/// last. Both take five bytes.
void redirect(ClassFile& file, std::string_view method, const Member& call) {
  const std::string arguments(call.descriptor.substr(1, call.descriptor.find(')') - 1));
  const std::string result(call.descriptor.substr(call.descriptor.find(')')));
  const std::string descriptor =
      "(L" + std::string(call.owner) + ";" + arguments + "Ljava/lang/Object;" + result;
  const std::string hook = op::load_this + call_hook(file, call.name, descriptor) + op::nop;
  bool found = false;
  for (Code* code : code_of(file, method)) {
    for (const std::size_t at : code->offsets()) {
      if (code->instructions[at] != op::call_interface) continue;
      const Member called = file.member(u16_at(code->instructions, at + 1));
      if (called != call) continue;
      code->instructions.replace(at, hook.size(), hook);
      found = true;
    }
    ++code->max_stack;
  }
  require(found);
}

constexpr std::string_view queue = "java/util/concurrent/BlockingQueue";
constexpr Member run_call{"java/lang/Runnable", "run", "()V"};

void hook_constructors(ClassFile& file, std::string_view name) {
  const std::string hook = op::load_this + call_hook(file, name, "(Ljava/lang/Object;)V");
  for (Code* code : code_of(file, "<init>")) insert_before_last(*code, op::return_void, hook);
}

void hook_entry(ClassFile& file, std::string_view method, const std::string& arguments,
                std::string_view name, std::string_view descriptor) {
  const std::string hook = arguments + call_hook(file, name, descriptor);
  prepend(file, *code_of(file, method).front(), hook);
}

void report_executors(ClassFile& file) { hook_constructors(file, "serviceCreated"); }

void report_jetty_pools(ClassFile& file) { hook_constructors(file, "created"); }

void time_tasks(ClassFile& file) {
  hook_entry(file, "lock", op::load_this + get_own_field(file, "this$0"), "locking",
             "(Ljava/lang/Object;)V");
  hook_entry(file, "unlock", op::load_this + get_own_field(file, "thread"), "unlocking",
             "(Ljava/lang/Thread;)V");
}

void time_lateness(ClassFile& file) {
  hook_entry(file, "run", {op::load_this}, "due", "(Ljava/util/concurrent/Delayed;)V");
}

void count_in_pool(ClassFile& file) {
  hook_entry(file, "reject", {op::load_this}, "rejectedByPool", "(Ljava/lang/Object;)V");
}

void count_in_policy(ClassFile& file) {
  hook_entry(file, "rejectedExecution", {op::load_this, op::load_second_argument},
             "rejectedByPolicy", "(Ljava/lang/Object;Ljava/util/concurrent/ThreadPoolExecutor;)V");
}

void count_tomcat_rejections(ClassFile& file) {
  const std::string hook = op::load_this + get_own_field(file, "parent") +
                           call_hook(file, "forced", "(ZLjava/lang/Object;)Z");
  // Some versions have a second, which calls the first.
  for (Code* code : code_of(file, "force")) {
    if (code->instructions.find(get_own_field(file, "parent")) == std::string::npos) continue;
    insert_before_last(*code, op::return_int, hook);
  }
}

void count_jetty_rejections(ClassFile& file) {
  redirect(file, "execute", {queue, "offer", "(Ljava/lang/Object;)Z"});
}

void time_jetty_jobs(ClassFile& file) { redirect(file, "runJob", run_call); }

/// Jetty's selectors run most requests themselves, past the pool's queue.
void time_jetty_tasks(ClassFile& file) { redirect(file, "runTask", run_call); }

/// The queue asks `count == capacity`, so one shrunk below its size would accept without end. This
/// makes it ask `>=`. Any use of the field that is not understood stops the edit.
void hold_bound(ClassFile& file) {
  const std::string capacity = get_own_field(file, "capacity");
  for (const char* name : {"put", "offer", "take", "poll"}) {
    require(std::ranges::any_of(code_of(file, name), [&](const Code* code) {
      return code->instructions.find(capacity) != std::string::npos;
    }));
  }
  for (Method& method : file.methods()) {
    if (!method.code || file.text(method.name) == "remainingCapacity") continue;
    std::string& bytes = method.code->instructions;
    for (const std::size_t at : method.code->offsets()) {
      if (bytes.compare(at, capacity.size(), capacity) != 0) continue;
      char& test = bytes[at + capacity.size()];
      if (test == op::if_equal) test = op::if_not_less;
      if (test == op::if_unequal) test = op::if_less;
      require(test == op::if_less || test == op::if_not_less);
    }
  }
  const std::uint16_t larger = file.add_method({"java/lang/Math", "max", "(II)I"});
  insert_before_last(*code_of(file, "remainingCapacity").front(), op::return_int,
                     op::zero + (op::call_static + u16_bytes(larger)));
}

struct Recipe {
  std::string_view class_name;
  Edit edit;
  void (*apply)(ClassFile&);
};

constexpr std::array recipes{
    Recipe{"java/util/concurrent/AbstractExecutorService", Edit::creation, report_executors},
    Recipe{"java/util/concurrent/ThreadPoolExecutor$Worker", Edit::timing, time_tasks},
    Recipe{scheduled_task, Edit::timing, time_lateness},
    Recipe{jdk_executor, Edit::rejections, count_in_pool},
    Recipe{"java/util/concurrent/ThreadPoolExecutor$AbortPolicy", Edit::rejections,
           count_in_policy},
    Recipe{"java/util/concurrent/ThreadPoolExecutor$CallerRunsPolicy", Edit::rejections,
           count_in_policy},
    Recipe{"java/util/concurrent/ThreadPoolExecutor$DiscardOldestPolicy", Edit::rejections,
           count_in_policy},
    Recipe{"java/util/concurrent/ThreadPoolExecutor$DiscardPolicy", Edit::rejections,
           count_in_policy},
    Recipe{"org/apache/tomcat/util/threads/ThreadPoolExecutor$Worker", Edit::timing, time_tasks},
    Recipe{tomcat_queue, Edit::rejections, count_tomcat_rejections},
    Recipe{jetty_pool, Edit::creation, report_jetty_pools},
    Recipe{jetty_pool, Edit::timing, time_jetty_jobs},
    Recipe{jetty_pool, Edit::rejections, count_jetty_rejections},
    Recipe{"org/eclipse/jetty/util/thread/strategy/EatWhatYouKill", Edit::timing, time_jetty_tasks},
    Recipe{"org/eclipse/jetty/util/thread/strategy/AdaptiveExecutionStrategy", Edit::timing,
           time_jetty_tasks},
    Recipe{linked_queue, Edit::bound, hold_bound},
};

}  // namespace

bool has_edits(std::string_view class_name) {
  return std::ranges::count(recipes, class_name, &Recipe::class_name) != 0;
}

EditedClass edit_class(std::string_view class_name, std::string_view bytes) {
  EditedClass result;
  for (const Recipe& recipe : recipes) {
    if (recipe.class_name != class_name) continue;
    try {
      ClassFile file(result.edits.empty() ? bytes : result.bytes);
      recipe.apply(file);
      result.bytes = file.bytes();
      result.edits.insert(recipe.edit);
    } catch (const UnknownBytecode&) {
      // The class goes without this edit, and its pools without what it gives.
    }
  }
  return result;
}

std::string edit_handlers(std::string_view bytes, std::span<const HandlerMethod> handlers) {
  ClassFile file(bytes);
  const std::string hook =
      call_hook(file, "rejectedByHandler", "(Ljava/util/concurrent/ThreadPoolExecutor;I)V");
  for (const HandlerMethod& handler : handlers) {
    const auto method = std::ranges::find_if(file.methods(), [&](const Method& one) {
      return file.text(one.name) == handler.name && file.text(one.descriptor) == handler.descriptor;
    });
    require(method != file.methods().end() && method->code);
    prepend(file, *method->code,
            std::string{op::load_object, static_cast<char>(handler.pool_slot), op::push_short} +
                u16_bytes(handler.number) + hook);
  }
  return file.bytes();
}

}  // namespace poolscope::jvm

#include "jvm/vm/instrumentation.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

#include "jvm/bytecode/class_file.hpp"
#include "jvm/vm/reflection.hpp"

namespace poolscope::jvm {
namespace {

std::atomic<bool> hooks_wanted = false;
std::atomic<bool> executor_wanted = false;

bool is_wanted(std::string_view class_name) {
  if (class_name == jdk_executor) return executor_wanted;
  return hooks_wanted || class_name == linked_queue;
}

struct EditLog {
  std::mutex mutex;
  std::map<std::string, std::set<Edit>, std::less<>> by_class;
  /// By the name of their class. They stay, so that they outlast another agent's edit of it.
  std::map<std::string, std::vector<HandlerMethod>, std::less<>> handlers;
  int handler_count = 0;
};

/// Never destroyed: classes load until the process is gone.
EditLog& edit_log() {
  static auto* const log = new EditLog;
  return *log;
}

void note_edits(const std::string& class_name, std::set<Edit> edits) {
  const std::lock_guard lock(edit_log().mutex);
  edit_log().by_class[class_name] = std::move(edits);
}

/// Gives the method its number, or the one that it has already.
int enlist(const std::string& class_name, HandlerMethod method) {
  const std::lock_guard lock(edit_log().mutex);
  std::vector<HandlerMethod>& known = edit_log().handlers[class_name];
  for (const HandlerMethod& one : known) {
    if (one.name == method.name && one.descriptor == method.descriptor) return one.number;
  }
  method.number = ++edit_log().handler_count;
  return known.emplace_back(std::move(method)).number;
}

std::vector<HandlerMethod> handlers_in(std::string_view class_name) {
  const std::lock_guard lock(edit_log().mutex);
  const auto found = edit_log().handlers.find(class_name);
  return found == edit_log().handlers.end() ? std::vector<HandlerMethod>() : found->second;
}

/// Empty if the class is to load as it is.
EditedClass edited_for_hooks(const char* name, std::string_view bytes) {
  if (has_edits(name)) {
    note_edits(name, {});
    return is_wanted(name) ? edit_class(name, bytes) : EditedClass();
  }
  const std::vector<HandlerMethod> handlers = handlers_in(name);
  if (handlers.empty()) return {};
  note_edits(name, {});
  return {edit_handlers(bytes, handlers), {Edit::rejections}};
}

void reload(const std::vector<Object>& classes) {
  if (classes.empty()) return;
  std::vector<jclass> references(classes.size());
  std::ranges::transform(classes, references.begin(), &Object::as_class);
  const jvmtiError error =
      jvmti().RetransformClasses(static_cast<jint>(references.size()), references.data());
  // It takes all of them or none.
  if (error != JVMTI_ERROR_NONE) {
    for (const Object& type : classes) note_edits(name_of_class(type), {});
  }
  check(error);
}

void reload_classes(const std::function<bool(const std::string&)>& chosen) {
  std::vector<Object> classes = loaded_classes();
  std::erase_if(classes, [&](const Object& type) { return !chosen(name_of_class(type)); });
  reload(classes);
}

bool needs_reloading(const std::string& name) {
  if (name == linked_queue) return !is_edited(name, Edit::bound);
  return has_edits(name) && name != jdk_executor;
}

}  // namespace

void define_hooks() {
  static std::size_t defined = 0;
  jvmtiCapabilities wanted{};
  wanted.can_retransform_classes = 1;
  wanted.can_tag_objects = 1;
  jni();
  check(jvmti().AddCapabilities(&wanted));
  for (const auto& [name, bytes] : hook_classes().subspan(defined)) {
    const Object type(jni().DefineClass(name, nullptr, reinterpret_cast<const jbyte*>(bytes.data()),
                                        static_cast<jsize>(bytes.size())));
    check();
    ++defined;
  }
  // This initialises them, so that no thread of the program has to.
  for (const EmbeddedClass& type : hook_classes()) {
    if (!find_class(type.name)) throw JavaError(std::string("cannot initialise ") + type.name);
  }
}

void install_hooks() {
  const Object clock = find_class("java/util/concurrent/PoolscopeClock");
  jfieldID attachment = jni().GetStaticFieldID(clock.as_class(), "attachment", "I");
  check();
  jni().SetStaticIntField(clock.as_class(), attachment,
                          jni().GetStaticIntField(clock.as_class(), attachment) + 1);
  hooks_wanted = true;
  check(jvmti().SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, nullptr));
  reload_classes(needs_reloading);
}

int hook_handler(const Object& type, HandlerMethod method) {
  const std::string name = name_of_class(type);
  const int number = enlist(name, std::move(method));
  reload({type});
  require(is_edited(name, Edit::rejections));
  return number;
}

void hook_every_rejection() {
  if (!hooks_wanted || executor_wanted.exchange(true)) return;
  reload_classes([](const std::string& name) { return name == jdk_executor; });
}

void remove_hooks() {
  hooks_wanted = false;
  reload_classes(needs_reloading);
}

bool is_edited(std::string_view class_name, Edit edit) {
  const std::lock_guard lock(edit_log().mutex);
  const auto found = edit_log().by_class.find(class_name);
  return found != edit_log().by_class.end() && found->second.contains(edit);
}

void JNICALL on_class_file(jvmtiEnv* env, JNIEnv* /*jni*/, jclass redefined, jobject /*loader*/,
                           const char* name, jobject /*domain*/, jint size,
                           const unsigned char* bytes, jint* new_size,
                           unsigned char** new_bytes) noexcept {
  if (name == nullptr || (redefined == nullptr && !has_edits(name))) return;
  try {
    const EditedClass edited = edited_for_hooks(
        name, {reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(size)});
    if (edited.edits.empty()) return;
    check(env->Allocate(std::ssize(edited.bytes), new_bytes));
    std::ranges::copy(edited.bytes, *new_bytes);
    *new_size = static_cast<jint>(edited.bytes.size());
    note_edits(name, edited.edits);
  } catch (const std::exception&) {
    // The class loads as it is.
  }
}

}  // namespace poolscope::jvm

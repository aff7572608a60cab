#include "jvm/bytecode/prepend.hpp"

#include "jvm/bytecode/opcodes.hpp"

namespace poolscope::jvm {
namespace {

// The types of stack frame. Those below the first two have their offset in their type.
constexpr std::size_t short_one_item = 64;
constexpr std::size_t first_unused = 128;
constexpr std::size_t one_item = 247;
constexpr std::size_t same = 251;
constexpr std::size_t full = 255;

std::size_t byte_at(std::string_view bytes, std::size_t at) {
  require(at < bytes.size());
  return static_cast<std::uint8_t>(bytes[at]);
}

void add_at(std::string& bytes, std::size_t at, std::size_t distance) {
  bytes.replace(at, 2, u16_bytes(u16_at(bytes, at) + distance));
}

/// An object that is not yet constructed is known by the offset of its `new`.
void move_unconstructed(std::string& frames, std::size_t distance) {
  constexpr std::size_t of_class = 7;
  constexpr std::size_t unconstructed = 8;
  std::size_t at = 2;
  const auto pass_items = [&](std::size_t count) {
    for (; count > 0; --count) {
      const std::size_t tag = byte_at(frames, at++);
      if (tag == unconstructed) add_at(frames, at, distance);
      if (tag >= of_class) at += 2;
    }
  };
  const auto pass_list = [&] {
    at += 2;
    pass_items(u16_at(frames, at - 2));
  };
  while (at < frames.size()) {
    const std::size_t type = byte_at(frames, at++);
    require(type < first_unused || type >= one_item);
    if (type >= one_item) at += 2;
    if (type == full) {
      pass_list();
      pass_list();
    } else if (type > same) {
      pass_items(type - same);
    } else if (type >= short_one_item && type <= one_item) {
      pass_items(1);
    }
  }
}

/// Each of the others is placed by its distance from the one before.
void move_first_frame(std::string& frames, std::size_t distance) {
  if (u16_at(frames, 0) == 0) return;
  if (const std::size_t type = byte_at(frames, 2); type < first_unused) {
    const auto long_type = static_cast<char>(type < short_one_item ? same : one_item);
    frames.replace(2, 1, long_type + u16_bytes(type % short_one_item));
  }
  add_at(frames, 3, distance);
}

}  // namespace

void prepend(const ClassFile& file, Code& code, std::string prefix) {
  // Switches are aligned to four bytes.
  prefix.resize((prefix.size() + 3) / 4 * 4, op::nop);
  const std::size_t distance = prefix.size();
  require(code.instructions.size() + distance <= 0xffff);
  for (std::size_t at = 0; at < code.exception_table.size(); at += 8) {
    for (const std::size_t field : {0, 2, 4}) add_at(code.exception_table, at + field, distance);
  }
  for (auto& [name, table] : code.attributes) {
    if (file.text(name) == "LineNumberTable") {
      for (std::size_t at = 2; at < table.size(); at += 4) {
        if (u16_at(table, at) != 0) add_at(table, at, distance);
      }
    } else if (file.text(name).starts_with("LocalVariable")) {
      // An argument still starts at zero, and lasts longer.
      for (std::size_t at = 2; at < table.size(); at += 10) {
        add_at(table, u16_at(table, at) == 0 ? at + 2 : at, distance);
      }
    } else if (file.text(name) == "StackMapTable") {
      move_unconstructed(table, distance);
      move_first_frame(table, distance);
    } else {
      table.clear();
    }
  }
  std::erase_if(code.attributes, [](const Attribute& table) { return table.bytes.empty(); });
  code.instructions.insert(0, prefix);
  code.max_stack += 2;
}

}  // namespace poolscope::jvm

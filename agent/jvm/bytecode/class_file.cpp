#include "jvm/bytecode/class_file.hpp"

#include <algorithm>

#include "jvm/bytecode/opcodes.hpp"

namespace poolscope::jvm {
namespace {

constexpr std::string_view magic = "\xca\xfe\xba\xbe";

enum Tag : char { utf8 = 1, class_info = 7, field_ref = 9, method_ref = 10, name_and_type = 12 };

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  std::string_view rest() const { return rest_; }

  std::string_view take(std::size_t size) {
    if (size > rest_.size()) throw UnknownBytecode();
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }
  std::uint16_t u16() { return u16_at(take(2), 0); }
  std::uint32_t u32() {
    const std::uint32_t high = u16();
    return high << 16U | u16();
  }

  std::vector<Attribute> attributes() {
    std::vector<Attribute> all(u16());
    for (Attribute& attribute : all) {
      attribute.name = u16();
      attribute.bytes = take(u32());
    }
    return all;
  }

 private:
  std::string_view rest_;
};

std::string with_length(const std::string& bytes) {
  return u16_bytes(bytes.size() >> 16U) + u16_bytes(bytes.size()) + bytes;
}

std::string bytes_of(const std::vector<Attribute>& attributes) {
  std::string bytes = u16_bytes(attributes.size());
  for (const Attribute& one : attributes) bytes += u16_bytes(one.name) + with_length(one.bytes);
  return bytes;
}

std::size_t constant_size(char tag, std::string_view rest) {
  // By tag. A text gives its own length; a dot is no tag.
  constexpr std::string_view sizes = "...4488224444..324422";
  if (tag == utf8) return 2U + u16_at(rest, 0);
  if (tag < 0 || tag >= std::ssize(sizes) || sizes[tag] == '.') throw UnknownBytecode();
  return sizes[tag] - '0';
}

Code parse_code(const Attribute& attribute) {
  Reader in(attribute.bytes);
  Code code;
  code.attribute_name = attribute.name;
  code.max_stack = in.u16();
  code.max_locals = in.u16();
  code.instructions = in.take(in.u32());
  code.exception_table = in.take(std::size_t{8} * in.u16());
  code.attributes = in.attributes();
  return code;
}

Attribute as_attribute(const Code& code) {
  return {code.attribute_name, u16_bytes(code.max_stack) + u16_bytes(code.max_locals) +
                                   with_length(code.instructions) +
                                   u16_bytes(code.exception_table.size() / 8) +
                                   code.exception_table + bytes_of(code.attributes)};
}

std::size_t instruction_size(std::string_view code, std::size_t at) {
  // By opcode, sixteen to a group. A dot has no fixed size.
  constexpr std::string_view sizes =
      "1111111111111111"
      "2323322222111111"
      "1111111111111111"
      "1111112222211111"
      "1111111111111111"
      "1111111111111111"
      "1111111111111111"
      "1111111111111111"
      "1111311111111111"
      "1111111113333333"
      "3333333332..1111"
      "1133333335532311"
      "3311.43355";
  constexpr std::uint8_t table_switch = 0xaa;
  constexpr std::uint8_t wide = 0xc4;
  constexpr char increment = '\x84';
  const auto opcode = static_cast<std::uint8_t>(code[at]);
  if (opcode >= sizes.size()) throw UnknownBytecode();
  if (sizes[opcode] != '.') return sizes[opcode] - '0';
  Reader in(code.substr(at + 1));
  if (opcode == wide) return in.take(1)[0] == increment ? 6 : 4;
  in.take(3 - at % 4 + 4);
  const std::uint32_t first = in.u32();
  in.take(opcode == table_switch ? 4 * (std::size_t{in.u32() - first} + 1)
                                 : 8 * std::size_t{first});
  return code.size() - at - in.rest().size();
}

}  // namespace

std::uint16_t u16_at(std::string_view bytes, std::size_t at) {
  if (at + 2 > bytes.size()) throw UnknownBytecode();
  return static_cast<std::uint16_t>(static_cast<std::uint8_t>(bytes[at]) << 8U |
                                    static_cast<std::uint8_t>(bytes[at + 1]));
}

std::string u16_bytes(std::size_t value) {
  return {static_cast<char>(value >> 8U), static_cast<char>(value)};
}

std::vector<std::size_t> Code::offsets() const {
  std::vector<std::size_t> offsets;
  std::size_t at = 0;
  for (; at < instructions.size(); at += instruction_size(instructions, at)) offsets.push_back(at);
  if (at != instructions.size() || offsets.empty()) throw UnknownBytecode();
  return offsets;
}

bool Code::has_loop() const {
  return std::ranges::any_of(offsets(), [this](std::size_t at) {
    const char opcode = instructions[at];
    const bool branches = (opcode >= op::if_zero && opcode <= op::jump) ||
                          (opcode >= op::if_null && opcode <= op::jump_far);
    return branches && static_cast<std::int16_t>(u16_at(instructions, at + 1)) < 0;
  });
}

ClassFile ClassFile::of_constants(std::size_t count, std::string_view constants) {
  const std::string version(4, '\0');
  const std::string empty_body(14, '\0');
  return ClassFile(std::string(magic) + version + u16_bytes(count).append(constants) + empty_body);
}

ClassFile::ClassFile(std::string_view bytes) : constants_(1) {
  Reader in(bytes);
  version_ = in.take(8);
  if (!version_.starts_with(magic)) throw UnknownBytecode();
  for (const std::size_t count = in.u16(); constants_.size() < count;) {
    const char tag = in.take(1)[0];
    constants_.push_back({tag, std::string(in.take(constant_size(tag, in.rest())))});
    // A long or a double takes two places.
    if (tag != utf8 && constants_.back().body.size() == 8) constants_.emplace_back();
  }

  const std::string_view middle = in.rest();
  in.take(6);
  in.take(std::size_t{2} * in.u16());
  for (int fields = in.u16(); fields > 0; --fields) {
    in.take(6);
    in.attributes();
  }
  middle_ = middle.substr(0, middle.size() - in.rest().size());

  methods_.resize(in.u16());
  for (Method& method : methods_) {
    method.access = in.u16();
    method.name = in.u16();
    method.descriptor = in.u16();
    for (Attribute& attribute : in.attributes()) {
      if (text(attribute.name) == "Code") {
        method.code = parse_code(attribute);
      } else {
        method.attributes.push_back(std::move(attribute));
      }
    }
  }
  attributes_ = in.rest();
  in.attributes();
}

std::string ClassFile::bytes() const {
  std::string bytes = version_ + u16_bytes(constants_.size());
  for (const Constant& one : constants_) {
    if (one.tag != 0) bytes += one.tag + one.body;
  }
  bytes += middle_ + u16_bytes(methods_.size());
  for (const Method& method : methods_) {
    std::vector<Attribute> attributes = method.attributes;
    if (method.code) attributes.insert(attributes.begin(), as_attribute(*method.code));
    bytes += u16_bytes(method.access) + u16_bytes(method.name) + u16_bytes(method.descriptor);
    bytes += bytes_of(attributes);
  }
  return bytes + attributes_;
}

const ClassFile::Constant& ClassFile::constant(std::uint16_t index) const {
  if (index >= constants_.size()) throw UnknownBytecode();
  return constants_[index];
}

std::string_view ClassFile::text(std::uint16_t index) const {
  if (constant(index).tag != utf8) throw UnknownBytecode();
  return std::string_view(constant(index).body).substr(2);
}

Member ClassFile::member(std::uint16_t index) const {
  const std::string& owner = constant(u16_at(constant(index).body, 0)).body;
  const std::string& signature = constant(u16_at(constant(index).body, 2)).body;
  return {text(u16_at(owner, 0)), text(u16_at(signature, 0)), text(u16_at(signature, 2))};
}

bool ClassFile::has_text(std::string_view text) const {
  return std::ranges::any_of(constants_, [&](const Constant& one) {
    return one.tag == utf8 && std::string_view(one.body).substr(2) == text;
  });
}

std::optional<std::uint16_t> ClassFile::own_field(std::string_view name) const {
  const std::string_view self = text(u16_at(constant(u16_at(middle_, 2)).body, 0));
  for (std::size_t place = 1; place < constants_.size(); ++place) {
    const auto index = static_cast<std::uint16_t>(place);
    if (constants_[index].tag != field_ref) continue;
    if (const Member field = member(index); field.owner == self && field.name == name) return index;
  }
  return std::nullopt;
}

std::uint16_t ClassFile::add(char tag, std::string body) {
  if (constants_.size() >= 0xffff) throw UnknownBytecode();
  constants_.push_back({tag, std::move(body)});
  return static_cast<std::uint16_t>(constants_.size() - 1);
}

std::uint16_t ClassFile::add_method(const Member& method) {
  const auto add_text = [this](std::string_view text) {
    return u16_bytes(add(utf8, u16_bytes(text.size()).append(text)));
  };
  const std::string owner = u16_bytes(add(class_info, add_text(method.owner)));
  const std::string name = add_text(method.name);
  const std::string signature = u16_bytes(add(name_and_type, name + add_text(method.descriptor)));
  return add(method_ref, owner + signature);
}

}  // namespace poolscope::jvm

#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace poolscope::jvm {

/// The class is cut short, or has something that this code does not know.
struct UnknownBytecode : std::runtime_error {
  UnknownBytecode() : std::runtime_error("the bytecode is not recognised") {}
};

inline void require(bool recognised) {
  if (!recognised) throw UnknownBytecode();
}

std::uint16_t u16_at(std::string_view bytes, std::size_t at);
/// The low 16 bits of `value`, high byte first.
std::string u16_bytes(std::size_t value);

/// A field or method that an instruction names.
struct Member {
  std::string_view owner;
  std::string_view name;
  std::string_view descriptor;

  friend bool operator==(const Member&, const Member&) = default;
};

struct Attribute {
  std::uint16_t name = 0;
  std::string bytes;
};

struct Code {
  std::uint16_t attribute_name = 0;
  std::uint16_t max_stack = 0;
  std::uint16_t max_locals = 0;
  std::string instructions;
  std::string exception_table;
  std::vector<Attribute> attributes;

  /// Where each instruction starts.
  std::vector<std::size_t> offsets() const;
  bool has_loop() const;
};

struct Method {
  std::uint16_t access = 0;
  std::uint16_t name = 0;
  std::uint16_t descriptor = 0;
  std::optional<Code> code;
  std::vector<Attribute> attributes;
};

/// A class file, parsed as far as editing its code takes. All of it may throw UnknownBytecode.
class ClassFile {
 public:
  explicit ClassFile(std::string_view bytes);
  /// One that has nothing but a constant pool, as JVMTI gives it.
  static ClassFile of_constants(std::size_t count, std::string_view constants);

  std::string bytes() const;

  std::vector<Method>& methods() { return methods_; }
  /// These views last until a constant is added.
  std::string_view text(std::uint16_t index) const;
  Member member(std::uint16_t index) const;
  bool has_text(std::string_view text) const;

  /// The constant that names a field of this class; empty if its code never uses the field.
  std::optional<std::uint16_t> own_field(std::string_view name) const;
  std::uint16_t add_method(const Member& method);

 private:
  struct Constant {
    char tag = 0;
    std::string body;
  };

  const Constant& constant(std::uint16_t index) const;
  std::uint16_t add(char tag, std::string body);

  std::string version_;
  std::vector<Constant> constants_;
  /// From the access flags to the end of the fields.
  std::string middle_;
  std::vector<Method> methods_;
  std::string attributes_;
};

}  // namespace poolscope::jvm

#pragma once

namespace poolscope::jvm::op {

inline constexpr char nop = 0x00;
inline constexpr char zero = 0x03;
inline constexpr char push_short = 0x11;
inline constexpr char load_object = 0x19;
inline constexpr char load_this = 0x2a;
inline constexpr char load_second_argument = 0x2c;
inline constexpr char if_zero = '\x99';
inline constexpr char if_equal = '\x9f';
inline constexpr char if_unequal = '\xa0';
inline constexpr char if_less = '\xa1';
inline constexpr char if_not_less = '\xa2';
inline constexpr char jump = '\xa7';
inline constexpr char return_int = '\xac';
inline constexpr char return_void = '\xb1';
inline constexpr char get_field = '\xb4';
inline constexpr char call_virtual = '\xb6';
inline constexpr char call_static = '\xb8';
inline constexpr char call_interface = '\xb9';
inline constexpr char if_null = '\xc6';
inline constexpr char jump_far = '\xc8';

}  // namespace poolscope::jvm::op

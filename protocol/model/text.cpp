#include "model/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <ctime>

namespace poolscope {
namespace {

// The last is the no-break space, which chat programs put into pasted lines.
constexpr std::array<std::string_view, 5> spaces{" ", "\t", "\r", "\n", "\u00A0"};
constexpr std::string_view replacement = "\xEF\xBF\xBD";

std::string three_digits(double value) {
  std::array<char, 32> buffer{};
  // to_chars, unlike printf, ignores the host's locale.
  const auto end =
      std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::general, 3);
  return {buffer.begin(), end.ptr};
}

struct CodePoint {
  char32_t value;
  std::size_t bytes;
};

/// The first character of `text`; a broken sequence reads as one NUL byte.
CodePoint first_code_point(std::string_view text) {
  constexpr CodePoint broken{0, 1};
  const auto lead = static_cast<std::uint8_t>(text.front());
  if (lead < 0x80) return {lead, 1};
  const std::size_t bytes = lead >= 0xF0 ? 4 : (lead >= 0xE0 ? 3 : 2);
  if (lead < 0xC2 || lead > 0xF4 || text.size() < bytes) return broken;
  char32_t value = lead & (0x7FU >> bytes);
  for (const char next : text.substr(1, bytes - 1)) {
    if ((next & 0xC0) != 0x80) return broken;
    value = value << 6U | (next & 0x3F);
  }
  const bool overlong = (bytes == 3 && value < 0x800) || (bytes == 4 && value < 0x10000);
  if (overlong || (value >= 0xD800 && value <= 0xDFFF) || value > 0x10FFFF) return broken;
  return {value, bytes};
}

bool disturbs_layout(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c <= 0x9F) || (c >= 0x2028 && c <= 0x202E) ||
         (c >= 0x2066 && c <= 0x2069);
}

}  // namespace

std::string format_number(double value) {
  constexpr std::array suffixes{"", "k", "M", "G", "T", "P", "E"};
  std::size_t step = 0;
  for (; std::abs(value) >= 999.5 && step + 1 < suffixes.size(); ++step) value /= 1000;
  return three_digits(std::abs(value) < 0.001 ? 0 : value) + suffixes[step];
}

std::string format_time_span(Nanos span) {
  struct Unit {
    const char* name;
    double until;
    double per_next;
  };
  auto value = static_cast<double>(span.count());
  for (const Unit unit :
       {Unit{" ns", 999.5, 1000}, Unit{" µs", 999.5, 1000}, Unit{" ms", 999.5, 1000},
        Unit{" s", 119.5, 60}, Unit{" min", 119.5, 60}, Unit{" h", 48, 24}}) {
    if (std::abs(value) < unit.until) return three_digits(value) + unit.name;
    value /= unit.per_next;
  }
  return format_number(value) + " d";
}

std::string format_percent(double fraction) { return format_number(fraction * 100) + "%"; }

std::string format_utc(WallTime time) {
  using std::chrono::floor;
  const auto second = floor<std::chrono::seconds>(time);
  const std::time_t seconds = second.time_since_epoch().count();
  std::tm parts{};
  gmtime_r(&seconds, &parts);
  std::array<char, 32> buffer{};
  const std::size_t size = std::strftime(buffer.data(), buffer.size(), "%FT%T.", &parts);
  const auto millis = floor<std::chrono::milliseconds>(time - second).count();
  return std::string(buffer.data(), size) + std::to_string(1000 + millis).substr(1) + "Z";
}

std::optional<WallTime> parse_utc(std::string_view text) {
  const std::string terminated(text);
  std::tm parts{};
  const char* rest = strptime(terminated.c_str(), "%Y-%m-%dT%H:%M:%S.", &parts);
  if (rest == nullptr || parts.tm_year < 70 || parts.tm_year > 300) return std::nullopt;
  const std::string_view tail(rest);
  unsigned millis = 0;
  if (tail.size() != 4 || tail.back() != 'Z' ||
      std::from_chars(rest, rest + 3, millis).ptr != rest + 3) {
    return std::nullopt;
  }
  return WallTime(std::chrono::seconds(timegm(&parts)) + std::chrono::milliseconds(millis));
}

std::string_view trimmed(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string printable(std::string_view text, std::size_t max_bytes) {
  // Most text is plain ASCII, which is copied in one go.
  const auto plain =
      std::ranges::find_if(text.substr(0, max_bytes), [](char c) { return c < ' ' || c > '~'; }) -
      text.begin();
  std::string result(text.substr(0, plain));
  text.remove_prefix(plain);
  while (!text.empty()) {
    const auto [value, bytes] = first_code_point(text);
    std::string_view piece = text.substr(0, bytes);
    if (disturbs_layout(value)) piece = value == '\t' || value == '\n' ? " " : replacement;
    if (result.size() + piece.size() > max_bytes) break;
    result += piece;
    text.remove_prefix(bytes);
  }
  return result;
}

std::optional<std::string> find_name_problem(NameKind kind, std::string_view name) {
  constexpr std::array kinds{"app", "instance", "pool"};
  // What separates the parts of a target, APP@INSTANCE/POOL.
  constexpr std::array separators{"@/", "/", ""};
  const auto index = static_cast<std::size_t>(kind);
  const auto problem = [&](const std::string& what) {
    return std::string("the ") + kinds[index] + " name \"" + printable(name, 40) + "\" " + what;
  };
  if (name.empty()) return problem("is empty");
  if (name.size() > max_name_bytes) {
    return problem("is longer than " + std::to_string(max_name_bytes) + " bytes");
  }
  if (printable(name) != name) return problem("has a control character or is not UTF-8");
  if (const auto at = name.find_first_of(separators[index]); at != std::string_view::npos) {
    return problem(std::string("may not contain ") + name[at]);
  }
  return std::nullopt;
}

std::vector<TypedLine> typed_lines(std::string_view file) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::vector<TypedLine> lines;
  for (int number = 1; !file.empty(); ++number) {
    std::string_view line = file.substr(0, file.find_first_of("\r\n"));
    file.remove_prefix(line.size());
    file.remove_prefix(file.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, file.size()));
    // On any line, since files get concatenated.
    if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    line = trimmed(line.substr(0, std::min(line.find(" #"), line.find("\t#"))));
    if (!line.empty() && !line.starts_with('#')) lines.push_back({number, line});
  }
  return lines;
}

std::string_view take_word(std::string_view& text) {
  text = trimmed(text);
  std::string_view word = text;
  for (const std::string_view space : spaces) word = word.substr(0, word.find(space));
  text = trimmed(text.substr(word.size()));
  return word;
}

}  // namespace poolscope

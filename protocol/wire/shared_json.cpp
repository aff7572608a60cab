#include "wire/shared_json.hpp"

#include <charconv>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "model/bad_input.hpp"
#include "model/text.hpp"
#include "wire/codec.hpp"
#include "wire/keys.hpp"

namespace poolscope {
namespace {

void check_size(std::string_view text, std::size_t most) {
  if (text.size() > most) throw BadInput(fmt::format("it is longer than {} bytes", most));
}

std::string text_of(const std::string& name, const Json& json, std::size_t max_bytes) {
  if (!json.is_string()) throw BadInput(name + " must be text");
  return printable(json.get_ref<const std::string&>(), max_bytes);
}

const Json& object_at(const Json& json, const std::string& name) {
  const auto found = json.find(name);
  if (found == json.end() || !found->is_object()) {
    throw BadInput(
        fmt::format(R"(it needs an object "{}", as poolscopectl export --json prints)", name));
  }
  return *found;
}

}  // namespace

SharedValue shared_value_from_json(const Json& json) {
  if (!json.is_object()) throw BadInput(R"(it must be an object, such as {"max": 32})");
  SharedValue value;
  Json bare = Json::object();
  for (const auto& [name, member] : json.items()) {
    if (name == "settings") {
      value.settings = settings_from_json(member);
    } else if (name == "author") {
      value.author = text_of(name, member, max_name_bytes);
    } else if (name == "reason") {
      value.reason = text_of(name, member, max_reason_bytes);
    } else if (name == "change") {
      const std::string id = text_of(name, member, 16);
      std::from_chars(id.data(), id.data() + id.size(), value.change, 16);
    } else if (name == "force") {
      if (!member.is_boolean()) throw BadInput("force must be true or false");
      value.force = member.get<bool>();
    } else if (name != "changes") {  // An export's account of where its values came from.
      bare[name] = member;
    }
  }
  value.settings = overlaid(value.settings, settings_from_json(bare));
  if (const auto problem = find_problem(value.settings)) throw BadInput(*problem);
  return value;
}

SharedValue parse_shared_value(std::string_view text) {
  check_size(text, max_shared_value_bytes);
  return shared_value_from_json(parse_json(text));
}

Json to_json(const SharedValue& value) {
  Json json = {{"settings", to_json(value.settings)}};
  if (value.force) json["force"] = true;
  if (!value.author.empty()) json["author"] = value.author;
  if (!value.reason.empty()) json["reason"] = value.reason;
  if (value.change != 0) json["change"] = id_to_text(value.change);
  return json;
}

std::map<std::string, SharedValue> parse_settings_file(std::string_view text,
                                                       const std::string& app) {
  check_size(text, max_settings_file_bytes);
  const Json json = parse_json(text);
  const Json& apps = object_at(json, "apps");
  if (json.contains("format") && json["format"] != 1 && json["format"] != "1") {
    throw BadInput("its format is " + printable(json["format"].dump(), 40) +
                   ", and this version reads format 1");
  }
  std::map<std::string, SharedValue> values;
  if (!apps.contains(app)) return values;
  for (const auto& [pool, value] : object_at(apps, app).items()) {
    if (const auto problem = find_name_problem(NameKind::pool, pool)) throw BadInput(*problem);
    try {
      values[pool] = shared_value_from_json(value);
    } catch (const BadInput& error) {
      throw BadInput(fmt::format("{}/{}: {}", app, pool, error.what()));
    }
  }
  return values;
}

}  // namespace poolscope

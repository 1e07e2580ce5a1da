#include "config/ConfigurationFile.h"

#include "diagnostics/Rule.h"
#include "support/Nearest.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <nlohmann/json.hpp>
#include <sstream>

namespace slicewise {
namespace {

using Json = nlohmann::ordered_json;

enum class Shape : std::uint8_t { Rules, Strings, Levels, Level, String };

struct Key {
  std::string_view name;
  Shape shape;
  std::string_view description;
  /// The value has the shape.
  void (*store)(const Json &value, Configuration &into);
};

Severity levelNamed(const Json &name) {
  return static_cast<Severity>(
      llvm::find(severityNames, name.get<std::string>()) -
      severityNames.begin());
}

constexpr Key keys[] = {
    {"$schema", Shape::String, "Where an editor finds this schema.",
     [](const Json &, Configuration &) {}},
    {"select", Shape::Rules,
     "The rules to report, in place of those that are on by default.",
     [](const Json &value, Configuration &into) {
       value.get_to(into.selection.select.emplace());
     }},
    {"extendSelect", Shape::Rules, "Rules to report besides.",
     [](const Json &value, Configuration &into) {
       value.get_to(into.selection.extendSelect);
     }},
    {"ignore", Shape::Rules, "Rules not to report.",
     [](const Json &value, Configuration &into) {
       value.get_to(into.selection.ignore);
     }},
    {"exclude", Shape::Strings,
     "Patterns of files and folders to leave out when a folder is checked. One "
     "with a slash starts at this file's folder.",
     [](const Json &value, Configuration &into) {
       value.get_to(into.exclude);
     }},
    {"extensions", Shape::Strings,
     "The endings of the files to check in a folder. The default is .mlir and "
     ".mlirbc.",
     [](const Json &value, Configuration &into) {
       for (std::string &extension : value.get_to(into.extensions))
         extension = "." + llvm::StringRef(extension).ltrim("*.").str();
     }},
    {"severity", Shape::Levels, "For each rule, the level to report it at.",
     [](const Json &value, Configuration &into) {
       for (const auto &entry : value.items())
         into.severities[findRule(entry.key())->id] = levelNamed(entry.value());
     }},
    {"failOn", Shape::Level,
     "The least level that gives exit status 1. The default is warning.",
     [](const Json &value, Configuration &into) {
       into.failOn = levelNamed(value);
     }},
};

class Reader {
public:
  Reader(std::string path, std::string content)
      : path(std::move(path)), text(std::move(content)) {}

  llvm::Expected<Configuration> read() {
    Json root;
    try {
      root = parse();
    } catch (const Json::parse_error &error) {
      return errorAt(std::min(error.byte - 1, text.size()),
                     llvm::StringRef(error.what()).split(" - ").second);
    } catch (const Json::exception &error) {
      return errorAt(0, llvm::StringRef(error.what()).split("] ").second);
    }
    if (!root.is_object())
      return errorAt(0, "expected an object");
    if (repeatedKey)
      return errorAt(repeatedKey->second,
                     "the key '" + repeatedKey->first + "' is given twice");
    Configuration configuration{
        .file = path,
        .folder = llvm::sys::path::parent_path(absolutePath(path)).str()};
    for (const auto &entry : root.items()) {
      key = entry.key();
      if (llvm::Error error = checkName(
              key, "key", llvm::map_range(keys, std::mem_fn(&Key::name))))
        return error;
      const Key &known = *std::ranges::find(keys, key, &Key::name);
      if (llvm::Error error = check(entry.value(), known.shape))
        return error;
      known.store(entry.value(), configuration);
    }
    return configuration;
  }

private:
  /// The library keeps no places, but it reads no further than it must.
  Json parse() {
    std::istringstream input(text);
    auto notePlace = [&](int depth, Json::parse_event_t event, Json &value) {
      if (!value.is_string())
        return true;
      std::string name = value.get<std::string>();
      size_t end = input.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
      size_t begin = text.rfind('"', end - 2);
      bool isTopKey = depth == 1 && event == Json::parse_event_t::key;
      if (isTopKey)
        key = name;
      if (!places.try_emplace({key, name}, begin).second && isTopKey)
        repeatedKey = {name, begin};
      return true;
    };
    return Json::parse(input, notePlace, /*allow_exceptions=*/true,
                       /*ignore_comments=*/true);
  }

  llvm::Error errorAt(size_t offset, const llvm::Twine &message) const {
    size_t mark = text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
    Position place =
        LineIndex(std::string_view(text).substr(mark))
            .positionOf(offset - std::min(offset, mark), ColumnUnit::CodePoint);
    return llvm::createStringError(
        llvm::formatv("{0}:{1}:{2}: ", path, place.line + 1, place.column + 1) +
        message);
  }
  /// At a string under the current key.
  llvm::Error errorAt(const std::string &name,
                      const llvm::Twine &message) const {
    return errorAt(places.at({key, name}), message);
  }

  llvm::Error checkName(const std::string &name, llvm::StringRef kind,
                        const auto &valid) const {
    if (llvm::is_contained(valid, name))
      return llvm::Error::success();
    NearestName nearest(name, /*mostEdits=*/name.size() / 2 + 1);
    for (std::string_view candidate : valid)
      nearest.consider(candidate);
    return errorAt(name, "unknown " + kind + " '" + name + "'; " +
                             (nearest.name().empty()
                                  ? "expected " + llvm::join(valid, ", ")
                                  : "did you mean '" + nearest.name() + "'?"));
  }

  llvm::Error checkRule(const std::string &name) const {
    if (llvm::Error error = checkRuleName(name))
      return errorAt(name, llvm::toString(std::move(error)));
    return llvm::Error::success();
  }

  llvm::Error check(const Json &value, Shape shape) const {
    auto expected = [&](llvm::StringRef what) {
      return errorAt(key, "'" + key + "' takes " + what);
    };
    if (shape == Shape::String || shape == Shape::Level) {
      if (!value.is_string())
        return expected(shape == Shape::Level ? "a level, such as \"warning\""
                                              : "a string");
      return shape == Shape::Level ? checkName(value, "level", severityNames)
                                   : llvm::Error::success();
    }
    if (shape == Shape::Levels) {
      if (!value.is_object())
        return expected("an object that gives rules their levels");
      for (const auto &entry : value.items()) {
        if (llvm::Error error = checkRule(entry.key()))
          return error;
        if (llvm::Error error = check(entry.value(), Shape::Level))
          return error;
      }
      return llvm::Error::success();
    }
    if (!value.is_array() || llvm::any_of(value, [](const Json &element) {
          return !element.is_string() || element.get<std::string>().empty();
        }))
      return expected("a list of strings that are not empty");
    if (shape == Shape::Rules)
      for (const Json &name : value)
        if (llvm::Error error = checkRule(name))
          return error;
    return llvm::Error::success();
  }

  std::string path;
  std::string text;
  std::string key;
  /// Where each string first starts, by the top key that it is under.
  std::map<std::pair<std::string, std::string>, size_t> places;
  std::optional<std::pair<std::string, size_t>> repeatedKey;
};

Json schemaOf(Shape shape) {
  Json rule{{"$ref", "#/definitions/rule"}};
  switch (shape) {
  case Shape::Rules:
    return {{"type", "array"}, {"items", rule}};
  case Shape::Strings:
    return {{"type", "array"},
            {"items", {{"type", "string"}, {"minLength", 1}}}};
  case Shape::Levels:
    return {{"type", "object"},
            {"propertyNames", rule},
            {"additionalProperties", schemaOf(Shape::Level)}};
  case Shape::Level:
    return {{"enum", severityNames}};
  case Shape::String:
    return {{"type", "string"}};
  }
  llvm_unreachable("every shape is handled");
}

} // namespace

llvm::Expected<Configuration> readConfiguration(const std::string &path) {
  auto content = llvm::MemoryBuffer::getFile(path);
  if (!content)
    return llvm::createStringError("cannot read " + path + ": " +
                                   content.getError().message());
  return Reader(path, (*content)->getBuffer().str()).read();
}

std::string configurationSchema() {
  Json rule;
  for (const Rule &each : allRules()) {
    rule["enum"].push_back(each.name);
    rule["markdownEnumDescriptions"].push_back(each.summary());
  }
  Json properties;
  for (const Key &key : keys) {
    Json &property = properties[std::string(key.name)] = schemaOf(key.shape);
    property["description"] = key.description;
  }
  return Json{{"$schema", "http://json-schema.org/draft-07/schema#"},
              {"title", configurationName.str()},
              {"allowComments", true},
              {"type", "object"},
              {"additionalProperties", false},
              {"properties", properties},
              {"definitions", {{"rule", rule}}}}
             .dump(2) +
         "\n";
}

} // namespace slicewise

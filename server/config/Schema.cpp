#include "config/Schema.h"

#include "config/Keys.h"

namespace slicewise {

using namespace config;

static Json schemaOfObject(Places place);

static Json schemaOf(Shape shape) {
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
  case Shape::Version:
    return {{"type", "integer"}, {"minimum", 1}, {"maximum", lastVersion}};
  case Shape::Slices:
    return {{"type", "object"},
            {"propertyNames", {{"pattern", "^[^.]+\\.[^.]"}}},
            {"additionalProperties", {{"enum", accessNames}}}};
  case Shape::Overrides:
    Json choice = schemaOfObject(InOverride);
    choice["required"] = Json::array({"files"});
    return {{"type", "array"}, {"items", choice}};
  }
  llvm_unreachable("every shape is handled");
}

static Json schemaOfObject(Places place) {
  Json properties;
  for (const Key *key : keysFor(place)) {
    Json &property = properties[std::string(key->name)] = schemaOf(key->shape);
    property["description"] = key->description;
  }
  return {{"type", "object"},
          {"additionalProperties", false},
          {"properties", properties}};
}

std::string configurationSchema() {
  Json rule;
  for (const Rule &each : allRules()) {
    rule["enum"].push_back(each.name);
    rule["markdownEnumDescriptions"].push_back(each.summary());
  }
  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
              {"title", configurationName.str()},
              {"allowComments", true}};
  schema.update(schemaOfObject(AtTop));
  schema["definitions"] = {{"rule", rule}};
  return schema.dump(2) + "\n";
}

} // namespace slicewise

#pragma once

// The keys of `.slicewise.json`.

#include "config/Configuration.h"

#include <nlohmann/json.hpp>

namespace slicewise::config {

using Json = nlohmann::ordered_json;

enum class Shape : std::uint8_t {
  Rules,
  Strings,
  Levels,
  Level,
  String,
  Version,
  Slices,
  Overrides
};

/// Where a key may stand.
enum Places : std::uint8_t { AtTop = 1, InOverride = 2, Anywhere = 3 };

inline constexpr unsigned lastVersion = 999;
inline constexpr std::array<std::string_view, 2> accessNames = {"reads",
                                                                "writes"};

struct Key {
  std::string_view name;
  Shape shape;
  Places places;
  std::string_view description;
  /// The value has the shape. The choice is that of the object around it.
  void (*store)(const Json &value, Configuration &into, RuleChoice &choice);
};

std::vector<const Key *> keysFor(Places place);
/// Null if there is no such key.
const Key *findKey(std::string_view name);
/// The object's keys must be known, and its values have their shapes.
void store(const Json &object, Configuration &into, RuleChoice &choice);

} // namespace slicewise::config

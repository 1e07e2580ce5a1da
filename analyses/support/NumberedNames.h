#pragma once

#include "llvm/ADT/StringMap.h"

#include <string>

namespace slicewise {

/// Spells the name of a function that is not the first of its name, as "f#2".
inline std::string numberedName(const std::string &name, size_t ordinal) {
  return ordinal > 1 ? name + "#" + std::to_string(ordinal) : name;
}

/// Numbers the functions of a text, which must be added in their order.
class NumberedNames {
public:
  std::string add(const std::string &name) {
    return numberedName(name, ++counts[name]);
  }

private:
  llvm::StringMap<size_t> counts;
};

} // namespace slicewise

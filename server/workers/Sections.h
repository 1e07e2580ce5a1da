#pragma once

// A message may be a row of sections, each after its size. Each section is as
// aligned as the message, so that numbers in it can be read in place.

#include "llvm/Support/MathExtras.h"

#include <string>
#include <vector>

namespace slicewise::workers {

inline size_t startOfSectionAfter(size_t offset) {
  return llvm::alignTo(offset + sizeof(size_t), alignof(std::max_align_t));
}

template <typename Text>
std::string joinSections(const std::vector<Text> &sections) {
  size_t total = 0;
  for (std::string_view section : sections)
    total = startOfSectionAfter(total) + section.size();
  std::string message;
  message.reserve(total);
  for (std::string_view section : sections) {
    size_t size = section.size();
    size_t start = startOfSectionAfter(message.size());
    message.append(reinterpret_cast<const char *>(&size), sizeof size);
    message.resize(start);
    message += section;
  }
  return message;
}

inline std::vector<std::string_view> sectionsOf(std::string_view message) {
  std::vector<std::string_view> sections;
  for (size_t offset = 0, size = 0; offset < message.size(); offset += size) {
    message.copy(reinterpret_cast<char *>(&size), sizeof size, offset);
    offset = startOfSectionAfter(offset);
    sections.push_back(message.substr(offset, size));
  }
  return sections;
}

} // namespace slicewise::workers

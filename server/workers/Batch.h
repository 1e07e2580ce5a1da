#pragma once

#include "llvm/Support/Endian.h"

#include <string>
#include <vector>

namespace slicewise::workers {

/// A batch holds several short messages, each after its size. Waking a process
/// for each would take as long as the work itself.
inline void addToBatch(std::string &batch, std::string_view message) {
  char size[sizeof(std::uint64_t)];
  llvm::support::endian::write64le(size, message.size());
  batch.append(size, sizeof size).append(message);
}

inline std::vector<std::string_view> messagesIn(std::string_view batch) {
  std::vector<std::string_view> messages;
  while (!batch.empty()) {
    messages.push_back(batch.substr(
        sizeof(std::uint64_t), llvm::support::endian::read64le(batch.data())));
    batch.remove_prefix(sizeof(std::uint64_t) + messages.back().size());
  }
  return messages;
}

} // namespace slicewise::workers

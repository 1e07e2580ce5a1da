#pragma once

#include <cstdint>
#include <string>

// NOLINTNEXTLINE(readability-identifier-naming): the library's name.
namespace CLI {
class App;
} // namespace CLI

namespace slicewise {

enum class Artifact : std::uint8_t { Schema, Manual, Bash, Zsh, Fish };

/// What describes the program's own options and rules, and so cannot go stale.
std::string generated(Artifact artifact, const CLI::App &program);

} // namespace slicewise

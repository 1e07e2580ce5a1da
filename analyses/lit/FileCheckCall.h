#pragma once

#include "lit/Shell.h"

namespace slicewise {

/// What the flags of one call of FileCheck say.
struct FileCheckCall {
  /// Nothing unless its flags are all understood, and it takes its directives
  /// from the test itself.
  static std::optional<FileCheckCall> read(const ShellCommand &command);

  std::vector<std::string> prefixes = {"CHECK"};
  std::vector<std::string> commentPrefixes = {"COM", "RUN"};
  /// "NAME=VALUE" of each `-D`.
  std::vector<std::string> definitions;
  std::vector<std::string> implicitNots;
  /// Empty for standard input.
  std::string inputFile;
  bool scopesVariables = false;
  bool isWhitespaceStrict = false;
  bool matchesFullLines = false;
  bool ignoresCase = false;
  bool allowsDagOverlap = false;
  bool allowsUnusedPrefixes = false;

  bool operator==(const FileCheckCall &) const = default;
};

/// Also a project's wrapper, such as `IreeFileCheck`.
inline bool isFileCheck(const ShellCommand &command) {
  return command.program().contains_insensitive("filecheck");
}

/// Whether a part of the word is left to a project's lit.cfg, or to the shell.
bool hasUnknownPart(llvm::StringRef word);

} // namespace slicewise

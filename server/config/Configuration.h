#pragma once

#include "config/Paths.h"
#include "document/Policy.h"
#include "document/RuleSelection.h"

namespace slicewise {

inline constexpr llvm::StringLiteral configurationName = ".slicewise.json";

/// The keys that choose rules and levels.
struct RuleChoice {
  /// The patterns of an override.
  std::vector<std::string> files;
  RuleSelection selection;
  std::map<RuleId, Severity> severities;
  std::optional<Severity> failOn;
};

/// What a `.slicewise.json` says, or else the defaults.
struct Configuration {
  /// Flags, and an editor's settings, win over the file.
  Policy policyWith(const RuleSelection &settings) const;
  /// A warning if no rule is left on, and otherwise empty. `source` is what to
  /// call the settings: "the flags".
  std::string whyNoRuleIsOn(const RuleSelection &settings,
                            llvm::StringRef source) const;
  Severity failOn() const;
  /// Whether a pattern matches the file or folder, or a folder that it is in.
  bool matches(llvm::ArrayRef<std::string> patterns,
               const std::string &path) const;
  bool excludes(const std::string &path) const {
    return matches(exclude, path);
  }
  bool hasExtension(llvm::StringRef path) const;

  /// Empty for the defaults.
  std::string file;
  /// Absolute. Patterns start here.
  std::string folder;
  /// That of the top level, and then the overrides that hold for a file.
  std::vector<RuleChoice> choices{1};
  std::vector<RuleChoice> overrides;
  Toolchain toolchain;
  /// From the working folder. Empty if there is none.
  std::string baseline;
  std::vector<std::string> exclude;
  /// Each with its dot.
  std::vector<std::string> extensions{".mlir", ".mlirbc"};
};

/// Finds the configuration of each file, and reads each only once.
class Configurations {
public:
  /// With a path, that file holds everywhere.
  explicit Configurations(std::string onlyFile = {})
      : onlyFile(std::move(onlyFile)) {}

  /// The nearest in the folder or above it. It lives as long as this object.
  llvm::Expected<const Configuration &> ofFolder(const std::string &folder);
  /// With the overrides that match the file.
  llvm::Expected<const Configuration &> ofFile(const std::string &path);

private:
  std::string onlyFile;
  std::map<std::string, std::shared_ptr<const Configuration>> byFolder;
  std::map<std::vector<const RuleChoice *>, Configuration> byOverrides;
};

} // namespace slicewise

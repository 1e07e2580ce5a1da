#pragma once

#include "config/Paths.h"
#include "document/Policy.h"
#include "document/RuleSelection.h"

namespace slicewise {

inline constexpr llvm::StringLiteral configurationName = ".slicewise.json";

/// What a `.slicewise.json` says, or else the defaults.
struct Configuration {
  /// Flags, and an editor's settings, win over the file.
  Policy policyWith(const RuleSelection &overrides) const;
  /// A warning if no rule is left on, and otherwise empty. `source` is what to
  /// call the overrides: "the flags".
  std::string whyNoRuleIsOn(const RuleSelection &overrides,
                            llvm::StringRef source) const;
  /// Whether a pattern matches the file or folder, or a folder that it is in.
  bool excludes(const std::string &path) const;
  bool hasExtension(llvm::StringRef path) const;

  /// Empty for the defaults.
  std::string file;
  /// Absolute. The patterns of `exclude` start here.
  std::string folder;
  RuleSelection selection;
  std::map<RuleId, Severity> severities;
  Severity failOn = Severity::Warning;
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
  llvm::Expected<const Configuration &> ofFile(const std::string &path);

private:
  std::string onlyFile;
  std::map<std::string, std::shared_ptr<const Configuration>> byFolder;
};

} // namespace slicewise

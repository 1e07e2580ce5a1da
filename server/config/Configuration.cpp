#include "config/Configuration.h"

#include "config/ConfigurationFile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <fnmatch.h>

namespace slicewise {

using llvm::StringRef;
namespace path = llvm::sys::path;

Policy Configuration::policyWith(const RuleSelection &overrides) const {
  Policy policy{overrides.appliedTo(selection.appliedTo(defaultRules())),
                severities};
  policy.ignored.merge(rulesNamed(selection.ignore));
  policy.ignored.merge(rulesNamed(overrides.ignore));
  return policy;
}

std::string Configuration::whyNoRuleIsOn(const RuleSelection &overrides,
                                         StringRef source) const {
  if (!policyWith(overrides).reported.empty())
    return {};
  bool isOwnDoing = !overrides.select && policyWith({}).reported.empty();
  return "no rule is on, so nothing is reported: " +
         (isOwnDoing ? file + " leaves" : source.str() + " leave") +
         " none selected";
}

/// Both are names between slashes, and `**` stands for any number of them.
static bool matchesStart(StringRef pattern, StringRef names) {
  if (pattern.empty())
    return true;
  auto [wanted, restOfPattern] = pattern.split('/');
  auto [name, restOfNames] = names.split('/');
  if (wanted == "**")
    return matchesStart(restOfPattern, names) ||
           (!names.empty() && matchesStart(pattern, restOfNames));
  return !names.empty() &&
         fnmatch(wanted.str().c_str(), name.str().c_str(), 0) == 0 &&
         matchesStart(restOfPattern, restOfNames);
}

bool Configuration::excludes(const std::string &candidate) const {
  if (exclude.empty())
    return false;
  std::string absolute = absolutePath(candidate);
  StringRef names = absolute;
  bool isBelow = names.consume_front(StringRef(folder).rtrim('/').str() + "/");
  return llvm::any_of(exclude, [&](StringRef pattern) {
    // As in .gitignore, a lone name matches at any depth.
    if (!pattern.rtrim('/').contains('/'))
      return matchesStart("**/" + pattern.str(),
                          isBelow ? names : path::filename(names));
    return isBelow &&
           matchesStart(path::remove_leading_dotslash(pattern).ltrim('/'),
                        names);
  });
}

bool Configuration::hasExtension(StringRef candidate) const {
  return llvm::any_of(extensions, [&](const std::string &extension) {
    return candidate.ends_with(extension);
  });
}

llvm::Expected<const Configuration &>
Configurations::ofFolder(const std::string &folder) {
  std::string key = onlyFile.empty() ? absolutePath(folder) : "";
  std::shared_ptr<const Configuration> &known = byFolder[key];
  if (known)
    return *known;
  llvm::SmallString<128> file(key);
  path::append(file, onlyFile.empty() ? configurationName.str() : onlyFile);
  if (!onlyFile.empty() || llvm::sys::fs::exists(file)) {
    llvm::Expected<Configuration> read = readConfiguration(file.str().str());
    if (!read)
      return read.takeError();
    known = std::make_shared<Configuration>(std::move(*read));
  } else if (std::string parent = path::parent_path(key).str();
             parent.empty()) {
    known = std::make_shared<Configuration>();
  } else if (llvm::Error error = ofFolder(parent).takeError()) {
    return error;
  } else {
    known = byFolder[parent];
  }
  return *known;
}

llvm::Expected<const Configuration &>
Configurations::ofFile(const std::string &file) {
  return ofFolder(path::parent_path(absolutePath(file)).str());
}

} // namespace slicewise

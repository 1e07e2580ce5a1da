#pragma once

#include "text/passlog/Definitions.h"

#include <map>
#include <set>

namespace slicewise::text {

/// Puts the aliases of a log back into texts that are to be shown side by side.
/// Dumps may give one name to different attributes, so here each attribute has
/// one name, and each name stands for one attribute.
class Abbreviations {
public:
  /// An attribute keeps the first name that it is added with, if that is free.
  void add(const Definition &definition);
  /// Gives the text with the aliases, after the definitions of those that it
  /// uses.
  std::string apply(std::string_view text) const;

private:
  void add(const InlinedAlias &alias);
  /// The text itself is left as it is, even if it is the text of an alias.
  std::string shorten(std::string_view text, std::set<std::string> &used,
                      std::string &definitions) const;

  /// These are found by their texts.
  std::map<std::string, std::string, std::less<>> names;
  std::set<std::string> takenNames;
};

} // namespace slicewise::text

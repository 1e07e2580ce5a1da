#include "text/passlog/Abbreviations.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise::text {

void Abbreviations::add(const Definition &definition) {
  auto aliases = definition.inlinedAliases;
  llvm::sort(aliases,
             [](const auto &a, const auto &b) { return a->name < b->name; });
  for (const auto &alias : aliases)
    add(*alias);
}

void Abbreviations::add(const InlinedAlias &alias) {
  // A short text such as `f32` may also stand where no alias can.
  if (alias.text.size() <= 2 * alias.name.size() ||
      !alias.text.ends_with('>') || names.contains(alias.text))
    return;
  std::string name = alias.name;
  for (size_t number = 2; !takenNames.insert(name).second; ++number)
    name = alias.name + "_" + std::to_string(number);
  names[alias.text] = name;
  for (const auto &inner : alias.inner)
    add(*inner);
}

std::string Abbreviations::shorten(std::string_view text,
                                   std::set<std::string> &used,
                                   std::string &definitions) const {
  Tokens tokens(text);
  std::string result;
  size_t copied = 0;
  for (size_t index = 0; index < tokens.size(); ++index) {
    size_t end = tokens.afterParameters(index);
    Span span = tokens.span({index, end});
    auto alias = end > index + 1 && span.size() < text.size()
                     ? names.find(span.of(text))
                     : names.end();
    if (alias == names.end())
      continue;
    if (used.insert(alias->second).second) {
      std::string value = shorten(alias->first, used, definitions);
      definitions += alias->second + " = " + value + "\n";
    }
    result.append(text.substr(copied, span.begin - copied))
        .append(alias->second);
    copied = span.end;
    index = end - 1;
  }
  return result.append(text.substr(copied));
}

std::string Abbreviations::apply(std::string_view text) const {
  std::set<std::string> used;
  std::string definitions;
  std::string shortened = shorten(text, used, definitions);
  return definitions + shortened;
}

} // namespace slicewise::text

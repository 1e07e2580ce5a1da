#include "commands/audit/ChunkChange.h"

#include "support/Lines.h"
#include "support/NumberedNames.h"
#include "text/lit/checks/Expectations.h"
#include "text/passlog/Definitions.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace slicewise::commands {

using namespace text;

using Symbols = std::map<std::string, std::shared_ptr<const Definition>>;

static Symbols symbolsOf(const SyntaxTree &syntax) {
  Symbols symbols;
  NumberedNames names;
  for (const auto &definition : definitionsIn(syntax, UnitPlan(syntax))) {
    if (definition->hasBody)
      symbols[names.add(definition->name)] = definition;
    else
      symbols.try_emplace(definition->name, definition);
  }
  return symbols;
}

/// Returns the symbols that differ, and those that name one of them.
static std::set<std::string> affectedSymbols(const Symbols &before,
                                             const Symbols &after) {
  std::map<std::string, std::vector<std::string>> users;
  std::vector<std::string> open;
  for (const auto &[name, definition] : before) {
    if (auto later = after.find(name);
        later == after.end() || later->second->hash != definition->hash)
      open.push_back(name);
    for (const std::string &mentioned : definition->mentions)
      users[mentioned].push_back(name);
  }
  std::set<std::string> affected;
  while (!open.empty()) {
    std::string name = std::move(open.back());
    open.pop_back();
    if (affected.insert(name).second)
      llvm::append_range(open, users[name]);
  }
  return affected;
}

ChunkChange::ChunkChange(std::string_view test, ChunkOutput given)
    : output(std::move(given)) {
  SourceText source{std::string(output.span.of(test))};
  Expectations expectations(source);
  hasExpectation = !expectations.all().empty();
  expectsError = llvm::any_of(expectations.all(), [](const Expectation &each) {
    return each.kind == DiagnosticKind::Error;
  });
  Symbols before = symbolsOf(SourceText{output.unchanged}.tree());
  Symbols after = symbolsOf(SourceText{output.changed}.tree());
  std::set<std::string> affected = affectedSymbols(before, after);
  for (const auto &[name, written] : symbolsOf(source.tree())) {
    if (!written->hasBody || !isOfProgram(written->opName))
      continue;
    size_t begin = output.span.begin + written->span.begin;
    Function &function = functions[name];
    function.header = {begin, endOfLine(test, begin)};
    auto earlier = before.find(name);
    auto later = after.find(name);
    // Without the plain output, only a comparison can tell.
    function.isAffected = earlier == before.end() || affected.contains(name);
    if (earlier == before.end() || later == after.end())
      continue;
    function.unchanged = earlier->second->span;
    function.changed = later->second->span;
    function.isChanged = earlier->second->hash != later->second->hash;
  }
}

/// Returns the definitions of aliases, which a tool prints at the start of a
/// line.
static std::vector<llvm::StringRef> aliasesIn(llvm::StringRef output) {
  std::vector<llvm::StringRef> lines;
  for (llvm::StringRef line : llvm::split(output, '\n'))
    if (line.starts_with('#') || line.starts_with('!'))
      lines.push_back(line);
  return lines;
}

std::string ChunkChange::outputWithout(const Function &function) const {
  std::string_view old = function.unchanged.of(output.unchanged);
  std::vector<llvm::StringRef> aliases[] = {aliasesIn(output.unchanged),
                                            aliasesIn(output.changed)};
  auto namesAlias = [](llvm::StringRef text,
                       llvm::ArrayRef<llvm::StringRef> lines) {
    return llvm::any_of(lines, [&](llvm::StringRef line) {
      return text.contains(line.split(' ').first);
    });
  };
  if (aliases[0] != aliases[1] &&
      (namesAlias(old, aliases[0]) ||
       namesAlias(function.changed.of(output.changed), aliases[1])))
    return output.unchanged;
  return std::string(output.changed)
      .replace(function.changed.begin, function.changed.size(), old);
}

} // namespace slicewise::commands

#include "text/passlog/Renames.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/xxhash.h"

namespace slicewise::text {

/// Hashes a function with its values and symbols numbered in order of
/// appearance. The symbols in `kept` keep their names.
static std::uint64_t hashWithoutNames(const Definition &function,
                                      const llvm::StringSet<> &kept) {
  Tokens tokens(function.text);
  llvm::StringMap<size_t> values;
  llvm::StringMap<size_t> symbols;
  auto number = [](llvm::StringMap<size_t> &numbers, llvm::StringRef name) {
    return std::to_string(
        numbers.try_emplace(name, numbers.size()).first->second);
  };
  std::string shape;
  for (size_t index = 0; index < tokens.size(); ++index) {
    std::string_view word = tokens.spelling(index);
    bool isSymbol = tokens.is(index, TokenKind::Symbol) ||
                    (index >= 2 && tokens.is(index - 2, "sym_name"));
    if (tokens.is(index, TokenKind::Value)) {
      std::string_view name = tokens.plainName(index);
      shape += '%' + number(values, name);
      shape += word.substr(name.size());
    } else if (isSymbol && !kept.contains(withoutQuotes(word))) {
      shape += '@' + number(symbols, withoutQuotes(word));
    } else {
      shape += word;
    }
    shape += ' ';
  }
  return llvm::xxh3_64bits(shape);
}

namespace {

class Pairing {
public:
  Pairing(llvm::ArrayRef<const Definition *> gone,
          llvm::ArrayRef<const Definition *> added)
      : gone(gone), added(added) {}

  void pairEqualTexts(const llvm::StringSet<> &kept) {
    struct Group {
      std::vector<const Definition *> gone;
      std::vector<const Definition *> added;
    };
    llvm::MapVector<std::uint64_t, Group> groups;
    for (const Definition *function : unpaired(gone))
      groups[hashWithoutNames(*function, kept)].gone.push_back(function);
    for (const Definition *function : unpaired(added))
      groups[hashWithoutNames(*function, kept)].added.push_back(function);
    for (const auto &[hash, group] : groups) {
      if (group.gone.size() != 1 || group.added.size() != 1)
        continue;
      pairs.push_back({group.gone[0], group.added[0], /*isSure=*/true});
      paired.insert({group.gone[0], group.added[0]});
    }
  }

  void pairLastOnes(llvm::ArrayRef<const Definition *> surviving) {
    llvm::StringSet<> usedBySurviving;
    llvm::StringSet<> usedByAdded;
    for (const Definition *user : surviving)
      usedBySurviving.insert_range(user->mentions);
    for (const Definition *user : added)
      (paired.contains(user) ? usedBySurviving : usedByAdded)
          .insert_range(user->mentions);
    std::vector<const Definition *> earlier = unpaired(gone);
    std::vector<const Definition *> later = unpaired(added);
    std::erase_if(earlier, std::mem_fn(&Definition::isPrivate));
    std::erase_if(later, [&](const Definition *function) {
      return usedBySurviving.contains(function->name) ||
             ((function->isPrivate || function->opName == "gpu.func") &&
              usedByAdded.contains(function->name));
    });
    if (earlier.size() == 1 && later.size() == 1)
      pairs.push_back({earlier[0], later[0], /*isSure=*/false});
  }

  std::vector<RenamedFunction> pairs;

private:
  std::vector<const Definition *>
  unpaired(llvm::ArrayRef<const Definition *> functions) const {
    std::vector<const Definition *> rest = functions;
    std::erase_if(
        rest, [&](const Definition *each) { return paired.contains(each); });
    return rest;
  }

  llvm::ArrayRef<const Definition *> gone;
  llvm::ArrayRef<const Definition *> added;
  llvm::SmallPtrSet<const Definition *, 8> paired;
};

} // namespace

std::vector<RenamedFunction>
pairRenamedFunctions(llvm::ArrayRef<const Definition *> gone,
                     llvm::ArrayRef<const Definition *> added,
                     llvm::ArrayRef<const Definition *> surviving) {
  if (gone.empty() || added.empty())
    return {};
  llvm::StringSet<> kept;
  for (const Definition *definition : surviving)
    kept.insert(definition->name);
  Pairing pairing(gone, added);
  // Functions of one shape may still differ in the surviving symbols that they
  // use.
  pairing.pairEqualTexts(kept);
  pairing.pairEqualTexts({});
  pairing.pairLastOnes(surviving);
  return std::move(pairing.pairs);
}

} // namespace slicewise::text

#include "text/passlog/Namesakes.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"

#include <unordered_map>

namespace slicewise::text {

/// Returns the types of a function's parameters, in either form of its op.
static std::string parametersOf(const Definition &function) {
  llvm::StringRef header = llvm::StringRef(function.text).split('\n').first;
  if (header.starts_with('"'))
    header = header.split("function_type").second;
  Tokens tokens(header.substr(header.find('(')));
  std::string types;
  int parentheses = 0;
  int braces = 0;
  for (size_t index = 0; index < tokens.size(); ++index) {
    parentheses += tokens.isOneOf(index, "(") ? 1 : 0;
    parentheses -= tokens.isOneOf(index, ")") ? 1 : 0;
    if (parentheses == 0)
      break;
    braces += tokens.isOneOf(index, "{") ? 1 : 0;
    if (braces == 0 && !tokens.is(index, TokenKind::Value))
      types += tokens.spelling(index);
    braces -= tokens.isOneOf(index, "}") ? 1 : 0;
  }
  return types;
}

/// Counts the lines that only one of two texts has, whatever their values are
/// called.
static size_t distanceBetween(const Definition &one, const Definition &other) {
  std::unordered_map<size_t, ptrdiff_t> surplus;
  for (auto [definition, sign] : {std::pair(&one, 1), std::pair(&other, -1)}) {
    Tokens tokens(definition->text);
    llvm::hash_code line = 0;
    for (size_t index = 0; index < tokens.size(); ++index) {
      if (!tokens.is(index, TokenKind::Value))
        line =
            llvm::hash_combine(line, llvm::StringRef(tokens.spelling(index)));
      if (index + 1 == tokens.size() || tokens[index + 1].startsLine)
        surplus[std::exchange(line, 0)] += sign;
    }
  }
  size_t distance = 0;
  for (auto [line, count] : surplus)
    distance += std::abs(count);
  return distance;
}

namespace {

class NamesakeSearch {
public:
  NamesakeSearch(std::vector<KnownSymbol *> candidates, const Definition &shown,
                 const DumpHeader &header)
      : candidates(std::move(candidates)), shown(shown), header(header) {}

  std::vector<KnownSymbol *> run() {
    // A pass on one function changes neither its op nor its parameters.
    prefer([&](const KnownSymbol *each) {
      return hasUnseenChange(each) || each->definition().opName == shown.opName;
    });
    std::string parameters = parametersOf(shown);
    prefer([&](const KnownSymbol *each) {
      return hasUnseenChange(each) ||
             parametersOf(each->definition()) == parameters;
    });
    if (candidates.size() == 1 ||
        llvm::any_of(candidates, [](const KnownSymbol *each) {
          return each->latest.mayBeOutdated;
        }))
      return candidates;
    if (KnownSymbol *found = byItsOtherDump())
      return {found};
    if (KnownSymbol *found = byTurnAndText())
      return {found};
    return candidates;
  }

private:
  /// Whether a pass has run on its container, and no dump shows the result.
  static bool hasUnseenChange(const KnownSymbol *symbol) {
    return symbol->latest.dump->header.isBefore &&
           symbol->definition().isInContainer;
  }

  bool hasSameText(const KnownSymbol *symbol) const {
    return symbol->definition().hash == shown.hash;
  }

  template <typename Predicate>
  void prefer(Predicate isPreferred) {
    if (llvm::any_of(candidates, isPreferred))
      std::erase_if(candidates, std::not_fn(isPreferred));
  }

  /// Returns the first of those that this pass has dumped least often. A nested
  /// pipeline takes the symbols in order, so it is that one's turn.
  KnownSymbol *nextOf(llvm::ArrayRef<KnownSymbol *> symbols) const {
    return *llvm::min_element(symbols, [&](KnownSymbol *a, KnownSymbol *b) {
      return turnsOf(a) < turnsOf(b);
    });
  }

  unsigned turnsOf(const KnownSymbol *symbol) const {
    return symbol->loneDumps.lookup(header.title);
  }

  /// Uses that a log has dumps both before and after each pass.
  KnownSymbol *byItsOtherDump() const {
    std::vector<KnownSymbol *> matches = candidates;
    std::erase_if(matches, [&](const KnownSymbol *each) {
      const DumpHeader &last = each->latest.dump->header;
      if (header.isBefore)
        return last.isBefore || !hasSameText(each);
      return !last.isBefore || last.pass != header.pass ||
             each->definition().isInContainer;
    });
    return matches.size() == 1 || (header.isBefore && !matches.empty())
               ? nextOf(matches)
               : nullptr;
  }

  /// Either sign alone can mislead: threads dump out of turn, and a pass may
  /// make one kernel look like another.
  KnownSymbol *byTurnAndText() const {
    KnownSymbol *next = nextOf(candidates);
    // A pipeline runs on the host or on the devices, so they do not take turns.
    bool takeTurns = llvm::all_of(
        candidates, [](const KnownSymbol *each) { return each->module; });
    std::vector<KnownSymbol *> unchanged = candidates;
    std::erase_if(unchanged,
                  [&](const KnownSymbol *each) { return !hasSameText(each); });
    if (!unchanged.empty()) {
      KnownSymbol *match = nextOf(unchanged);
      return !takeTurns || turnsOf(match) == turnsOf(next) ? match : nullptr;
    }
    size_t distance = distanceBetween(next->definition(), shown);
    bool isNearest = llvm::all_of(candidates, [&](const KnownSymbol *rival) {
      return rival->definition().hash == next->definition().hash ||
             distanceBetween(rival->definition(), shown) > distance;
    });
    return takeTurns && isNearest ? next : nullptr;
  }

  std::vector<KnownSymbol *> candidates;
  const Definition &shown;
  const DumpHeader &header;
};

} // namespace

std::vector<KnownSymbol *>
narrowDownNamesakes(std::vector<KnownSymbol *> candidates,
                    const Definition &shown, const DumpHeader &header) {
  if (candidates.size() < 2)
    return candidates;
  return NamesakeSearch(std::move(candidates), shown, header).run();
}

} // namespace slicewise::text

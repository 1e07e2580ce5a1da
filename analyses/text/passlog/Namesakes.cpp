#include "text/passlog/Namesakes.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"

#include <algorithm>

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

/// Returns two hashes for each line: one of its words, and one that also covers
/// how its operands are computed. Neither depends on the names of values.
static std::vector<size_t> lineHashesOf(const Definition &function) {
  Tokens tokens(function.text);
  llvm::StringMap<size_t> origins;
  size_t argumentCount = 0;
  std::vector<size_t> hashes;
  for (size_t index = 0; index < tokens.size();) {
    llvm::SmallVector<llvm::StringRef> results;
    llvm::hash_code words = 0;
    llvm::hash_code operands = 0;
    bool isInResults = tokens.is(index, TokenKind::Value);
    do {
      isInResults &= !tokens.isOneOf(index, "=");
      if (!tokens.is(index, TokenKind::Value)) {
        words =
            llvm::hash_combine(words, llvm::StringRef(tokens.spelling(index)));
      } else if (isInResults) {
        results.push_back(tokens.plainName(index));
      } else {
        auto [origin, isNew] =
            origins.try_emplace(tokens.plainName(index), argumentCount);
        argumentCount += isNew ? 1 : 0;
        operands = llvm::hash_combine(operands, origin->second);
      }
      ++index;
    } while (index < tokens.size() && !tokens[index].startsLine);
    hashes.insert(hashes.end(), {words, llvm::hash_combine(words, operands)});
    for (llvm::StringRef result : results)
      origins[result] = hashes.back();
  }
  llvm::sort(hashes);
  return hashes;
}

/// Measures how much of `later` is not in `earlier`. Lost lines do not count,
/// since a clean-up removes the same ones from every kernel.
static size_t noveltyOf(const std::vector<size_t> &later,
                        const Definition &earlier) {
  std::vector<size_t> added;
  std::ranges::set_difference(later, lineHashesOf(earlier),
                              std::back_inserter(added));
  return added.size();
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
    if (!unchanged.empty())
      if (KnownSymbol *match = nextOf(unchanged);
          !takeTurns || turnsOf(match) == turnsOf(next))
        return match;
    std::vector<size_t> lines = lineHashesOf(shown);
    size_t novelty = noveltyOf(lines, next->definition());
    auto isLessLikely = [&](const KnownSymbol *rival) {
      if (rival->definition().hash == next->definition().hash)
        return true;
      size_t own = noveltyOf(lines, rival->definition());
      // A pass seldom runs twice in a row.
      return own > novelty ||
             (own == novelty && turnsOf(rival) > turnsOf(next) &&
              rival->latest.dump->header.title == header.title);
    };
    return takeTurns && llvm::all_of(candidates, isLessLikely) ? next : nullptr;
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

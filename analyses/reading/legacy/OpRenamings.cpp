#include "reading/legacy/OpRenamings.h"

#include "reading/legacy/OldSyntax.h"
#include "reading/legacy/Spellings.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise {

OpRenamings::OpRenamings(const SyntaxTree &old) {
  std::vector<Edit> edits = upgradeOldSyntax(old).edits;
  hasOldSyntax = !edits.empty();
  const Statements &tree = old.statements();
  for (size_t node = 0; node < tree.size(); ++node) {
    const Statement &statement = tree[node].statement;
    Span name = old.tokens.span(statement.name);
    size_t end = tree[node].regions.empty() ? statement.tokens.end
                                            : tree[node].regions.front();
    Span head = old.tokens.span({statement.name, end});
    OpRenaming renaming{std::string(old.opName(statement)), false, true};
    bool isChanged = false;
    for (auto edit = llvm::partition_point(
             edits,
             [&](const Edit &each) { return each.span.begin < head.begin; });
         edit != edits.end() && edit->span.begin <= head.end; ++edit) {
      // A statement in front, a layout and a visibility are no operands.
      if ((edit->span.size() == 0 && edit->span.begin == head.begin) ||
          edit->text.starts_with("strided<") || edit->text == " private")
        continue;
      isChanged = true;
      renaming.changesOperands |= edit->span != name;
      if (edit->span.begin == name.begin)
        renaming.name = withoutQuotes(Tokens(edit->text).spelling(0));
    }
    if (!isChanged)
      continue;
    OpRenaming &known =
        inCode.try_emplace(old.opName(statement), renaming).first->second;
    known.changesOperands |= renaming.changesOperands;
    if (known.name != renaming.name)
      known.name.clear();
  }
}

std::optional<OpRenaming> OpRenamings::operator()(llvm::StringRef name) const {
  const Spelling *spelling =
      findSpelling(name.substr(name.starts_with("std.") ? 4 : 0));
  if (auto known = inCode.find(name); known != inCode.end())
    return known->second;
  if (!spelling || isStillAnOp(name))
    return std::nullopt;
  return OpRenaming{spelling->name};
}

} // namespace slicewise

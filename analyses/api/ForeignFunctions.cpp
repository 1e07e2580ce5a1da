#include "api/ForeignFunctions.h"

#include "parse/OpNames.h"
#include "text/passlog/Definitions.h"

#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace slicewise::api {

using namespace parse;
using namespace text;

static bool isForeign(StringRef opName) {
  auto [dialect, rest] = opName.split('.');
  return !rest.empty() && !isCoreDialect(dialect) && dialect != "gpu" &&
         dialect != "llvm" && runsAsFunction(opName);
}

ForeignFunctions::ForeignFunctions(const SyntaxTree &syntax, Span chunk)
    : syntax(syntax) {
  const Statements &tree = syntax.statements();
  const Tokens &tokens = syntax.tokens;
  TokenRange range = tokens.rangeOf(chunk);
  if (range.empty())
    return;
  llvm::StringSet<> functions;
  std::vector<size_t> calls;
  for (size_t node = tree.nodeAt(range.begin);
       node < tree.size() && tree[node].statement.tokens.begin < range.end;
       ++node) {
    const Statement &statement = tree[node].statement;
    if (statement.kind != Statement::Kind::Op ||
        statement.tokens.begin < range.begin ||
        !isForeign(syntax.opName(statement)))
      continue;
    std::optional<size_t> symbol = syntax.symbolOf(statement);
    if (syntax.opName(statement).ends_with(".call")) {
      calls.push_back(node);
    } else if (symbol && syntax.isFunctionLike(statement) &&
               tree[node].regions.size() <= 1 &&
               // Without a body, only the op's name tells a function from a
               // call.
               (!tree[node].regions.empty() ||
                syntax.opName(statement).ends_with("func"))) {
      std::string_view name = withoutQuotes(tokens.spelling(*symbol));
      functions.insert(name);
      add(node, "func.func", name);
      addReturns(node, name);
    }
  }
  for (size_t node : calls) {
    std::vector<size_t> own = tree.ownTokens(node);
    auto callee = llvm::find_if(
        own, [&](size_t index) { return tokens.is(index, TokenKind::Symbol); });
    if (callee != own.end() &&
        functions.contains(withoutQuotes(tokens.spelling(*callee)))) {
      add(node, "func.call", withoutQuotes(tokens.spelling(*callee)));
      respellings.back().isCall = true;
    }
  }
  llvm::sort(respellings, [](const Respelling &a, const Respelling &b) {
    return a.head < b.head;
  });
}

void ForeignFunctions::add(size_t node, std::string_view newName,
                           std::string_view function) {
  const Tokens &tokens = syntax.tokens;
  const Statements::Node &found = syntax.statements()[node];
  size_t name = found.statement.name;
  std::string quote = tokens.is(name, TokenKind::String) ? "\"" : "";
  size_t end =
      found.regions.empty() ? found.statement.tokens.end : found.regions[0] + 1;
  respellings.push_back(
      {{tokens.span(name), quote + std::string(newName) + quote},
       tokens.span({found.statement.tokens.begin, end}),
       function});
}

void ForeignFunctions::addReturns(size_t node, std::string_view function) {
  const Statements &tree = syntax.statements();
  for (size_t brace : tree[node].regions) {
    std::vector<size_t> body =
        tree.nodesIn({brace + 1, syntax.after(brace) - 1});
    for (auto [index, last] : llvm::enumerate(body)) {
      const Statement &statement = tree[last].statement;
      bool endsBlock =
          index + 1 == body.size() ||
          tree[body[index + 1]].statement.kind == Statement::Kind::BlockLabel;
      if (endsBlock && statement.kind == Statement::Kind::Op &&
          isForeign(syntax.opName(statement)) &&
          !syntax.opName(statement).ends_with(".call") &&
          llvm::none_of(tree.ownTokens(last), [&](size_t token) {
            return syntax.tokens.spelling(token).starts_with('^');
          }))
        add(last, "func.return", function);
    }
  }
}

std::vector<Edit> ForeignFunctions::edits() const {
  std::vector<Edit> all;
  all.reserve(respellings.size());
  for (const Respelling &respelling : respellings)
    all.push_back(respelling.edit);
  return all;
}

bool ForeignFunctions::withdrawAt(std::vector<Span> errors) {
  llvm::sort(errors);
  auto hasError = [&](const Respelling &respelling) {
    auto next = llvm::partition_point(errors, [&](Span error) {
      return error.begin < respelling.head.begin;
    });
    return next != errors.end() && next->begin <= respelling.head.end;
  };
  llvm::StringSet<> unread;
  for (const Respelling &respelling : respellings)
    if (!respelling.isCall && hasError(respelling))
      unread.insert(respelling.function);
  return std::erase_if(respellings, [&](const Respelling &respelling) {
           return unread.contains(respelling.function) || hasError(respelling);
         }) > 0;
}

} // namespace slicewise::api

#include "parse/OpNames.h"

#include "parse/DialectTraits.h"
#include "support/Limits.h"
#include "support/Nearest.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/MLIRContext.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace slicewise::parse {

bool isKnownDialect(MLIRContext &context, StringRef dialect) {
  return context.getOrLoadDialect(dialect) != nullptr;
}

bool isCoreDialect(StringRef dialect) {
  return dialectHas(DialectTrait::Core, dialect);
}

std::optional<RegisteredOperationName> findOp(MLIRContext &context,
                                              StringRef name) {
  if (!isKnownDialect(context, name.split('.').first))
    return std::nullopt;
  return RegisteredOperationName::lookup(name, &context);
}

static bool differsBySwap(StringRef a, StringRef b) {
  size_t at = std::ranges::mismatch(a, b).in1 - a.begin();
  return a.size() == b.size() && at + 1 < a.size() && a[at] == b[at + 1] &&
         a[at + 1] == b[at] && a.substr(at + 2) == b.substr(at + 2);
}

/// Whether `written` is probably a typo for `dialect`. Two swapped letters
/// always count. Another single edit counts only for a core dialect with a long
/// name, because short names all resemble each other, and a project's own
/// dialect is likelier than a rare one (CIRCT's "emit" is not "emitc"). A new
/// first letter or suffix, as in "ntensor", "linalgx" or "vector2", is how
/// projects name their variants.
static bool isTypoForDialect(StringRef written, StringRef dialect) {
  bool hasOwnStart = written.drop_front() == dialect ||
                     written.drop_front() == dialect.drop_front();
  bool hasOwnEnd =
      llvm::isDigit(written.back()) ||
      (written.drop_back() == dialect && written.back() != dialect.back());
  return differsBySwap(written, dialect) ||
         (dialect.size() >= limits::minDialectLengthForTypos &&
          isCoreDialect(dialect) && !hasOwnStart && !hasOwnEnd &&
          written.edit_distance(dialect, true, 1) == 1);
}

static std::string nearestOpOf(MLIRContext &context, StringRef dialect,
                               StringRef name, size_t mostEdits) {
  NearestName nearest(name, mostEdits);
  // In MLIR 22, `getRegisteredOperationsByDialect` misses some dialects' ops.
  for (RegisteredOperationName op : context.getRegisteredOperations())
    if (op.getDialectNamespace() == dialect)
      nearest.consider(op.getStringRef());
  return nearest.name();
}

std::string nearestOp(MLIRContext &context, StringRef name) {
  auto [dialect, rest] = name.split('.');
  if (dialect.empty())
    return {};
  if (isKnownDialect(context, dialect))
    return nearestOpOf(context, dialect, name,
                       std::max<size_t>(2, rest.size() / 4));
  for (StringRef known : context.getAvailableDialects())
    if (isTypoForDialect(dialect, known) &&
        findOp(context, (known + "." + rest).str()))
      return (known + "." + rest).str();
  return {};
}

std::optional<std::string> foreignDialectOf(MLIRContext &context,
                                            StringRef opName) {
  auto [dialect, rest] = opName.split('.');
  if (!opName.contains('.') || findOp(context, opName))
    return std::nullopt;
  if (dialect == "transform" &&
      nearestOpOf(context, dialect, opName, 1).empty())
    return rest.contains('.') ? ("transform." + rest.split('.').first).str()
                              : dialect.str();
  if (isKnownDialect(context, dialect) || !nearestOp(context, opName).empty())
    return std::nullopt;
  return dialect.str();
}

} // namespace slicewise::parse

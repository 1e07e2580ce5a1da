#pragma once

#include "parse/SourceMap.h"
#include "text/units/Units.h"

namespace slicewise::parse {

/// Maps each op that fails to verify to its error.
using Rejections = llvm::DenseMap<mlir::Operation *, Problem>;

/// A unit parsed into IR, which need not verify. Old syntax is upgraded for the
/// parser, and each statement that is broken or of an unknown dialect becomes a
/// placeholder op, called a stand-in. The unit must outlive this object.
class ParsedUnit {
public:
  ParsedUnit(mlir::MLIRContext &context, const text::Unit &unit);

  const text::Unit &unit() const { return source; }
  const SourceMap &map() const { return *sourceMap; }
  /// Returns null if nothing could be parsed.
  mlir::ModuleOp module() const { return parse->module(); }

  /// Returns the verifier's errors. The first call runs the verifier.
  const Rejections &rejections() const;
  bool owns(mlir::Operation *op) const {
    return op != module() && !borrowed.contains(op);
  }
  /// Whether MLIR has parsed the text as it is, and only modules are borrowed.
  bool isPlain() const {
    return !wasRecovered &&
           llvm::all_of(borrowed, llvm::IsaPred<mlir::ModuleOp>);
  }
  /// Returns the first bracket that is nested too deeply to parse, if any.
  std::optional<Span> tooDeep() const { return tooDeepAt; }

  /// Whether the parse may have failed because the context has a different body
  /// for a named type from an earlier text.
  bool mayClashWithContext() const { return mayClash; }
  const Parse &parserRun() const { return *parse; }

  // The following cover only the text that the unit owns, not the declarations
  // that it borrows from its file, and are in the order of the text.
  llvm::ArrayRef<mlir::Operation *> ownedOps() const { return owned; }
  const std::vector<Problem> &syntaxErrors() const { return errors; }
  /// Returns each dialect that MLIR does not have, with its first mention.
  const std::vector<std::pair<Span, std::string>> &foreignDialects() const {
    return dialects;
  }
  /// Returns the edits that turn old syntax into that of MLIR 22.
  const std::vector<Edit> &upgrades() const { return upgradeEdits; }
  /// Whether the upgrades change only spellings.
  bool upgradesOnlyRespell() const { return onlyRespells; }

private:
  std::vector<Span> parseWithRecovery(mlir::MLIRContext &context);
  void sortByOwner(mlir::Operation *op);
  void connectStandIns();
  void reportUndefined(Span use);
  void addMlirDiagnostics(llvm::ArrayRef<Problem> ofPlainParse);
  void findForeignDialects(mlir::MLIRContext &context);

  const text::Unit &source;
  text::SyntaxTree syntax;
  std::optional<Span> tooDeepAt;
  std::unique_ptr<Parse> parse;
  std::optional<SourceMap> sourceMap;
  std::vector<mlir::Operation *> owned;
  /// The ops that the unit does not own, which are few.
  llvm::DenseSet<mlir::Operation *> borrowed;
  mutable std::optional<Rejections> lazyRejections;
  std::vector<Problem> errors;
  std::vector<std::pair<Span, std::string>> dialects;
  std::vector<Edit> upgradeEdits;
  bool onlyRespells = true;
  bool mayClash = false;
  bool wasRecovered = false;
};

} // namespace slicewise::parse

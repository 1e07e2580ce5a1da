#include "fixes/rewrite/EditedWindow.h"

#include "parse/StandIns.h"
#include "parse/Verification.h"
#include "support/Lines.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

using namespace mlir;

namespace slicewise::fixes {

using namespace parse;
using namespace proof;
using namespace text;

namespace {

class WindowWriter {
public:
  WindowWriter(const Window &after, const Scope &scope,
               const Translation &translation, const SourceMap &map)
      : after(after), scope(scope), translation(translation), map(map) {}

  std::string write() {
    SmallVector<Operation *> members = scope.members();
    auto *found =
        llvm::find_if(members, llvm::IsaPred<tensor::ParallelInsertSliceOp>);
    Operation *parallelInsert = found == members.end() ? nullptr : *found;
    Value shared = parallelInsert ? parallelInsert->getOperand(1) : Value();

    // Keep an old `func`, because some old spellings are recognized only if the
    // text has others too.
    auto holder = scope.root->getParentOfType<func::FuncOp>();
    bool isOld = holder && map.nameSpan(holder).of(map.text()) == "func";
    out << (isOld ? "func" : "func.func") << " @window() {\n";
    writeInputs(shared);
    if (shared)
      out << llvm::formatv("%window.dest = \"window.input\"() : () -> {1}\n"
                           "%window.all = scf.forall (%window.trip) in (1) "
                           "shared_outs({0} = %window.dest) -> ({1}) {{\n",
                           map.nameOf(shared), shared.getType());
    for (Operation *member : members)
      if (member != parallelInsert)
        writeMember(member);
    writeOutputs();
    if (shared) {
      size_t terminator =
          map.statementSpan(parallelInsert->getParentOp()).begin;
      if (parallelInsert == scope.root)
        writeEdited({terminator, terminator});
      out << "scf.forall.in_parallel {\n";
      writeMember(parallelInsert);
      out << llvm::formatv("}\n}\n\"{0}\"(%window.all) : ({1}) -> ()\n",
                           outputsOpName, shared.getType());
    }
    out << "}\n";

    std::string aliases;
    for (TokenRange definition : map.aliases().definitionsFor(function))
      aliases +=
          std::string(map.syntax().tokens.span(definition).of(map.text())) +
          "\n";
    return aliases + function;
  }

private:
  /// Defines the inputs as op results and not as function arguments, because a
  /// name like `%pair#1` can only be a result.
  void writeInputs(Value except) {
    std::map<std::string, SmallVector<Type>> groups;
    for (Value input : after.inputs()) {
      if (input == except)
        continue;
      std::string name = map.nameOf(input);
      size_t number = resultNumberOf(name);
      SmallVector<Type> &types = groups[std::string(withoutResultNumber(name))];
      types.resize(std::max(types.size(), number + 1), input.getType());
      types[number] = input.getType();
    }
    for (const auto &[name, types] : groups)
      out << llvm::formatv("{0}:{1} = \"window.input\"() : () -> ({2})\n", name,
                           types.size(),
                           llvm::make_range(types.begin(), types.end()));
  }

  void writeOutputs() {
    out << '"' << outputsOpName << "\"("
        << llvm::join(translation.outputNames, ", ") << ") : (";
    llvm::interleaveComma(
        llvm::seq(after.outputs().size()), out,
        [&](size_t index) { out << after.outputUse(index).get().getType(); });
    out << ") -> ()\n";
  }

  void writeMember(Operation *member) {
    Span span = map.statementSpan(member);
    // Unused result names are dropped, because users from different regions may
    // have the same one.
    if (Operation *clone = after.cloneOf(member);
        clone && clone->use_empty() && llvm::is_contained(scope.users, member))
      span.begin = map.nameSpan(member).begin;
    if (isLastOnLine(map.text(), span.end))
      span.end = endOfLine(map.text(), span.end);
    writeEdited(span);
  }

  /// Writes the text of `span` with the edits that touch it applied.
  void writeEdited(Span span) {
    std::vector<Edit> edits;
    for (const Edit &edit : translation.proposal.edits)
      if (span.contains(edit.span) || span.overlaps(edit.span))
        edits.push_back({{std::max(edit.span.begin, span.begin),
                          std::min(edit.span.end, span.end)},
                         edit.text});
    out << applyEdits(map.text(), span, edits) << "\n";
  }

  const Window &after;
  const Scope &scope;
  const Translation &translation;
  const SourceMap &map;
  std::string function;
  llvm::raw_string_ostream out{function};
};

} // namespace

EditedWindow::EditedWindow(const Window &after, const Scope &scope,
                           const Translation &translation, const SourceMap &map)
    : unit(Unit::whole(WindowWriter(after, scope, translation, map).write())),
      parsed(*scope.root->getContext(), unit) {
  for (Value input : after.inputs())
    inputNames.push_back(map.nameOf(input));
}

std::optional<Fragment> EditedWindow::verifiedFragment() const {
  if (!parsed.module() || !parsed.syntaxErrors().empty() ||
      !verifyEachOp(parsed).empty() ||
      llvm::any_of(parsed.ownedOps(), isStandIn))
    return std::nullopt;
  Fragment fragment;
  for (Operation *op : parsed.ownedOps()) {
    if ((isa<func::FuncOp>(op->getParentOp()) ||
         parallelInsertOf(op->getParentOp())) &&
        hasEffects(op))
      fragment.effects.push_back(op);
    if (op->getName().getStringRef() != outputsOpName)
      continue;
    fragment.function = op->getParentOfType<func::FuncOp>();
    llvm::append_range(fragment.outputs, op->getOperands());
    if (fragment.inputs.empty())
      for (const std::string &name : inputNames)
        fragment.inputs.push_back(parsed.map().lookUp(name, op));
  }
  return fragment;
}

} // namespace slicewise::fixes

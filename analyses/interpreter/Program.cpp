#include "interpreter/Program.h"

#include "interpreter/Decomposition.h"
#include "interpreter/Translator.h"

using namespace mlir;

namespace slicewise::interpreter {

Program::Program(func::FuncOp entry, Spelling spelling)
    : spelling(std::move(spelling)), entryFunction(entry) {
  entryCode = &functionOf(entry);
  while (!untranslated.empty()) {
    func::FuncOp source = untranslated.back();
    untranslated.pop_back();
    Function &function = *functions[source];
    if (OwningOpRef<func::FuncOp> lowered = decompose(source, remarks)) {
      lowered->walk([&](Operation *op) {
        originals[op] = sourceOfDecomposed(op, source);
      });
      source = *loweredFunctions.emplace_back(std::move(lowered));
    }
    Translator(*this, function).translateFunction(source);
  }
}

const Function &Program::functionOf(func::FuncOp function) {
  std::unique_ptr<Function> &code = functions[function];
  if (!code) {
    code = std::make_unique<Function>();
    untranslated.push_back(function);
  }
  return *code;
}

Operation *Program::originalOf(Operation *op) const {
  return originals.lookup_or(op, op);
}

static std::string listOf(const llvm::SetVector<StringRef> &names) {
  constexpr size_t mostNames = 8;
  std::string list =
      llvm::join(names.getArrayRef().take_front(mostNames), ", ");
  if (names.size() > mostNames)
    list += llvm::formatv(" and {0} more", names.size() - mostNames);
  return list;
}

std::string Program::describeLacks() const {
  llvm::SetVector<StringRef> names;
  for (const FaultNote &lack : lacks)
    names.insert(lack.message);
  return "slicewise cannot run " + listOf(names);
}

std::string Program::describeOpaqueOps() const {
  llvm::SetVector<StringRef> names;
  for (const OpaqueOp &opaque : opaqueOps)
    names.insert(opaque.name);
  return listOf(names);
}

std::string Program::nameOf(Value value) const {
  bool isLowered = originals.contains(value.getParentBlock()->getParentOp());
  return spelling.ofValue && !isLowered ? spelling.ofValue(value) : "";
}

Operation *Program::lookUp(Operation *user, SymbolRefAttr symbol) {
  return symbols.lookupNearestSymbolFrom(originalOf(user), symbol);
}

} // namespace slicewise::interpreter

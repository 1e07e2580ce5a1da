#include "execution/translate/Program.h"

#include "execution/translate/BufferUses.h"
#include "execution/translate/Decomposition.h"
#include "execution/translate/Signatures.h"
#include "execution/translate/Translator.h"

using namespace mlir;

namespace slicewise::execution {

Program::Program(FunctionOpInterface entry, Spelling spelling, Backend backend,
                 Calls calls, Typing types, Variant variant)
    : Symbols(calls), spelling(std::move(spelling)), backend(backend),
      typing(std::move(types)),
      isForProof(std::holds_alternative<ForProof>(variant)),
      allowsByteViews(needsCaller(entry)) {
  if (const auto *rules = std::get_if<WideRules>(&variant))
    wideRules = *rules;
  if (std::holds_alternative<ForObserver>(variant))
    probes.emplace();
  keepsExtras = wideRules.has_value();
  setEntry(entry, typing.entry);
}

void Program::translate(Part &part) {
  translating = &part;
  part.code.isForProof = isForProof;
  if (auto function = dyn_cast<func::FuncOp>(part.source)) {
    part.lowered = decompose(function, *this);
    if (part.lowered)
      part.lowered->walk([&](Operation *op) {
        originals[op] = sourceOfDecomposed(op, function);
      });
  }
  Translator(*this, part.code, part.isInKernel)
      .translateFunction(part.lowered ? *part.lowered : part.source);
  part.notes = std::exchange<TranslationNotes>(*this, {});
}

Operation *Program::callerOf(FunctionOpInterface entry) {
  FunctionType type = typing.entry;
  if (!type && !needsCaller(entry))
    return entry;
  // Without a type the caller has no arguments, and its call is refused.
  if (!type)
    type = llvm::expectedToOptional(inferSignature(entry, *this))
               .value_or(FunctionType::get(entry.getContext(), {}, {}));
  func::FuncOp caller = *callers.emplace_back(makeCaller(entry, type));
  caller.walk([&](Operation *op) { originals[op] = entry; });
  return caller;
}

void Program::setEntry(FunctionOpInterface entry, FunctionType type) {
  static_cast<TranslationNotes &>(*this) = {};
  typing.entry = type;
  ++entryCount;
  std::vector<Part *> reached;
  auto reach = [&](Part *part) {
    if (part->lastEntry == 0)
      translate(*part);
    if (std::exchange(part->lastEntry, entryCount) != entryCount)
      reached.push_back(part);
  };
  reach(entryPart = &partOf(callerOf(entry), /*isInKernel=*/false));
  for (size_t next = 0; next < reached.size();)
    llvm::for_each(reached[next++]->callees, reach);

  functions.clear();
  for (const Part *part : reached) {
    if (auto function = dyn_cast<FunctionOpInterface>(
            part->lowered ? *part->lowered : part->source))
      functions.push_back(function);
    llvm::append_range(lacks, part->notes.lacks);
    llvm::append_range(opaqueOps, part->notes.opaqueOps);
    remarks.insert(part->notes.remarks.begin(), part->notes.remarks.end());
    tosaCount += part->notes.tosaCount;
    if (doubt.empty())
      doubt = part->notes.doubt;
    viewsBytes |= part->notes.viewsBytes;
    narrowsIndex |= part->notes.narrowsIndex;
    subgroupSize = std::max(subgroupSize, part->notes.subgroupSize);
    usesSubgroups |= part->notes.usesSubgroups;
    clearsBits |= part->notes.clearsBits;
    setsBits |= part->notes.setsBits;
  }
  onlyReadParameters.clear();
  for (Value parameter : entryOp().getArguments())
    onlyReadParameters.push_back(isa<BaseMemRefType>(parameter.getType()) &&
                                 !mayBeWritten(parameter, *this));
  if ((viewsBytes && !allowsByteViews) ||
      (clearsBits && setsBits && !keepsExtras)) {
    allowsByteViews |= viewsBytes;
    keepsExtras |= clearsBits && setsBits;
    parts.clear();
    originals.clear();
    functionValues.clear();
    if (probes)
      probes.emplace();
    setEntry(entry, type);
  }
}

Program::Part &Program::partOf(Operation *function, bool isInKernel) {
  std::unique_ptr<Part> &part = parts[{function, isInKernel}];
  if (!part)
    part = std::make_unique<Part>(function, isInKernel);
  return *part;
}

const Function &Program::functionOf(Operation *function, bool isInKernel) {
  return translating->callees.emplace_back(&partOf(function, isInKernel))->code;
}

const OpaqueOp &Program::add(OpaqueOp opaque) {
  return *opaqueOps.emplace_back(&allOpaqueOps.emplace_back(std::move(opaque)));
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
  for (const OpaqueOp *opaque : opaqueOps)
    names.insert(opaque->name);
  return listOf(names);
}

std::string Program::nameOf(Value value, const char *otherwise) const {
  std::string name;
  if (value && spelling.ofValue &&
      !originals.contains(value.getParentBlock()->getParentOp()))
    name = spelling.ofValue(value);
  return name.empty() ? otherwise : name;
}

} // namespace slicewise::execution

#include "execution/translate/Translator.h"

#include "execution/core/Cleanup.h"
#include "execution/translate/Blocks.h"
#include "execution/translate/DeadWork.h"
#include "execution/translate/Elements.h"
#include "execution/translate/ForProof.h"
#include "execution/translate/OpRegistry.h"
#include "execution/translate/Passing.h"
#include "execution/translate/Pointers.h"
#include "parse/StandIns.h"
#include "support/Limits.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace slicewise::execution {

using namespace parse;

static constexpr StringLiteral onFields = "on a struct or an array";

Scalar Translator::scalar(Value value) {
  if (!hasFields(value.getType()))
    return scalars.at(value);
  lack(onFields);
  return Scalar::of(emit.index(0));
}

Fields Translator::fields(ValueRange values) {
  Fields all;
  for (Value value : values) {
    Type type = value.getType();
    if (hasFields(type) || isPointer(type))
      all.append(fieldLists.at(value));
    else
      all.push_back(isShaped(type) ? fieldOf(type, view(value))
                                   : fieldOf(type, scalar(value)));
  }
  return all;
}

Field Translator::fieldOf(Type type, const Scalar &scalar) {
  return {type, scalar, nullptr,
          isPointer(type) ? locate(*this, scalar.bits) : Pointer()};
}

Field Translator::fieldOf(Type type, View view) {
  if (!isShaped(type))
    return fieldOf(type, loadAt(*this, view, view.offset));
  view.element = Element(type);
  if (isSmallVector(type) && !view.isInRegisters())
    view = copyOf(*this, view, /*inRegisters=*/true);
  return {type, {}, std::make_shared<const View>(std::move(view))};
}

const TypeLayout &Translator::layout() {
  return lazyLayout ? *lazyLayout
                    : lazyLayout.emplace(program.originalOf(emit.op));
}

View Translator::view(Value value) {
  View result = isShaped(value.getType())
                    ? views.at(value)
                    : View::splat(Element(value.getType()), scalar(value), {});
  result.source = value;
  return result;
}

Reg Translator::defined(const Scalar &value, Value name, const char *use,
                        Reg enabled) {
  if (enabled.isNull())
    enabled = emit.truth(true);
  emit.check(value.isDefined() | !enabled, value.tag,
             [name, use](Machine &machine, IndexSpan tag) {
               const Program &program = machine.program;
               program.sites.failAtUse(Cell::join(0, tag[0], 0), use,
                                       program.nameOf(name));
             });
  if (program.wideRules)
    emit.note(RunNote::DependsOnRounding,
              enabled & !lessUnsigned(value.tag, Cell::estimateTag));
  return value.bits;
}

Reg Translator::index(OpFoldResult mixed) {
  if (auto value = dyn_cast<Value>(mixed))
    return defined(value, "the index");
  return emit.index(*getConstantIntValue(mixed));
}

Regs Translator::indices(ValueRange values) {
  return llvm::map_to_vector<4>(values,
                                [&](Value value) { return index(value); });
}

Regs Translator::indices(ArrayRef<OpFoldResult> values) {
  return llvm::map_to_vector<4>(
      values, [&](OpFoldResult value) { return index(value); });
}

Regs Translator::sizes(Type type, ValueRange dynamicSizes) {
  Regs given = indices(dynamicSizes);
  RegSpan next = given;
  Regs sizes;
  for (auto [dim, stated] : llvm::enumerate(sizesOf(type))) {
    Reg size =
        sizes.emplace_back(ShapedType::isStatic(stated) ? emit.index(stated)
                                                        : next.consume_front());
    emit.check(size >= 0, size, [dim = dim](Machine &, IndexSpan size) {
      fail(FaultKind::InvalidOperand,
           llvm::formatv("dimension {0} would have the size {1}", dim, size[0]),
           Demand{size[0], 0, true});
    });
  }
  return sizes;
}

static void emitHold(Emitter &emit, unsigned target, Reg storage,
                     unsigned emptied = noIndex) {
  emit.callForBookkeeping(
      [=](Frame &frame, const uint64_t *operands, uint64_t *) {
        frame.holders[target] = storageOf(operands[0]);
        if (emptied != noIndex)
          frame.holders[emptied] = nullptr;
      },
      storage);
}

void Translator::define(Value value, const Scalar &scalar) {
  if (hasFields(value.getType()))
    return lack(onFields);
  scalars[value] = scalar;
  if (isPointer(value.getType()))
    fieldLists[value] = {fieldOf(value.getType(), scalar)};
}

void Translator::defineFields(ValueRange values, ArrayRef<Field> fields) {
  for (Value value : values) {
    Type type = value.getType();
    Fields own(fields.take_front(fieldCountOf(type)));
    fields = fields.drop_front(own.size());
    if (isShaped(type)) {
      define(value, *own[0].shaped);
      continue;
    }
    if (!hasFields(type))
      scalars[value] = own[0].scalar;
    for (Field &field : own) {
      if (!field.shaped || field.shaped->isInRegisters())
        continue;
      View held = *field.shaped;
      emitHold(emit, held.holder = emit.addHolder(), held.storage);
      field.shaped = std::make_shared<const View>(std::move(held));
    }
    if (hasFields(type) || isPointer(type))
      fieldLists[value] = std::move(own);
  }
}

void Translator::defineFields(ValueRange values, ArrayRef<View> views) {
  for (Value value : values) {
    if (!hasFields(value.getType())) {
      define(value, views.consume_front());
      continue;
    }
    Fields own;
    for (Type type : fieldTypesOf(value.getType()))
      own.push_back(fieldOf(type, views.consume_front()));
    defineFields(value, own);
  }
}

Views Translator::takeFields(ValueRange values) {
  Views all;
  for (Value value : values)
    if (hasFields(value.getType()))
      for (const Field &field : fields(value))
        all.push_back(field.view());
    else
      all.push_back(take(value));
  return all;
}

void Translator::define(Value value, View view) {
  Type type = value.getType();
  if (!isShaped(type))
    return define(value, loadAt(*this, view, view.offset));
  view.element = Element(type);
  if (isSmallVector(type) && !view.isInRegisters())
    view = copyOf(*this, view, /*inRegisters=*/true);
  probes.keep(value, view);
  // A memref needs no holder of its own, since that of its allocation is
  // overwritten only when no view of the allocation is live.
  if (view.isInRegisters() || isa<BaseMemRefType>(type) || value.use_empty()) {
    view.holder = noIndex;
  } else {
    if (isTemporary(view.holder))
      llvm::erase(temporaries, view.holder);
    else
      emitHold(emit, view.holder = emit.addHolder(), view.storage);
    if (Operation *last = lastUses.lastUserOf(value))
      dropsAfter[last].push_back(view.holder);
  }
  views[value] = std::move(view);
}

View Translator::take(Value value) {
  View taken = view(value);
  Operation *op = emit.op;
  if (taken.holder == noIndex)
    return taken;
  bool isInOwnBlock = op->getBlock() == value.getParentBlock();
  bool endsBlock = op->hasTrait<OpTrait::IsTerminator>() && isInOwnBlock &&
                   lastUses.lastUserOf(value) == op;
  if (!endsBlock && !lastUses.isLastUse(value, op))
    return taken;
  if (isInOwnBlock) {
    llvm::erase(dropsAfter[op], taken.holder);
    temporaries.push_back(taken.holder);
  } else {
    // The other branches of the op around this one still empty the holder.
    unsigned own = addTemporary();
    emitHold(emit, own, taken.storage, std::exchange(taken.holder, own));
  }
  return taken;
}

unsigned Translator::addTemporary() {
  return temporaries.emplace_back(emit.addHolder());
}

SmallVector<unsigned>
Translator::collectTemporaries(function_ref<void()> code) {
  llvm::SaveAndRestore outer(temporaries, {});
  code();
  return temporaries;
}

void Translator::withOwnTemporaries(function_ref<void()> code) {
  llvm::SaveAndRestore outer(temporaries, {});
  code();
  dropTemporaries();
}

void Translator::dropTemporaries() {
  if (!temporaries.empty())
    emit.callForBookkeeping(
        [holders = std::exchange(temporaries, {})](
            Frame &frame, const uint64_t *, uint64_t *) {
          for (unsigned holder : holders)
            frame.holders[holder] = nullptr;
        },
        {});
}

Site Translator::site() {
  Site &known = sites[emit.op];
  return known ? known : known = program.sites.add(emit.op);
}

void Translator::lack(const Twine &what) {
  // The caller that a run goes through is no op of the author's.
  Operation *original = program.originalOf(emit.op);
  std::string name = (isa<FunctionOpInterface>(original) ? original : emit.op)
                         ->getName()
                         .getStringRef()
                         .str();
  if (isStandIn(emit.op) && program.spelling.ofStandIn)
    name = StringRef(program.spelling.ofStandIn(program.originalOf(emit.op)))
               .split(' ')
               .first;
  program.lacks.push_back(
      {emit.op, what.isTriviallyEmpty() ? name : (name + " " + what).str()});
}

static bool hasBuffersAsElements(Type type) {
  return isa<BaseMemRefType, TensorType>(type) &&
         isa<BaseMemRefType, TensorType>(
             cast<ShapedType>(type).getElementType());
}

bool Translator::hasKnownTerminators(Operation *op) {
  size_t lackCount = program.lacks.size();
  for (Region &region : op->getRegions())
    for (Block &block : region) {
      if (block.empty() || isa<scf::InParallelOp>(op))
        continue;
      llvm::SaveAndRestore inOp(emit.op, &block.back());
      if (!OpRegistry::get().isKnownTerminator(emit.op))
        lack("as the end of a block");
    }
  return program.lacks.size() == lackCount;
}

void Translator::dispatch(Operation *op) {
  const OpRegistry &registry = OpRegistry::get();
  if (llvm::any_of(op->getOperandTypes(), hasBuffersAsElements) ||
      llvm::any_of(op->getResultTypes(), hasBuffersAsElements))
    return lack("on elements that are themselves buffers or tensors");
  if (llvm::any_of(op->getResultTypes(), [](Type type) {
        return fieldCountOf(type) > limits::maxAggregateFields;
      }))
    return lack(
        llvm::formatv("on more than {0:N} fields", limits::maxAggregateFields));
  if (program.isForProof && dependsOnVscale(op))
    return lack("for each vscale");
  OpRegistry::Translation translation = registry.translationOf(op);
  if (!translation)
    return registry.isForeign(op) ? lack("with its regions") : lack();
  if (StringRef unknown = registry.findUnknownAttribute(op); !unknown.empty())
    return lack("with the attribute " + unknown);
  if (hasKnownTerminators(op))
    translation(op, *this);
}

void Translator::translateDeadWork(Operation *op, ArrayRef<Operation *> loops) {
  // An observer must not see the placeholders below.
  llvm::SaveAndRestore unobserved(probes.isOn, false);
  Reg isFirst = emit.truth(true);
  for (Operation *loop : loops)
    isFirst = isFirst & firstIterations.at(loop);
  emit.ifThen(isFirst, [&] { dispatch(op); });
  for (Value result : op->getResults()) {
    Element element(result.getType());
    define(result,
           View::splat(element,
                       Scalar::of(emit, element, Cell::unwritten(unwritten())),
                       sizes(result.getType())));
  }
}

void Translator::translateOp(Operation *op) {
  llvm::SaveAndRestore inOp(emit.op, op);
  llvm::SaveAndRestore outer(temporaries, {});
  size_t lackCount = program.lacks.size();
  probes.beforeOp(op);
  if (isMarker(op)) {
    probes.translateMarker(op);
  } else if (SmallVector<Operation *> loops = loopsThatRepeatDeadWork(op);
             !loops.empty()) {
    translateDeadWork(op, loops);
  } else {
    dispatch(op);
    probes.afterOp(op);
  }
  // The translation goes on, so that all ops that cannot be run are named.
  if (program.lacks.size() > lackCount)
    for (Value result : op->getResults())
      definePlaceholder(*this, result);
  if (auto dead = dropsAfter.find(op); dead != dropsAfter.end()) {
    temporaries.append(dead->second);
    dropsAfter.erase(dead);
  }
  dropTemporaries();
}

void Translator::translateBlock(Block &block,
                                function_ref<void(Operation *)> finish) {
  bool hasTerminator = !isa<scf::InParallelOp>(block.getParentOp());
  probes.enterBlock(block);
  for (Operation &op : block)
    if (&op != &block.back() || !hasTerminator)
      translateOp(&op);
  llvm::SaveAndRestore inOp(emit.op, hasTerminator ? &block.back() : emit.op);
  llvm::SaveAndRestore outer(temporaries, {});
  if (hasTerminator)
    probes.beforeOp(emit.op);
  finish(emit.op);
}

void Translator::translateRegion(Region &region,
                                 function_ref<void(Operation *)> leave) {
  BlockTranslator(*this, leave).translate(region);
}

Scalars Translator::translateScalarRegion(Region &region,
                                          ArrayRef<Scalar> arguments) {
  // The registers have several points at once, which no observer could tell
  // apart.
  llvm::SaveAndRestore unobserved(probes.isOn, false);
  for (auto [parameter, argument] : llvm::zip(region.getArguments(), arguments))
    if (!argument.bits.isNull())
      define(parameter, argument);
  Scalars yielded;
  translateRegion(region, [&](Operation *yield) {
    for (Value value : yield->getOperands())
      yielded.push_back(scalar(value));
  });
  return yielded;
}

void Translator::translateFunction(Operation *source) {
  emit.op = source;
  if (!hasKnownTerminators(source))
    return;
  const OpRegistry::Entry *kind = OpRegistry::get().entryOf(source);
  SmallVector<Value> parameters(source->getRegion(0).getArguments());
  if (kind)
    parameters = kind->parametersOf(source);
  Emitter::Label entry =
      emit.makeLabel(callWordsOf(ValueRange(parameters).getTypes()));
  emit.begin(entry);
  probes.isOn = program.probes && (kind || isa<FunctionOpInterface>(source));
  receiveFromCall(*this, entry.parameters, parameters);
  if (isa<gpu::LaunchOp>(source))
    probes.addCaptured(source, parameters);
  dropTemporaries();
  StackScope scope(*this, source->getRegion(0));
  if (kind)
    kind->defineOthers(source, *this);
  translateRegion(source->getRegion(0), [&](Operation *exit) {
    emit.leaveFunction(returnFromCall(*this, exit, scope));
  });
  if (program.lacks.empty())
    cleanUp(emit.function);
}

} // namespace slicewise::execution

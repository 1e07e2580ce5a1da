#include "execution/dialects/Dialects.h"
#include "execution/runtime/Data.h"
#include "execution/translate/BufferUses.h"
#include "execution/translate/Conventions.h"
#include "execution/translate/Signatures.h"
#include "parse/StandIns.h"

#include "mlir/Interfaces/InferIntRangeInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace slicewise::execution {

using namespace parse;

/// Whether two ops that are given a value of this type can affect each other.
static bool isShared(Type type) {
  return isa<BaseMemRefType>(type) ||
         (!isShaped(type) && Element(type).isForeign());
}

static bool mayWrite(Operation *op) {
  return !isa<MemoryEffectOpInterface>(op) ||
         hasEffect<MemoryEffects::Write, MemoryEffects::Free>(op);
}

/// What the op itself says of its integer result, as `gpu.thread_id` does.
static std::optional<ConstantIntRanges> statedRangeOf(Operation *op) {
  auto infers = dyn_cast<InferIntRangeInterface>(op);
  std::optional<ConstantIntRanges> stated;
  if (infers && op->getNumOperands() == 0 && op->getNumResults() == 1 &&
      op->getResult(0).getType().isIntOrIndex())
    infers.inferResultRanges(
        {}, [&](Value, const ConstantIntRanges &range) { stated = range; });
  return stated;
}

/// It is empty unless the op is a call. A C interface counts as its function.
static StringRef externalNameOf(Operation *op) {
  StringRef name = OpRegistry::get().isForeign(op) ? "" : calleeNameOf(op);
  name.consume_front(cInterfacePrefix);
  return name;
}

namespace {

/// The results of an external call are seeded by how often its callee was
/// called before. Those of a foreign op are seeded by its operands, and by the
/// opaque ops that were given the same buffers or foreign values before it.
class OpaqueAction {
public:
  OpaqueAction(const OpaqueOp &opaque, StringRef identity, TypeRange results,
               const llvm::SmallBitVector &readOnly, Translator &in)
      : opaque(opaque), key(hashOf(identity)), results(results),
        site(in.site()), range(statedRangeOf(opaque.op)),
        readsMemory(!isMemoryEffectFree(opaque.op)) {
    for (auto [number, type] : llvm::enumerate(opaque.operandTypes))
      operands.push_back(
          {type, Element(type), isShared(type),
           isShared(type) && mayWrite(opaque.op) &&
               (number >= readOnly.size() || !readOnly[number])});
  }

  void operator()(HostCall &call) const {
    Budget::spend(1500);
    for (const Shaped &value : call.views)
      call.memory.checkAllocation(value);
    OpaqueState &state = call.machine.opaque;
    bool isCall = opaque.kind == OpaqueOp::Kind::ExternalCall;
    uint64_t digest =
        isCall ? mix(key, state.counts[key]++) : digestOfOperands(call);
    Transcript &transcript = call.machine.transcript;
    if (!isCall)
      digest =
          state.replayed(transcript.foreignOps.events.size()).value_or(digest);
    if (transcript.keepsValues())
      record(digest, call, isCall ? transcript.calls : transcript.foreignOps);
    for (auto [index, operand, value] : llvm::enumerate(operands, call.views)) {
      if (!operand.mayBeWritten)
        continue;
      state.lastWriters[memoryOf(value, state)] = digest;
      if (value.isBuffer())
        write(value, operand.element, mix(digest, ~index), call.machine.seed);
    }
    for (auto [index, type] : llvm::enumerate(results))
      call.results.push_back(resultOf(type, mix(digest, index), call));
  }

private:
  struct Operand {
    Type type;
    Element element;
    bool isShared;
    bool mayBeWritten;
  };

  static uint64_t memoryOf(const Shaped &shared, const OpaqueState &state) {
    if (shared.isBuffer())
      return shared.storage->number;
    uint64_t value = shared.at({}).bits;
    auto origin = state.origins.find(value);
    return origin == state.origins.end() ? value : origin->second;
  }

  /// It is the same for all NaNs, for both zeros, and for all that is
  /// undefined.
  static uint64_t digestOf(Cell cell, Element element) {
    constexpr uint64_t undefined = 0x9e3779b97f4a7c15;
    double value = element.isFloat() ? element.toDouble(cell.bits) : 1;
    return !cell.isDefined()   ? undefined
           : std::isnan(value) ? ~undefined
           : value == 0        ? 0
                               : cell.bits;
  }

  /// The op may be a barrier, so it takes no part in races.
  uint64_t digestOfOperands(HostCall &call) const {
    OpaqueState &state = call.machine.opaque;
    uint64_t digest = key;
    for (auto [operand, value] : llvm::zip(operands, call.views)) {
      if (operand.isShared && readsMemory)
        digest = mix(digest, state.lastWriters[memoryOf(value, state)]);
      for (int64_t size : value.sizes)
        digest = mix(digest, size);
      Budget::spend(productOf({value.count(), 40}));
      forEachAddress(value, [&](int64_t address) {
        digest = mix(digest, digestOf(value.get(address), operand.element));
      });
    }
    return digest;
  }

  void record(uint64_t digest, const HostCall &call, OpaqueLog &log) const {
    log.add(opaque, digest);
    for (auto [operand, value] : llvm::zip(operands, call.views))
      if (isShaped(operand.type))
        log.addOperand(value);
      else
        log.addOperand(value.at({}));
  }

  void write(const Shaped &buffer, Element element, uint64_t dataKey,
             uint64_t seed) const {
    bool overwrites = overwritesBuffers(seed);
    if (buffer.storage->isGuarded() || buffer.storage->isReadOnly())
      return;
    Shaped data;
    // Most buffers are all written, and then need no data.
    forEachAddress(buffer, [&](int64_t address) {
      if (!data.storage && (overwrites || !buffer.get(address).isDefined()))
        data = seededValue(element, buffer.sizes, seed, dataKey);
    });
    if (data.storage)
      forEachAddress(data, buffer, [&](int64_t from, int64_t to) {
        if (overwrites || !buffer.get(to).isDefined())
          buffer.set(to, data.get(from).writtenAt(site));
      });
  }

  /// An operand of the same shape tells best what a dynamic size should be.
  Indices sizesOfResult(Type type, const HostCall &call) const {
    static constexpr int64_t extents[] = {8, 4, 16, 5, 64, 1};
    int64_t extent =
        extents[call.machine.seed / plainKindCount % std::size(extents)];
    Indices sizes = sizesOf(type);
    for (auto [operand, value] : llvm::zip(operands, call.views))
      if (isShaped(operand.type) && sizesOf(operand.type) == sizes &&
          isUnranked(operand.type) == isUnranked(type))
        return value.sizes;
    llvm::replace(sizes, ShapedType::kDynamic, extent);
    return sizes;
  }

  Shaped resultOf(Type type, uint64_t dataKey, HostCall &call) const {
    Machine &machine = call.machine;
    Element element(type);
    // A pass may know that a foreign op's integer is a small size or number.
    bool isSmall = type.isIndex() || (type.isInteger() &&
                                      opaque.kind == OpaqueOp::Kind::ForeignOp);
    Shaped value = seededValue(
        element, isShaped(type) ? sizesOfResult(type, call) : Indices(),
        isSmall ? machine.seed % plainKindCount : machine.seed,
        mix(dataKey, machine.seed));
    Storage &storage = *value.storage;
    storage.baseTag = site;
    if (isPointer(type))
      storage.setBits(0,
                      AddressSpace::externalAddress +
                          uint64_t{static_cast<uint32_t>(dataKey)} / 64 * 64);
    if (range && !element.isWide())
      storage.setBits(0, std::clamp(storage.bitsAt(0) % 64,
                                    range->umin().getZExtValue(),
                                    range->umax().getZExtValue()));
    if (isa<BaseMemRefType>(type)) {
      value = bufferOf(value, type, Storage::Kind::Outside, site, call.memory);
      machine.opaque.givenBuffers[dataKey].push_back(
          {&opaque, value, element, site});
    } else if (const auto *source =
                   llvm::find_if(operands, std::mem_fn(&Operand::isShared));
               isShared(type) && source != operands.end()) {
      machine.opaque.origins[value.at({}).bits] =
          memoryOf(call.views[source - operands.begin()], machine.opaque);
    }
    return value;
  }

  const OpaqueOp &opaque;
  uint64_t key;
  SmallVector<Type, 1> results;
  SmallVector<Operand, 3> operands;
  Site site;
  std::optional<ConstantIntRanges> range;
  bool readsMemory;
};

} // namespace

static Fields emitOpaque(Operation *op, ArrayRef<Field> operands,
                         TypeRange results,
                         const llvm::SmallBitVector &readOnly, Translator &in) {
  OpaqueOp opaque{.kind = OpaqueOp::Kind::ForeignOp,
                  .op = op,
                  .name = op->getName().getStringRef().str()};
  opaque.operandTypes.append(typesOf(operands));
  const Spelling &spelling = in.program.spelling;
  std::string identity;
  if (StringRef callee = externalNameOf(op); !callee.empty()) {
    opaque.kind = OpaqueOp::Kind::ExternalCall;
    identity = opaque.name = "@" + callee.str();
  } else if (isStandIn(op)) {
    identity = spelling.ofStandIn(in.program.originalOf(op));
    opaque.name = StringRef(identity).split(' ').first;
  } else {
    identity = llvm::formatv("{0} {1}", opaque.name, op->getAttrDictionary());
    if (Attribute properties = op->getPropertiesAsAttribute();
        properties && !op->isRegistered())
      identity += llvm::formatv("{0}", properties);
  }
  // What a foreign launch does depends on its kernel.
  if (opaque.kind == OpaqueOp::Kind::ForeignOp && spelling.hashOfSymbols)
    identity +=
        " " + std::to_string(spelling.hashOfSymbols(in.program.originalOf(op)));
  opaque.signature = identity;
  for (TypeRange types : {TypeRange(opaque.operandTypes), results})
    for (Type type : types)
      opaque.signature += llvm::formatv(" {0} {1}", spellShape(sizesOf(type)),
                                        Element(type).type());
  opaque.mayWriteBuffer =
      mayWrite(op) &&
      llvm::any_of(opaque.operandTypes, llvm::IsaPred<BaseMemRefType>);
  // Without results it is there for its effect. With them, it may have none.
  opaque.hasEffect =
      results.empty()
          ? !isMemoryEffectFree(op)
          : mayWrite(op) && llvm::any_of(opaque.operandTypes, isShared);
  Views views = llvm::map_to_vector<2>(operands, std::mem_fn(&Field::view));
  // The signature has only the name of a resource, and not its data.
  if (in.program.isForProof && StringRef(identity).contains("dense_resource"))
    in.lack("with a dense_resource");
  const OpaqueOp &added = in.program.add(std::move(opaque));
  views = in.program.isForProof
              ? callForProof(in,
                             isMemoryEffectFree(op) ? ModelKind::PureCall
                                                    : ModelKind::EffectfulCall,
                             added.signature, views, results)
              : callHost(in, views, {}, results,
                         OpaqueAction(added, identity, results, readOnly, in));
  Fields fields;
  for (auto [type, view] : llvm::zip(results, views))
    fields.push_back(in.fieldOf(type, view));
  return fields;
}

/// Makes a call as it was before the lowering, if its types from then are
/// known.
static bool callAsTyped(Operation *op, Translator &in) {
  FunctionOpInterface callee = in.program.calleeOf(op);
  auto typed = in.program.typing.externals.find(externalNameOf(op));
  if (!callee || typed == in.program.typing.externals.end() ||
      op->getNumOperands() != callee.getNumArguments())
    return false;
  std::optional<Convention> convention =
      Convention::match(typed->second.type, callee, in.program);
  if (!convention ||
      llvm::any_of(convention->results,
                   std::mem_fn(&Convention::Passing::isOutParameter)) ||
      llvm::any_of(convention->type.getInputs(), holdsPointer))
    return false;
  in.defineFields(op->getResults(),
                  answerThrough(in, *convention, in.fields(op->getOperands()),
                                [&](ArrayRef<Field> arguments) {
                                  return emitOpaque(
                                      op, arguments,
                                      convention->type.getResults(),
                                      typed->second.readOnly, in);
                                }));
  return true;
}

/// The op gets what is behind a pointer, up to the end of its allocation. The
/// address itself differs between versions, unless it is no buffer's.
static void appendPointer(Value operand, size_t number, const Field &pointer,
                          Fields &operands, Translator &in) {
  BufferUses uses = usesOfAllocation(operand, number, in.program);
  if (uses.withPointers ||
      (uses.element && !uses.element.isIntOrIndexOrFloat()) ||
      (uses.element && Element(uses.element).isWide()))
    return in.lack("with a pointer to pointers");
  Builder builder(operand.getContext());
  operands.push_back(raise(
      in,
      bufferBehindPointer(ShapedType::kDynamic,
                          uses.element ? uses.element : builder.getI8Type()),
      pointer, MemRefForm::BarePointer));
  Reg address = pointer.scalar.bits;
  Reg start = address - pointer.pointer.offset;
  operands.push_back(in.fieldOf(
      builder.getI64Type(),
      select(equal(start, 0) | equal(start, static_cast<int64_t>(
                                                AddressSpace::externalAddress)),
             address, 0)));
}

void translateOpaque(Operation *op, Translator &in) {
  // In a kernel it could be a barrier, or depend on the thread.
  if (StringRef callee = externalNameOf(op); in.isInKernel)
    return in.lack(callee.empty() ? "in a kernel"
                                  : "of @" + callee.str() + " in a kernel");
  if (op->getNumRegions() > 0)
    return in.lack("outside a launch");
  if (isStandIn(op) && !in.program.spelling.ofStandIn)
    return in.lack();
  if (callAsTyped(op, in))
    return;
  FunctionOpInterface callee =
      externalNameOf(op).empty() ? nullptr : in.program.calleeOf(op);
  llvm::SmallBitVector promised =
      callee ? readOnlyParametersOf(callee) : llvm::SmallBitVector();
  promised.resize(op->getNumOperands());
  llvm::SmallBitVector readOnly;
  Fields operands;
  for (OpOperand &use : op->getOpOperands()) {
    for (auto [number, field] : llvm::enumerate(in.fields(use.get())))
      if (isPointer(field.type))
        appendPointer(use.get(), number, field, operands, in);
      else
        operands.push_back(field);
    readOnly.resize(operands.size(), promised[use.getOperandNumber()]);
  }
  in.defineFields(op->getResults(),
                  emitOpaque(op, operands, fieldTypesOf(op->getResultTypes()),
                             readOnly, in));
}

} // namespace slicewise::execution

#include "execution/backends/CodeGenerator.h"

#include "execution/backends/AccessCode.h"
#include "execution/backends/PrimitiveCode.h"
#include "execution/backends/ProbeCode.h"
#include "execution/core/Cleanup.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"

namespace slicewise::execution {
namespace {

using llvm::ArrayRef;
using llvm::BasicBlock;
using llvm::MemoryEffects;
using llvm::Value;

class CodeGenerator {
public:
  CodeGenerator(const Function &function, const CoreLoop &range,
                llvm::function_ref<bool(RegId)> isOne, bool hasFloatExtensions,
                Observer *observer, llvm::Module &module)
      : function(function), range(range), isOne(isOne),
        hasFloatExtensions(hasFloatExtensions), observer(observer),
        context(module.getContext()), builder(context), prologue(context) {
    llvm::Type *pointer = builder.getPtrTy();
    kernel = llvm::Function::Create(
        llvm::FunctionType::get(builder.getInt32Ty(),
                                {pointer, pointer, pointer},
                                /*isVarArg=*/false),
        llvm::Function::ExternalLinkage, "kernel", module);
    kernel->addParamAttr(0, llvm::Attribute::NoAlias);
    kernel->addParamAttr(1, llvm::Attribute::NoAlias);
    kernel->setDoesNotThrow();
    // LLVM must not turn a loop into a call of the C library.
    kernel->addFnAttr("no-builtins");
    kernel->addFnAttr("probe-stack", "inline-asm");
  }

  KernelInterface generate() {
    beginKernel();
    if (observer)
      probeExits.emplace(
          function, range, builder,
          [this](ArrayRef<RegId> regs) { handBack(regs); }, normalExit);
    for (current = range.begin; current < range.end; ++current) {
      const Instruction &instruction = function.instructions[current];
      if (probeExits)
        probeExits->before(instruction);
      generate(instruction);
      if (probeExits)
        probeExits->after(instruction);
    }
    endKernel();
    return std::move(interface);
  }

private:
  ArrayRef<Instruction> instructions() const {
    return ArrayRef(function.instructions)
        .slice(range.begin, range.end - range.begin);
  }
  bool isInside(uint32_t index) const {
    return index >= range.begin && index < range.end;
  }
  RegType typeOf(RegId reg) const { return function.registers[reg].type; }
  BasicBlock *newBlock() { return BasicBlock::Create(context, "", kernel); }

  //===--------------------------------------------------------------------===//
  // Registers
  //===--------------------------------------------------------------------===//

  Value *loadWords(Value *words, size_t offset, RegType type,
                   llvm::IRBuilder<> &at) {
    llvm::Type *wanted = llvmTypeOf(type, context);
    Value *value = at.CreateAlignedLoad(
        wanted->getWithNewType(at.getInt64Ty()),
        at.CreateConstInBoundsGEP1_64(at.getInt64Ty(), words, offset),
        llvm::Align(8));
    if (type.kind != RegType::Kind::Storage)
      return at.CreateBitCast(
          at.CreateTrunc(value, value->getType()->getWithNewBitWidth(
                                    wanted->getScalarSizeInBits())),
          wanted);
    // This lets LLVM move the loads of the planes out of loops.
    auto *planes =
        llvm::cast<llvm::Instruction>(at.CreateIntToPtr(value, wanted));
    planes->setMetadata(
        llvm::LLVMContext::MD_dereferenceable,
        llvm::MDNode::get(context, llvm::ConstantAsMetadata::get(
                                       at.getInt64(sizeof(Planes)))));
    return planes;
  }

  void storeWords(Value *value, Value *words, size_t offset) {
    llvm::Type *type = value->getType();
    if (!type->isPointerTy())
      value = builder.CreateZExt(
          builder.CreateBitCast(value, type->getWithNewType(builder.getIntNTy(
                                           type->getScalarSizeInBits()))),
          type->getWithNewType(builder.getInt64Ty()));
    builder.CreateAlignedStore(
        value,
        builder.CreateConstInBoundsGEP1_64(builder.getInt64Ty(), words, offset),
        llvm::Align(8));
  }

  uint32_t portOf(RegId reg) {
    auto [entry, isNew] = interface.ports.try_emplace(reg, interface.portCount);
    if (isNew)
      interface.portCount += typeOf(reg).lanes;
    return entry->second;
  }

  Value *loadPort(RegId reg, RegType type) {
    return loadWords(ports(), portOf(reg), type, prologue);
  }
  Value *ports() const { return kernel->getArg(0); }

  Value *constantOf(RegId reg) {
    RegType type = typeOf(reg);
    ArrayRef<uint64_t> lanes =
        ArrayRef(function.constants)
            .slice(function.registers[reg].constant, type.lanes);
    if (type.kind == RegType::Kind::Tag && llvm::all_equal(lanes) &&
        Cell::join(0, lanes[0], 0).site() != 0) {
      Value *tag = loadPort(reg, RegType::tag());
      return type.lanes == 1 ? tag
                             : prologue.CreateVectorSplat(type.lanes, tag);
    }
    llvm::Type *scalar = llvmTypeOf(type.withLanes(1), context);
    auto values = llvm::map_to_vector(lanes, [&](uint64_t word) {
      return llvm::ConstantExpr::getBitCast(
          builder.getIntN(scalar->getScalarSizeInBits(), word), scalar);
    });
    return type.lanes == 1 ? values[0] : llvm::ConstantVector::get(values);
  }

  /// A register that the range has not defined comes from a port.
  Value *valueOf(RegId reg) {
    Value *&value = values[reg];
    if (!value)
      value = function.registers[reg].isConstant() ? constantOf(reg)
                                                   : loadPort(reg, typeOf(reg));
    return value;
  }

  void define(RegId reg, Value *value) {
    values[reg] = value;
    if (!usedOutside.contains(reg))
      return;
    // A variable carries it to the exits, which it may not all dominate.
    Value *variable = prologue.CreateAlloca(value->getType());
    prologue.CreateStore(loadPort(reg, typeOf(reg)), variable);
    builder.CreateStore(value, variable);
    outputs.emplace_back(reg, variable);
  }

  void handBack(ArrayRef<RegId> regs) {
    for (RegId reg : regs)
      if (definedInside.contains(reg))
        storeWords(valueOf(reg), ports(), portOf(reg));
  }

  //===--------------------------------------------------------------------===//
  // Entry and exits
  //===--------------------------------------------------------------------===//

  void findCrossings() {
    for (const Instruction &instruction : instructions())
      definedInside.insert_range(instruction.results);
    for (auto [index, instruction] : llvm::enumerate(function.instructions)) {
      for (RegId reg : instruction.operands)
        if (!isInside(index) && definedInside.contains(reg))
          usedOutside.insert(reg);
      if (!isInside(index) || (instruction.opcode != Opcode::Load &&
                               instruction.opcode != Opcode::Store))
        continue;
      RegId stride = instruction.operands[Access::Stride];
      if (!function.registers[stride].isConstant() &&
          !definedInside.contains(stride) && isOne(stride) &&
          values.try_emplace(stride, builder.getInt64(1)).second)
        interface.unitStrides.push_back(stride);
    }
    // Code outside may need a value only to describe a fault or to plan a loop.
    for (uint32_t index = range.end; index < function.instructions.size();
         ++index)
      if (uint32_t iteration = function.instructions[index].iteration;
          iteration != noIndex)
        usedOutside.insert_range(function.iterations[iteration].values);
    for (const CoreLoop &loop : function.loops)
      if (loop.isIndependent() && !isInside(loop.begin))
        usedOutside.insert(loop.points);
  }

  void beginKernel() {
    findCrossings();
    BasicBlock *entry = newBlock();
    for (const Instruction &instruction : instructions()) {
      if (instruction.opcode != Opcode::Label)
        continue;
      builder.SetInsertPoint(blocks[instruction.details[0]] = newBlock());
      for (RegId parameter : instruction.results)
        builder.CreatePHI(llvmTypeOf(typeOf(parameter), context), 2);
    }
    builder.SetInsertPoint(entry);
    const Instruction &header = instructions().front();
    prologue.SetInsertPoint(builder.CreateBr(blocks[header.details[0]]));
    fuel = prologue.CreateAlloca(builder.getInt64Ty());
    notes = prologue.CreateAlloca(builder.getInt64Ty());
    exitOffset = prologue.CreateAlloca(builder.getInt32Ty());
    buffer = prologue.CreateAlloca(builder.getInt64Ty(), builder.getInt64(1));
    buffer->setAlignment(llvm::Align(32));
    prologue.CreateStore(loadWords(ports(), KernelInterface::fuelPort,
                                   RegType::index(), prologue),
                         fuel);
    prologue.CreateStore(builder.getInt64(0), notes);
    for (auto [phi, parameter] :
         llvm::zip(blocks[header.details[0]]->phis(), header.results))
      phi.addIncoming(loadPort(parameter, typeOf(parameter)), entry);
    normalExit = newBlock();
    faultExits[noIndex] = newBlock();
  }

  void endKernel() {
    buffer->setOperand(0, builder.getInt64(bufferWords));
    builder.SetInsertPoint(normalExit);
    for (auto [reg, variable] : outputs)
      storeWords(builder.CreateLoad(llvmTypeOf(typeOf(reg), context), variable),
                 ports(), portOf(reg));
    builder.CreateBr(faultExits[noIndex]);
    builder.SetInsertPoint(faultExits[noIndex]);
    storeWords(loadWord(fuel), ports(), KernelInterface::fuelPort);
    storeWords(loadWord(notes), ports(), KernelInterface::notesPort);
    builder.CreateRet(builder.CreateLoad(builder.getInt32Ty(), exitOffset));
  }

  Value *loadWord(Value *variable) {
    return builder.CreateLoad(builder.getInt64Ty(), variable);
  }

  /// Has the stepper go on at an instruction.
  void leave(uint32_t index, BasicBlock *exit) {
    builder.CreateStore(builder.getInt32(index - range.begin), exitOffset);
    builder.CreateBr(exit);
  }

  /// All faults in one iteration share the code that hands back its values.
  BasicBlock *faultExitOf(uint32_t number) {
    if (number == instructions().front().iteration)
      number = noIndex;
    if (BasicBlock *known = faultExits.lookup(number))
      return known;
    const IterationNote &iteration = function.iterations[number];
    BasicBlock *next = faultExitOf(iteration.parent);
    llvm::IRBuilder<>::InsertPointGuard guard(builder);
    builder.SetInsertPoint(faultExits[number] = newBlock());
    handBack(iteration.values);
    builder.CreateBr(next);
    return faultExits[number];
  }

  /// Emits `rarely` for the case that the condition is false.
  void unless(Value *condition, llvm::function_ref<void()> rarely) {
    BasicBlock *rare = newBlock();
    BasicBlock *next = newBlock();
    builder.CreateCondBr(condition, next, rare,
                         llvm::MDBuilder(context).createLikelyBranchWeights());
    builder.SetInsertPoint(rare);
    rarely();
    if (!builder.GetInsertBlock()->getTerminator())
      builder.CreateBr(next);
    builder.SetInsertPoint(next);
  }

  void leaveAtFault() {
    uint32_t iteration = function.instructions[current].iteration;
    if (!probeExits)
      return leave(current, faultExitOf(iteration));
    if (iteration != noIndex)
      handBack(function.iterations[iteration].values);
    leave(current, probeExits->exit());
  }

  BasicBlock *exitWithoutFault() {
    return probeExits ? probeExits->exit() : normalExit;
  }

  //===--------------------------------------------------------------------===//
  // Instructions
  //===--------------------------------------------------------------------===//

  /// `effects` are those on memory other than the operands and the results.
  /// With an `aliasClass`, they are only on that. Gives the results.
  llvm::SmallVector<Value *> callBack(ArrayRef<RegId> operands,
                                      ArrayRef<RegId> results,
                                      MemoryEffects effects, bool mayFail,
                                      llvm::MDNode *aliasClass = nullptr) {
    size_t offset = 0;
    for (RegId operand : operands) {
      storeWords(valueOf(operand), buffer, offset);
      offset += typeOf(operand).lanes;
    }
    llvm::Type *word = builder.getInt64Ty();
    llvm::Type *pointer = builder.getPtrTy();
    llvm::CallInst *call = builder.CreateCall(
        llvm::FunctionType::get(
            word, {pointer, builder.getInt32Ty(), pointer, pointer, word},
            /*isVarArg=*/false),
        kernel->getArg(2),
        {kernel->getArg(1), builder.getInt32(current - range.begin), buffer,
         builder.CreateConstInBoundsGEP1_64(word, buffer, offset),
         mayFail ? loadWord(fuel) : builder.getInt64(0)});
    call->setDoesNotThrow();
    // Otherwise LLVM takes it that these may point to the planes of a storage.
    for (unsigned parameter : {0, 2, 3})
      call->addParamAttr(parameter, llvm::Attribute::getWithCaptureInfo(
                                        context, llvm::CaptureInfo::none()));
    call->setMemoryEffects(effects | MemoryEffects::inaccessibleOrArgMemOnly());
    call->setMetadata(llvm::LLVMContext::MD_tbaa, aliasClass);
    if (mayFail) {
      builder.CreateStore(call, fuel);
      unless(
          builder.CreateICmpNE(call, builder.getInt64(KernelInterface::failed)),
          [&] { leaveAtFault(); });
    }
    llvm::SmallVector<Value *> returned;
    for (RegId result : results) {
      returned.push_back(loadWords(buffer, offset, typeOf(result), builder));
      offset += typeOf(result).lanes;
    }
    bufferWords = std::max(bufferWords, offset);
    return returned;
  }

  void defineResults(const Instruction &instruction,
                     ArrayRef<Value *> results) {
    for (auto [result, value] : llvm::zip(instruction.results, results))
      define(result, value);
  }

  llvm::SmallVector<Value *> operandsOf(const Instruction &instruction) {
    return llvm::map_to_vector(instruction.operands,
                               [&](RegId reg) { return valueOf(reg); });
  }

  void generateComputation(const Instruction &instruction) {
    RegId result = instruction.results[0];
    llvm::Type *type = llvmTypeOf(typeOf(result), context);
    Opcode opcode = instruction.opcode;
    if (opcode == Opcode::Pack)
      return define(result, generatePack(operandsOf(instruction),
                                         instruction.details, type, builder));
    bool isNative = opcode >= Opcode::Bitcast ||
                    (typeOf(result).isNative() &&
                     typeOf(instruction.operands[0]).isNative());
    bool needsExtension = opcode == Opcode::FloatMulAdd ||
                          opcode == Opcode::FromHalf ||
                          opcode == Opcode::ToHalf;
    if (isNative && (hasFloatExtensions || !needsExtension))
      return define(result, generatePrimitive(opcode, operandsOf(instruction),
                                              type, builder));
    interface.isThreadSafe &= isNative;
    defineResults(instruction, callBack(instruction.operands, result,
                                        MemoryEffects::none(), !isNative));
  }

  void generateAccess(const Instruction &instruction) {
    llvm::SmallVector<Value *> operands = operandsOf(instruction);
    const Access &described = function.accesses[instruction.details[0]];
    AccessCode access(described, operands, builder);
    bool isLoad = instruction.opcode == Opcode::Load;
    BasicBlock *done = newBlock();
    BasicBlock *doneByRuntime = nullptr;
    llvm::SmallVector<Value *> loadedByRuntime;
    unless(access.isWithinLimits(), [&] {
      BasicBlock *checked = newBlock();
      access.skipIfRepeated(checked);
      if (described.countsBytes) {
        loadedByRuntime = callBack(instruction.operands, instruction.results,
                                   isLoad ? MemoryEffects::readOnly()
                                          : MemoryEffects::unknown(),
                                   /*mayFail=*/true, access.contentsClass());
        doneByRuntime = builder.GetInsertBlock();
      } else {
        // The check of a race may look at the element.
        callBack(ArrayRef(instruction.operands).take_front(Access::Bits), {},
                 MemoryEffects::readOnly(), /*mayFail=*/true);
      }
      builder.CreateBr(doneByRuntime ? done : checked);
      builder.SetInsertPoint(checked);
    });
    std::array<Value *, 3> loaded{};
    if (isLoad)
      loaded = access.load(llvmTypeOf(typeOf(instruction.results[0]), context));
    else
      access.store();
    BasicBlock *doneInline = builder.CreateBr(done)->getParent();
    builder.SetInsertPoint(done);
    for (auto [value, other] : llvm::zip(loaded, loadedByRuntime)) {
      llvm::PHINode *phi = builder.CreatePHI(value->getType(), 2);
      phi->addIncoming(value, doneInline);
      phi->addIncoming(other, doneByRuntime);
      value = phi;
    }
    defineResults(instruction, loaded);
  }

  void generateLabel(const Instruction &label) {
    const CoreBlock &block = function.blocks[label.details[0]];
    builder.SetInsertPoint(blocks[label.details[0]]);
    for (auto [phi, parameter] :
         llvm::zip(builder.GetInsertBlock()->phis(), label.results))
      define(parameter, &phi);
    Value *left =
        builder.CreateSub(loadWord(fuel), builder.getInt64(block.steps));
    builder.CreateStore(left, fuel);
    awaitsInterruptTest |= block.checksBudget;
    if (block.checksBudget)
      unless(builder.CreateIsNotNeg(left), [&] {
        callBack({}, {}, MemoryEffects::none(), /*mayFail=*/true);
      });
  }

  void generateProbe(const Instruction &probe) {
    auto leaveIf = [&](Value *condition) {
      unless(builder.CreateNot(condition),
             [&] { leave(current, exitWithoutFault()); });
    };
    // One test for each cycle is enough.
    if (std::exchange(awaitsInterruptTest, false))
      leaveIf(generateInterruptTest(*observer, builder));
    if (std::optional<Guard> guard =
            observer->guardOf(probe.details[0], function)) {
      interface.hasGuards = true;
      leaveIf(generateGuard(
          *guard, [&](RegId reg) { return valueOf(reg); }, builder));
    }
  }

  void generateJump(const Instruction &jump) {
    BasicBlock *target = blocks.lookup(jump.details[0]);
    if (!target) {
      handBack(jump.operands);
      return leave(current, exitWithoutFault());
    }
    for (auto [phi, argument] : llvm::zip(target->phis(), operandsOf(jump)))
      phi.addIncoming(argument, builder.GetInsertBlock());
    builder.CreateBr(target);
  }

  BasicBlock *branchTarget(uint32_t block) {
    if (BasicBlock *inside = blocks.lookup(block))
      return inside;
    llvm::IRBuilder<>::InsertPointGuard guard(builder);
    builder.SetInsertPoint(newBlock());
    leave(function.blocks[block].label, exitWithoutFault());
    return builder.GetInsertBlock();
  }

  void generate(const Instruction &instruction) {
    auto condition = [&](bool wantsAll) {
      Value *lanes = valueOf(instruction.operands[0]);
      return !lanes->getType()->isVectorTy() ? lanes
             : wantsAll                      ? builder.CreateAndReduce(lanes)
                                             : builder.CreateOrReduce(lanes);
    };
    switch (instruction.opcode) {
    case Opcode::Load:
    case Opcode::Store:
      return generateAccess(instruction);
    case Opcode::Check:
      return unless(condition(/*wantsAll=*/true), [&] {
        handBack(instruction.operands);
        leaveAtFault();
      });
    case Opcode::Note:
      builder.CreateStore(
          builder.CreateOr(loadWord(notes),
                           builder.CreateShl(
                               builder.CreateZExt(condition(/*wantsAll=*/false),
                                                  builder.getInt64Ty()),
                               instruction.details[0])),
          notes);
      return;
    case Opcode::Runtime:
    case Opcode::Call: {
      bool hasEffect = !isPure(instruction, function);
      interface.isThreadSafe &= !hasEffect;
      return defineResults(
          instruction,
          callBack(instruction.operands, instruction.results,
                   hasEffect ? MemoryEffects::unknown() : MemoryEffects::none(),
                   hasEffect));
    }
    case Opcode::Probe:
      return generateProbe(instruction);
    case Opcode::Label:
      return generateLabel(instruction);
    case Opcode::Jump:
      return generateJump(instruction);
    case Opcode::Branch: {
      BasicBlock *ifTrue = branchTarget(instruction.details[0]);
      BasicBlock *ifFalse = branchTarget(instruction.details[1]);
      builder.CreateCondBr(condition(/*wantsAll=*/true), ifTrue, ifFalse);
      return;
    }
    case Opcode::Return:
      handBack(instruction.operands);
      return leave(current, exitWithoutFault());
    default:
      return generateComputation(instruction);
    }
  }

  const Function &function;
  const CoreLoop &range;
  llvm::function_ref<bool(RegId)> isOne;
  bool hasFloatExtensions;
  Observer *observer;
  llvm::LLVMContext &context;
  llvm::IRBuilder<> builder;
  /// It appends to the entry block.
  llvm::IRBuilder<> prologue;
  llvm::Function *kernel;
  KernelInterface interface;
  uint32_t current = 0;

  llvm::DenseSet<RegId> definedInside;
  llvm::DenseSet<RegId> usedOutside;
  llvm::DenseMap<RegId, Value *> values;
  std::vector<std::pair<RegId, Value *>> outputs;
  llvm::DenseMap<uint32_t, BasicBlock *> blocks;
  BasicBlock *normalExit = nullptr;
  llvm::DenseMap<uint64_t, BasicBlock *> faultExits;
  std::optional<ProbeExits> probeExits;
  bool awaitsInterruptTest = false;
  Value *fuel = nullptr;
  Value *notes = nullptr;
  Value *exitOffset = nullptr;
  /// It holds the operands and the results of a callback.
  llvm::AllocaInst *buffer = nullptr;
  size_t bufferWords = 1;
};

} // namespace

KernelInterface generateKernel(const Function &function, const CoreLoop &range,
                               llvm::function_ref<bool(RegId)> isOne,
                               bool hasFloatExtensions, Observer *observer,
                               llvm::Module &module) {
  return CodeGenerator(function, range, isOne, hasFloatExtensions, observer,
                       module)
      .generate();
}

} // namespace slicewise::execution

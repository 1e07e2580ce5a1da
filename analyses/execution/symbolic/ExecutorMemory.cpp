// The loads and stores of the core language, and the runtime's work on storage.

#include "execution/symbolic/Executor.h"

#include "execution/smt/Limits.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace slicewise::execution {

using ModelKind = RuntimeModel::Kind;

SymbolicStorage &Executor::allocate(Storage::Kind kind, RegSpan sizes,
                                    RegSpan layout) {
  if (state.map)
    refuse("that needs memory for each element");
  terms.spend(8);
  return state.storages.emplace_back(state.storages.size(), kind, sizes, layout,
                                     guard, context.hasFlatBuffers);
}

void Executor::checkOverlap(const SymbolicStorage &storage) {
  Box stated{.first = {emit.index(0)}};
  for (auto [size, stride] : llvm::zip(storage.sizes, storage.strides)) {
    if (!stride.constant() || size.is(1))
      continue;
    stated.sizes.push_back(size.constant() ? size : emit.index(2));
    stated.steps.push_back({maxSigned(stride, -stride)});
  }
  if (!storage.isRowMajor && !contents.isOneToOne(stated).is(true))
    throw NotProved{"the strides of a buffer may make its elements overlap"};
}

SmallVector<SymbolicStorage *> Executor::sharedBuffers() {
  SmallVector<SymbolicStorage *> shared;
  for (SymbolicStorage &storage : state.storages)
    if (storage.isShared)
      shared.push_back(&storage);
  return shared;
}

void Executor::checkAccess(const SymbolicStorage &storage, RegSpan index,
                           Reg enabled, bool isWrite) {
  for (ParallelLoop &loop : state.parallelLoops)
    if (storage.number < loop.contents.size())
      loop.accesses.push_back({storage.number, guard & enabled, Regs(index),
                               isWrite, loop.iteration});
  if (!storage.isBuffer())
    return;
  llvm::SaveAndRestore narrower(guard, guard & enabled);
  check(!storage.isFreed);
  if (isWrite)
    check(emit.truth(storage.kind != Storage::Kind::Constant));
  Reg isInShape = isInside(emit, index, storage.shape);
  // Nothing is known of the gaps in a strided argument.
  if (!storage.isRowMajor)
    return require(isInShape, nameOfOp() + " stays inside its strided buffer");
  // An index that leaves its row may still be inside the allocation. That is
  // enough if the version before makes the same access.
  Regs operands(index);
  operands.append(storage.shape);
  check(isInShape | emit.apply(terms.named("is inside the allocation"),
                               operands, RegType::boolean()));
}

TermCell Executor::load(const SymbolicStorage &storage, const Word &address,
                        Reg enabled) {
  Regs index = storage.indexOf(address);
  checkAccess(storage, index, enabled, /*isWrite=*/false);
  return contents.read(storage.contents, index);
}

void Executor::write(SymbolicStorage &storage, Reg enabled, const Box &box,
                     const TermCell &cell) {
  if (storage.isSealed)
    refuse("that writes memory which a tensor may share");
  if (cell.bits.type() != contents.typeOf(storage.contents))
    refuse("that writes elements of another type");
  hasWritten |= storage.isBuffer();
  storage.contents = contents.fill(
      storage.contents, enabled == storage.guard ? emit.truth(true) : enabled,
      box, cell);
}

void Executor::access(Call &call, const Instruction &instruction) {
  const Access &access = call.function.accesses[instruction.details[0]];
  bool isWrite = instruction.opcode == Opcode::Store;
  if (access.countsBytes)
    refuse("on a view of bytes");
  if (isWrite && state.map)
    refuse("that writes memory for each element");
  if (access.isAtomic)
    for (ParallelLoop &loop : state.parallelLoops)
      loop.hasAtomics = true;
  auto operand = [&](Access::Operand number) -> const Words & {
    return wordsOf(call, instruction.operands[number]);
  };
  SymbolicStorage &storage = storageOf(operand(Access::Base)[0]);
  const Words &indices = operand(Access::Index);
  std::array<Words, 3> loaded;
  for (auto [lane, mask] : llvm::enumerate(operand(Access::Mask))) {
    Word address =
        indices.size() > 1
            ? indices[lane]
            : indices[0] + operand(Access::Stride)[0] * emit.index(lane);
    if (isWrite) {
      Regs index = storage.indexOf(address);
      checkAccess(storage, index, mask.term, /*isWrite=*/true);
      write(storage, guard & mask.term, {.first = index},
            {operand(Access::Bits)[lane].term, operand(Access::Tag)[lane].term,
             operand(Access::Extra)[lane].term});
      continue;
    }
    TermCell cell = load(storage, address, mask.term);
    // tensor.bitcast and its kin read the cells as another type.
    RegType type =
        laneTypeOf(call.function.registers[instruction.results[0]].type);
    if (type.width != cell.bits.type().width)
      refuse("that reads elements of another width");
    cell.bits = convert(Opcode::Bitcast, cell.bits, type);
    for (auto [words, part] : llvm::zip(loaded, cell.parts()))
      words.push_back(
          {mask.term.is(true)
               ? part
               : select(mask.term, part, terms.variable(part.type()))});
  }
  for (auto [reg, words] : llvm::zip(instruction.results, loaded))
    call.registers[reg] = std::move(words);
}

void Executor::fill(ArrayRef<Word> operands) {
  SymbolicStorage &storage = storageOf(operands[0]);
  Box box{state.map->sizes, storage.indexOf(operands[1])};
  for (const Word &stride : operands.drop_front(2).drop_back(3))
    box.steps.push_back(storage.stepOf(stride));
  checkAccess(storage, box.indexAt(state.map->point), emit.truth(true),
              /*isWrite=*/true);
  if (storage.isBuffer())
    require(contents.isOneToOne(box),
            nameOfOp() + " writes each element only once");
  Regs cell = termsOf(operands.take_back(3));
  write(storage, state.map->outerGuard, box, {cell[0], cell[1], cell[2]});
}

void Executor::free(SymbolicStorage &storage) {
  if (storage.isSealed ||
      llvm::any_of(state.parallelLoops, [&](const auto &loop) {
        return storage.number < loop.contents.size();
      }))
    refuse("of a buffer that a tensor or another iteration may use");
  hasWritten = true;
  storage.isFreed =
      guard == storage.guard ? emit.truth(true) : storage.isFreed | guard;
}

Words Executor::runMemoryModel(const RuntimeModel &model,
                               ArrayRef<Word> operands) {
  auto kind = static_cast<Storage::Kind>(model.number);
  Regs numbers = termsOf(operands);
  switch (model.kind) {
  case ModelKind::Allocate: {
    SymbolicStorage &storage = allocate(kind, numbers);
    storage.contents = contents.generate(
        storage.shape,
        TermCell::of(emit.constant(model.cellType, 0),
                     storage.isBuffer() ? TermCell::unwrittenTag : 0));
    // A run that needs more memory than any machine has is no reference.
    for (Reg size : numbers)
      if (!before)
        check(size <= limits::maxProvedElements);
    return {wordOf(storage)};
  }
  case ModelKind::AllocateUnknown: {
    RegSpan rest = RegSpan(numbers).drop_front();
    SymbolicStorage &storage = allocate(kind, rest.take_front(model.rank),
                                        rest.drop_front(model.rank));
    storage.contents = contents.unknown(model.cellType, storage.shape,
                                        numbers[0], model.mayBeUndefined);
    storage.isShared = kind == Storage::Kind::Outside;
    hasGivenBuffers |= storage.isShared;
    checkOverlap(storage);
    return {wordOf(storage)};
  }
  case ModelKind::AllocateData: {
    SymbolicStorage &storage = allocate(kind, emit.indices(model.data.sizes));
    storage.contents = contents.data(
        model.cellType, storage.shape,
        storage.isFlat ? model.data.reshaped(model.data.count()) : model.data);
    return {wordOf(storage)};
  }
  case ModelKind::FindGlobal:
    return {wordOf(state.storages[globals.at(model.name)])};
  case ModelKind::Layout:
    return storageOf(operands[0]).words();
  case ModelKind::Restate:
    return {{numbers[1], operands[0].multiples}};
  case ModelKind::Seal:
    storageOf(operands[0]).isSealed = true;
    return {};
  case ModelKind::BeginMap: {
    if (state.map)
      refuse("inside the body of another op on elements");
    Map &map = state.map.emplace(Map{guard, numbers});
    Words point;
    for (size_t dim = 0; dim < numbers.size(); ++dim)
      point.push_back({map.point.emplace_back(terms.point(dim))});
    guard = guard & isInside(emit, map.point, numbers);
    return point;
  }
  case ModelKind::Fill:
    fill(operands);
    return {};
  case ModelKind::EndMap:
    guard = std::exchange(state.map, std::nullopt)->outerGuard;
    return {};
  case ModelKind::Free: {
    SymbolicStorage &storage = storageOf(operands[0]);
    check(!storage.isFreed &
          emit.truth(llvm::is_contained(
              {Storage::Kind::Heap, Storage::Kind::Outside}, storage.kind)));
    free(storage);
    return {};
  }
  case ModelKind::CheckAlive:
    check(!storageOf(operands[0]).isFreed);
    return {};
  case ModelKind::StackHeight:
    return {{emit.index(std::ssize(state.storages))}};
  case ModelKind::EndScope:
    for (SymbolicStorage &storage :
         llvm::drop_begin(state.storages, *numbers[0].constant()))
      if (storage.kind == Storage::Kind::Stack)
        storage.isFreed = storage.isFreed | guard;
    return {};
  default:
    llvm_unreachable("it is no model of memory");
  }
}

} // namespace slicewise::execution

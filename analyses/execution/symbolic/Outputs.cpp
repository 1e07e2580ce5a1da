#include "execution/symbolic/Outputs.h"

#include "execution/translate/Descriptor.h"
#include "execution/translate/Values.h"

using namespace mlir;

namespace slicewise::execution {

Outputs::Result Outputs::readResult(Type type, ArrayRef<Word> words,
                                    Type otherType, const Result *before) {
  Emitter &emit = context.terms.emit;
  Result result{Element(type)};
  if (!isShaped(type)) {
    result.cell = {words[0].term, words[1].term, words[2].term};
    return result;
  }
  if (isUnranked(type) || !words[2].term.is(-1))
    throw NotProved{
        llvm::formatv("a proof cannot compare this result of {0}", type)};
  size_t rank = sizesOf(type).size();
  const SymbolicStorage &storage = executor.storageOf(words[0]);
  // A tensor is all of its storage, which several returns may have chosen.
  Words layout = storage.words();
  if (storage.isBuffer()) {
    result.storage = &storage;
    layout = {words[1]};
    llvm::append_range(layout, words.drop_front(3));
  }
  ArrayRef<Word> strides = ArrayRef(layout).take_back(rank);
  result.sizes = termsOf(words.slice(3, rank));
  result.layout = termsOf(strides);
  result.layout.insert(result.layout.begin(), layout[0].term);
  result.point =
      before ? before->point : context.contents.anyIndexIn(result.sizes);
  if (!storage.isBuffer())
    result.contents = storage.contents;
  // The elements of a shared buffer are compared anyway.
  if (storage.isShared && isa<MemRefType>(otherType))
    return result;
  Word address = layout[0];
  for (auto [index, stride] : llvm::zip_equal(result.point, strides))
    address = address + stride * index;
  result.cell = executor.load(storage, address,
                              isInside(emit, result.point, result.sizes));
  return result;
}

Outputs::Outputs(Executor &executor, ProofContext &context,
                 const Program &program, ArrayRef<Words> words,
                 const Program &other, const Outputs *before)
    : executor(executor), context(context), shared(executor.sharedBuffers()) {
  for (auto [number, type] :
       llvm::enumerate(program.entryOp().getResultTypes())) {
    Words own;
    for (size_t count = Descriptor::of(type).wordCount(); count > 0; --count)
      own.push_back(words.consume_front()[0]);
    results.push_back(readResult(type, own,
                                 other.entryOp().getResultTypes()[number],
                                 before ? &before->results[number] : nullptr));
  }
}

size_t Outputs::identityOf(const SymbolicStorage *storage) const {
  if (const auto *found = llvm::find(shared, storage); found != shared.end())
    return found - shared.begin();
  return shared.size() +
         (std::ranges::find(results, storage, &Result::storage) -
          results.begin());
}

/// Gives the bits of a float without its sign, and those of infinity. It gives
/// nothing unless the format is laid out as IEEE's are.
static std::optional<std::pair<Reg, Reg>> magnitudeOf(Reg bits,
                                                      Element element) {
  if (!element.isFloat() || !APFloat::semanticsHasInf(element.semantics()) ||
      element.type().isF80())
    return std::nullopt;
  Emitter &emit = bits.emitter();
  RegType type = RegType::integer(element.width());
  return std::pair(
      convert(Opcode::Bitcast, bits, type) &
          emit.constant(type, bitsOf(APInt::getSignedMaxValue(type.width))),
      emit.constant(type,
                    Element::fromFloat(APFloat::getInf(element.semantics()))));
}

void Outputs::requireAllowed(Reg guard, const TermCell &old,
                             const TermCell &now, Element element,
                             bool isFragment, const std::string &name) {
  if (old.parts() == now.parts())
    return;
  Reg isSame = haveSameBits(old.bits, now.bits);
  if (auto earlier = magnitudeOf(old.bits, element)) {
    auto [left, infinity] = *earlier;
    Reg right = magnitudeOf(now.bits, element)->first;
    isSame = isSame | ((left > infinity) & (right > infinity));
    // The low half of the digits may differ, and so may the sign of a zero.
    Reg near = left.like(1)
               << APFloat::semanticsPrecision(element.semantics()) / 2;
    RegType type = left.type();
    Reg distance = convert(Opcode::Bitcast, old.bits, type) -
                   convert(Opcode::Bitcast, now.bits, type);
    looseGoals.push_back(
        {guard & old.isDefined(),
         now.isDefined() & (isSame | equal(left | right, 0) |
                            lessUnsigned(distance + near, near + near))});
  }
  Reg isAllowed = now.isDefined() & isSame;
  executor.require(
      implies(guard, isFragment ? old.isSameAs(now) |
                                      equal(old.tag, TermCell::poisonTag) |
                                      (old.isAllUndefined() &
                                       unequal(now.tag, TermCell::poisonTag)) |
                                      (old.isDefined() & isAllowed)
                                : implies(old.isDefined(), isAllowed)),
      name + " is the same");
}

void Outputs::requireAllowed(Reg guard, ContentsId old, ContentsId now,
                             Element element, bool isFragment,
                             const std::string &name) {
  Contents &contents = context.contents;
  for (const Regs &index : contents.indicesToCompare(old, now))
    requireAllowed(
        guard & isInside(context.terms.emit, index, contents.shapeOf(old)),
        contents.read(old, index), contents.read(now, index), element,
        isFragment, name);
}

void Outputs::requireRefinementOf(
    const Outputs &before, ArrayRef<std::pair<Element, std::string>> buffers,
    bool isFragment) {
  Contents &contents = context.contents;
  Emitter &emit = context.terms.emit;
  if (shared.size() != before.shared.size())
    throw NotProved{
        "the versions do not share the same buffers with other code"};
  for (auto [number, old, now] : llvm::enumerate(before.shared, shared)) {
    bool isNamed = number < buffers.size();
    std::string name =
        isNamed ? buffers[number].second : "a buffer that other code knows";
    executor.require(implies(now->isFreed, old->isFreed),
                     name + " is not freed");
    // Other code may run beside a fragment, and see a write that changes
    // nothing.
    if (isFragment && executor.hasWritten && old->contents != now->contents)
      throw NotProved{name + " is written in another way"};
    // Other code, or the next call, may look at the bits of any element.
    if (!isNamed || old->kind == Storage::Kind::Global ||
        old->contents == now->contents) {
      executor.require(old->isFreed |
                           contents.areSame(old->contents, now->contents),
                       name + " is the same");
      continue;
    }
    requireAllowed(!old->isFreed, old->contents, now->contents,
                   buffers[number].first, isFragment, name);
  }
  for (auto [number, old, now] : llvm::enumerate(before.results, results)) {
    std::string name = "result " + std::to_string(number);
    Reg hasElement = isInside(emit, old.point, old.sizes);
    if (old.contents && now.contents)
      requireAllowed(emit.truth(true), *old.contents, *now.contents,
                     old.element, isFragment, name);
    else if (old.cell && now.cell)
      requireAllowed(hasElement, *old.cell, *now.cell, old.element, isFragment,
                     name);
    executor.require(areEqual(emit, old.sizes, now.sizes),
                     name + " has the same shape");
    if (!old.storage || !now.storage)
      continue;
    size_t identity = identityOf(now.storage);
    if (identity != before.identityOf(old.storage) ||
        old.storage->kind != now.storage->kind)
      throw NotProved{name + " is not the same buffer in both versions"};
    if (identity >= shared.size() && !isFragment &&
        std::ranges::count(results, now.storage, &Result::storage) == 1)
      continue;
    // A write through one view shows in another, or in a buffer of the
    // caller's.
    Reg isSame = areEqual(emit, old.storage->shape, now.storage->shape) &
                 equal(old.layout[0], now.layout[0]);
    for (auto [dim, size] : llvm::enumerate(old.sizes))
      isSame = isSame & (equal(old.layout[1 + dim], now.layout[1 + dim]) |
                         (isFragment ? emit.truth(false) : size <= 1));
    executor.require(isFragment ? isSame : implies(hasElement, isSame),
                     name + " has the same offset and strides");
  }
}

void Outputs::searchForLargeDifference() {
  for (const Claim &goal : looseGoals)
    context.solver.prove(goal.guard, goal.holds);
}

} // namespace slicewise::execution

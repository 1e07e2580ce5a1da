#include "execution/symbolic/Arguments.h"

#include "execution/runtime/Data.h"
#include "execution/smt/Limits.h"
#include "execution/translate/Global.h"
#include "execution/translate/Values.h"

using namespace mlir;

namespace slicewise::execution {

void Arguments::preferSmall(Reg size) {
  Regs &preferences = context.solver.preferences;
  preferences.resize(2, context.terms.emit.truth(true));
  size = resizeSigned(size, std::max(size.type().width, 64U));
  for (auto [preference, bound] :
       llvm::zip(preferences, std::array{limits::preferredCounterexampleSize,
                                         limits::maxCounterexampleSize}))
    preference = preference & (size <= bound) & (size >= -bound);
}

Arguments::Argument Arguments::unknownOf(Type type, bool mayBeUndefined) {
  Terms &terms = context.terms;
  Emitter &emit = terms.emit;
  RegType cellType = regTypeOf(Element(type));
  if (isUnranked(type) || cellType.width == 0)
    throw NotProved{
        llvm::formatv("a proof cannot take an argument of {0}", type)};
  Argument argument{type};
  if (!isShaped(type)) {
    argument.scalar = TermCell::of(terms.variable(cellType));
    if (mayBeUndefined)
      argument.scalar.tag = terms.variable(TermCell::tagType());
    return argument;
  }
  Solver &solver = context.solver;
  for (int64_t stated : sizesOf(type)) {
    Reg size = argument.sizes.emplace_back(
        ShapedType::isStatic(stated) ? emit.index(stated)
                                     : terms.variable(RegType::index()));
    if (size.constant())
      continue;
    emit.assumeBetween(size, 0, limits::maxProvedElements);
    preferSmall(size);
  }
  solver.assumeIfNonlinear(productOf(emit, argument.sizes) <=
                           limits::maxProvedElements);
  argument.contents = context.contents.unknown(
      cellType, argument.sizes.empty() ? emit.indices(1) : argument.sizes,
      terms.variable(RegType::index()), mayBeUndefined);
  return argument;
}

static bool haveSameData(Attribute a, Attribute b) {
  if (a == b || !a || !b)
    return a == b;
  if (!hasData(a) || !hasData(b))
    return !hasData(a) && !hasData(b) &&
           keyOfMissingData(a) == keyOfMissingData(b);
  Shaped left = valueOf(a, 0);
  Shaped right = valueOf(b, 0);
  return left.strides == right.strides &&
         left.storage->bytes() == right.storage->bytes();
}

/// Earlier calls may have left any values in a global, so its first value only
/// has to be the same in both versions.
void Arguments::addGlobals(const Program &before, const Program &after) {
  for (const Program *program : {&before, &after})
    for (const auto &[name, op] : program->variableGlobals) {
      Global own = *Global::of(op);
      std::optional<Global> other =
          Global::named(name, program == &before ? after : before);
      if (!other || other->type != own.type || other->isConstant ||
          other->content != own.content ||
          !haveSameData(own.initial, other->initial))
        throw NotProved{"@" + name +
                        " is not the same global in both versions"};
      if (!globals.contains(name))
        globals[name] = unknownOf(own.type, /*mayBeUndefined=*/true);
    }
  for (const auto &[name, global] : globals)
    buffers.emplace_back(Element(global.type), "@" + name);
}

Arguments::Arguments(ProofContext &context, const Program &before,
                     const Program &after, const ProofOptions &options)
    : context(context), aliases(options.aliases) {
  for (auto [parameter, later] :
       llvm::zip_equal(before.entryOp().getArguments(),
                       after.entryOp().getArgumentTypes())) {
    Type type = parameter.getType();
    // The version after must take all that the version before does.
    if (type != later && (isUnranked(later) || isa<BaseMemRefType>(type) ||
                          sizesOf(type) != sizesOf(later)))
      throw NotProved{llvm::formatv("an argument is {0} before, and {1} after",
                                    type, later)};
    arguments.push_back(unknownOf(type, options.isFragment));
    if (type.isIntOrIndex() &&
        options.sizeParameters.contains(parameter.getArgNumber()))
      preferSmall(arguments.back().scalar.bits);
    if (!isa<BaseMemRefType>(type) ||
        aliases.contains(parameter.getArgNumber()))
      continue;
    buffers.emplace_back(Element(type),
                         before.nameOf(parameter, "a buffer argument"));
    hasDynamicLayout |= !Layout(type).isIdentity;
  }
  addGlobals(before, after);
}

SymbolicStorage &Arguments::allocate(Executor &executor,
                                     const Argument &argument, Type type,
                                     Storage::Kind kind) const {
  Terms &terms = context.terms;
  Regs words;
  if (Layout layout(type); !layout.isIdentity) {
    layout.strides.insert(layout.strides.begin(), layout.offset);
    for (auto [number, stated] : llvm::enumerate(layout.strides))
      words.push_back(
          ShapedType::isStatic(stated)
              ? terms.emit.index(stated)
              : terms.emit.apply(
                    terms.named(llvm::formatv("layout {0} {1}",
                                              argument.contents, number)
                                    .str(),
                                {}),
                    {}, RegType::index()));
  }
  SymbolicStorage &storage = executor.allocate(kind, argument.sizes, words);
  executor.checkOverlap(storage);
  Contents &contents = context.contents;
  Regs index = contents.anyIndexOf(argument.contents);
  if (storage.isFlat) {
    Reg rest = contents.anyIndexIn(storage.shape)[0];
    for (auto [at, size] :
         llvm::zip(llvm::reverse(index), llvm::reverse(storage.sizes))) {
      at = binary(Opcode::RemU, rest, size);
      rest = binary(Opcode::DivU, rest, size);
    }
  }
  storage.contents =
      storage.shape == contents.shapeOf(argument.contents)
          ? argument.contents
          : contents.generate(storage.shape,
                              contents.read(argument.contents, index));
  // If only the version after has a buffer here, it may overwrite that.
  storage.isShared = isa<MemRefType>(argument.type);
  return storage;
}

std::vector<Words> Arguments::passTo(Executor &executor,
                                     const Program &program) const {
  std::vector<Words> words;
  std::vector<Word> storages(arguments.size());
  for (auto [number, argument, type] :
       llvm::enumerate(arguments, program.entryOp().getArgumentTypes())) {
    if (!isShaped(type)) {
      for (Reg part : argument.scalar.parts())
        words.push_back({{part}});
      continue;
    }
    storages[number] = aliases.contains(number)
                           ? storages[aliases.at(number)]
                           : executor.wordOf(allocate(
                                 executor, argument, type,
                                 isa<MemRefType>(type) ? Storage::Kind::Outside
                                                       : Storage::Kind::Value));
    Words layout = executor.storageOf(storages[number]).words();
    // These are the words of a Descriptor, whose third says that it is no view
    // of bytes.
    layout.insert(layout.begin() + 1, {context.terms.emit.index(-1)});
    layout.insert(layout.begin(), storages[number]);
    for (const Word &word : layout)
      words.push_back({word});
  }
  for (const auto &[name, global] : globals)
    executor.globals[name] =
        allocate(executor, global, global.type, Storage::Kind::Global).number;
  return words;
}

/// The elements that the solver has not looked at are 0.
Attribute Arguments::elementsIn(const Argument &argument,
                                const Counterexample &example) const {
  auto numberOf = [&](Reg term) {
    return example.valueOf(term).getSExtValue();
  };
  Indices sizes = llvm::map_to_vector<4>(argument.sizes, numberOf);
  Element element(argument.type);
  if (llvm::any_of(sizes,
                   [](int64_t size) {
                     return size < 0 || size > limits::maxCounterexampleSize;
                   }) ||
      productOf(sizes) > limits::maxCounterexampleSize)
    return {};
  std::map<Indices, uint64_t> cells;
  for (Reg read : example.reads) {
    const TermSymbol &symbol = *context.terms.symbolOf(read);
    if (symbol.number != argument.contents || symbol.part != 0)
      continue;
    Indices index =
        llvm::map_to_vector<4>(context.terms.operandsOf(read), numberOf);
    index.truncate(sizes.size());
    if (llvm::all_of(llvm::zip(index, sizes), [](auto dim) {
          return std::get<0>(dim) >= 0 && std::get<0>(dim) < std::get<1>(dim);
        }))
      cells[index] = bitsOf(example.valueOf(read));
  }
  if (productOf(sizes) <= limits::maxDenseCounterexampleElements ||
      element.isComplexPart() || isVectorLike(argument.type)) {
    Shaped value = Shaped::dense(sizes, element.bytes());
    for (const auto &[index, bits] : cells)
      value.set(value.addressOf(index), {bits});
    return attributeOf(value, argument.type);
  }
  auto type = RankedTensorType::get(sizes, element.type());
  if (cells.empty())
    return DenseElementsAttr::get(type, element.toAttribute(0));
  SmallVector<int64_t> indices;
  SmallVector<Attribute> values;
  for (const auto &[index, bits] : cells) {
    indices.append(index);
    values.push_back(element.toAttribute(bits));
  }
  return SparseElementsAttr::get(
      type,
      DenseIntElementsAttr::get(
          RankedTensorType::get({std::ssize(cells), std::ssize(sizes)},
                                IntegerType::get(type.getContext(), 64)),
          indices),
      DenseElementsAttr::get(
          RankedTensorType::get(std::ssize(cells), element.type()), values));
}

std::optional<SmallVector<Attribute>>
Arguments::valuesIn(const Counterexample &example) const {
  SmallVector<Attribute> values;
  for (const Argument &argument : arguments) {
    Element element(argument.type);
    if (element.isForeign())
      values.emplace_back();
    else if (!isShaped(argument.type))
      values.push_back(
          element.toAttribute(bitsOf(example.valueOf(argument.scalar.bits))));
    else if (!values.emplace_back(elementsIn(argument, example)))
      return std::nullopt;
  }
  return values;
}

} // namespace slicewise::execution

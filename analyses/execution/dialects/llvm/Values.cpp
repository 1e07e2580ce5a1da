// Constants, structs and arrays, and the hints that change no value.

#include "execution/dialects/llvm/Llvm.h"
#include "execution/runtime/Data.h"

using namespace mlir;

namespace slicewise::execution {

static void defineAllFields(Value result, Cell cell, Translator &in) {
  Views fields;
  for (Type type : fieldTypesOf(result.getType()))
    fields.push_back(View::splat(Element(type),
                                 Scalar::of(in.emit, Element(type), cell),
                                 in.sizes(type)));
  in.defineFields(result, fields);
}

static void translate(LLVM::ZeroOp op, Translator &in) {
  defineAllFields(op, {}, in);
}
static void translate(LLVM::PoisonOp op, Translator &in) {
  defineAllFields(op, Cell::poison(in.poison("it comes from this poison")), in);
}
static void translate(LLVM::UndefOp op, Translator &in) {
  defineAllFields(op, Cell::unwritten(in.unwritten("it comes from this undef")),
                  in);
}

/// The attribute of an integer may have another width, and that of a narrow
/// float may stand for an integer.
static std::optional<uint64_t> bitsOfNumber(Attribute number, Element element) {
  if (auto integer = dyn_cast<IntegerAttr>(number);
      integer && element.isInteger())
    return bitsOf(integer.getType().isInteger(1)
                      ? integer.getValue().zextOrTrunc(element.width())
                      : integer.getValue().sextOrTrunc(element.width()));
  auto real = dyn_cast<FloatAttr>(number);
  if (!real || Element(real.getType()).width() != element.width())
    return std::nullopt;
  return Element::fromFloat(real.getValue());
}

static void appendNumbers(Attribute value, SmallVector<Attribute> &numbers) {
  if (auto list = dyn_cast<ArrayAttr>(value))
    for (Attribute part : list)
      appendNumbers(part, numbers);
  else if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value))
    for (Attribute part : dense.getValues<Attribute>())
      appendNumbers(part, numbers);
  else if (auto text = dyn_cast<StringAttr>(value))
    for (char letter : text.getValue())
      numbers.push_back(Builder(value.getContext()).getI8IntegerAttr(letter));
  else
    numbers.push_back(value);
}

static void translateVectorConstant(LLVM::ConstantOp op, Translator &in) {
  Element element(op.getType());
  auto value = dyn_cast<ElementsAttr>(op.getValue());
  Builder builder(op);
  if (auto text = dyn_cast<StringAttr>(op.getValue()))
    value = DenseElementsAttr::get(
        RankedTensorType::get(std::ssize(text.getValue()), builder.getI8Type()),
        ArrayRef(text.data(), text.size()));
  auto dense = dyn_cast_if_present<DenseElementsAttr>(value);
  if (dense && dense.isSplat())
    if (auto bits = bitsOfNumber(dense.getSplatValue<Attribute>(), element))
      return defineAllFields(op, {*bits}, in);
  if (dense && dense.getElementType().isIndex() && element.isInteger())
    value = dense = cast<DenseIntElementsAttr>(dense).mapValues(
        element.type(),
        [&](const APInt &index) { return index.sextOrTrunc(element.width()); });
  if (dense && dense.size() == productOf(sizesOf(op.getType())))
    value = dense.reshape(
        RankedTensorType::get(sizesOf(op.getType()), dense.getElementType()));
  if (!value || sizesOf(value.getType()) != sizesOf(op.getType()) ||
      Element(value.getType()).width() != element.width())
    return in.lack("with this value");
  defineElements(op, value, in);
}

static void translate(LLVM::ConstantOp op, Translator &in) {
  if (isShaped(op.getType()))
    return translateVectorConstant(op, in);
  SmallVector<Type> types = fieldTypesOf(op.getType());
  SmallVector<Attribute> numbers;
  appendNumbers(op.getValue(), numbers);
  Fields fields;
  for (auto [type, number] : llvm::zip(types, numbers))
    if (std::optional<uint64_t> bits = bitsOfNumber(number, Element(type));
        bits && !isShaped(type))
      fields.push_back(
          in.fieldOf(type, Scalar::of(in.emit, Element(type), {*bits})));
  if (fields.size() != types.size() || numbers.size() != types.size())
    return in.lack("with this value");
  in.defineFields(op.getResult(), fields);
}

static void translate(LLVM::ExtractValueOp op, Translator &in) {
  FieldRange range(op.getContainer().getType(), op.getPosition());
  Fields all = in.fields(op.getContainer());
  if (range.first + range.count > all.size())
    return in.lack("on so many fields");
  if (range.rest.empty())
    return in.defineFields(op.getResult(),
                           ArrayRef(all).slice(range.first, range.count));
  View part = all[range.first].view().part(in.emit.indices(range.rest));
  if (!hasFields(op.getType()))
    return in.define(op, part);
  // A short row of a long array is a list of fields.
  Views scalars;
  forEachIndex(*constantsOf(part.sizes), [&](IndexSpan at) {
    scalars.push_back(part.part(in.emit.indices(at)));
  });
  in.defineFields(op.getResult(), scalars);
}

static void translate(LLVM::InsertValueOp op, Translator &in) {
  FieldRange range(op.getType(), op.getPosition());
  Fields all = in.fields(op.getContainer());
  Fields inserted = in.fields(op.getValue());
  if (range.rest.empty()) {
    llvm::copy(inserted, all.begin() + range.first);
    return in.defineFields(op.getResult(), all);
  }
  Field &field = all[range.first];
  View whole = isShaped(op.getType())
                   ? destinationOf(in, op.getContainer())
                   : copyOf(in, field.view(), isSmallVector(field.type));
  View target = whole.part(in.emit.indices(range.rest));
  if (hasFields(op.getValue().getType()))
    for (auto [number, scalar] : llvm::enumerate(inserted))
      storeAt(in, target, target.offset + static_cast<int64_t>(number),
              scalar.scalar);
  else
    copy(in, inserted[0].view(), target);
  field = in.fieldOf(field.type, whole);
  in.defineFields(op.getResult(), all);
}

static void translate(LLVM::FreezeOp op, Translator &in) {
  Views frozen;
  for (const Field &field : in.fields(op.getVal())) {
    View value = field.view();
    View result = frozen.emplace_back(allocate(in, field.type, value.sizes));
    forEachLane(in, sizesOf(field.type), 1, {}, [&](RegSpan at, RegSpan) {
      Scalar lane = loadAt(in, value, value.addressOf(at));
      noteAmbiguityIf(in, !lane.isDefined(), "an undefined value is frozen");
      storeAt(in, result, result.addressOf(at),
              select(lane.isDefined(), lane,
                     Scalar::of(in.emit, value.element, {})));
      return Regs();
    });
  }
  in.defineFields(op.getResult(), frozen);
}

static void translate(LLVM::AssumeOp op, Translator &in) {
  in.emit.check(in.defined(op.getCond(), "the condition"), {},
                [](Machine &, IndexSpan) {
                  fail(FaultKind::FailedAssertion, "the assumption is false");
                });
}

static void translateTrap(Operation *, Translator &in) {
  in.emit.check(in.emit.truth(false), {}, [](Machine &, IndexSpan) {
    fail(FaultKind::FailedAssertion, "the program aborts");
  });
}

void addLlvmValues(OpRegistry &registry) {
  using namespace LLVM;
  registry.add<ZeroOp, PoisonOp, UndefOp, ConstantOp, ExtractValueOp,
               InsertValueOp, FreezeOp, AssumeOp>();
  registry.add<AddrSpaceCastOp, ExpectOp, ExpectWithProbabilityOp, SSACopyOp,
               LaunderInvariantGroupOp, StripInvariantGroupOp,
               ThreadlocalAddressOp>(translateAsFirstOperand);
  registry
      .add<DbgDeclareOp, DbgLabelOp, DbgValueOp, NoAliasScopeDeclOp, Prefetch>(
          translateNothing);
  registry.add<Trap, DebugTrap, UBSanTrap>(translateTrap);
  registry.addFunction("abort", ":", translateTrap);
  registry.addFunction("__assertfail", ":ppipi", translateTrap);
}

} // namespace slicewise::execution

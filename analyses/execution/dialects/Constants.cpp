// The constants of all dialects.

#include "execution/dialects/Dialects.h"
#include "execution/runtime/Data.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

using namespace mlir;

namespace slicewise::execution {

/// Whether a pass can make other data of it, which would look the same.
static bool mayBeFolded(Operation *user) {
  return user->getNumResults() > 0 && !isa<bufferization::ToBufferOp>(user) &&
         llvm::all_of(user->getOperands(), [](Value operand) {
           return matchPattern(operand, m_Constant()) ||
                  operand.getDefiningOp<tensor::EmptyOp>();
         });
}

void noteUnknownData(Type type, Attribute data, std::string name,
                     Translator &in) {
  Operation *op = in.emit.op;
  uint64_t key = data ? keyOfMissingData(data) : 0;
  if (key == hashOf("__elided__"))
    in.program.remarks.insert(
        "all elided constants of one type get the same generated data, so "
        "using the wrong one is not detected");
  in.program.add({OpaqueOp::Kind::UnknownData, op, std::move(name),
                  llvm::formatv("data {0} {1} {2} {3}", key,
                                spellShape(sizesOf(type)), Element(type).type(),
                                llvm::count_if(op->getUsers(), mayBeFolded))});
}

static void defineSplat(Value result, Cell cell, Translator &in) {
  Element element(result.getType());
  in.define(result, View::splat(element, Scalar::of(in.emit, element, cell),
                                in.sizes(result.getType())));
}

static void translate(ub::PoisonOp op, Translator &in) {
  if (auto tensor = dyn_cast<TensorType>(op.getType());
      (tensor && !tensor.hasStaticShape()) || isa<BaseMemRefType>(op.getType()))
    return in.lack("of this type");
  defineSplat(op, Cell::poison(in.poison("it comes from this poison")), in);
}

static void translate(index::SizeOfOp op, Translator &in) {
  in.define(op, in.emit.index(Element(op.getType()).width()));
}

static void translate(vector::VectorScaleOp op, Translator &in) {
  in.program.remarks.insert("vscale is " + std::to_string(vscale));
  in.define(op, in.emit.index(vscale));
}

static void defineSmallVector(Value result, const Shaped &value,
                              Translator &in) {
  Element element(result.getType());
  View vector = View::inRegisters(in.emit, element, value.sizes);
  auto next = vector.cells->begin();
  forEachAddress(value, [&](int64_t address) {
    (*next++)[0] = {Scalar::of(in.emit, element, value.get(address)).bits.id(),
                    0};
  });
  in.define(result, vector);
}

void defineElements(Value result, Attribute value, Translator &in) {
  if (ShapedType::isDynamicShape(sizesOf(result.getType())))
    return in.lack("without a static shape");
  Type type = result.getType();
  if (isa<BaseMemRefType>(type))
    return in.lack("of a buffer");
  if (!hasData(value)) {
    noteUnknownData(type, value, "an elided constant", in);
    if (in.program.isForProof)
      return in.define(result,
                       missingDataForProof(in, type, keyOfMissingData(value)));
    return defineByHost(in, {}, {},
                        [element = Element(type), key = keyOfMissingData(value),
                         sizes = sizesOf(type)](HostCall &call) {
                          call.results.push_back(sharedSeededValue(
                              element, sizes, call.machine.seed, key));
                        });
  }
  if (isSmallVector(type))
    return defineSmallVector(result, valueOf(value, 0), in);
  if (auto dense = dyn_cast<DenseElementsAttr>(value);
      dense && dense.isSplat() && laneSizesOf(type).empty())
    return defineSplat(result, valueOf(value, in.site()).get(0), in);
  if (in.program.isForProof)
    return in.define(result, dataForProof(in, type, valueOf(value, 0)));
  defineByHost(in, {}, {},
               [elements = valueOf(value, in.site())](HostCall &call) {
                 call.results.push_back(elements);
               });
}

/// Gives null unless the op is a constant whose value has the op's type.
static Attribute constantValueOf(Operation *op) {
  Attribute value;
  if (!matchPattern(op, m_Constant(&value)))
    return {};
  Type type = op->getResult(0).getType();
  if ((!isa<TypedAttr>(value) && !hasData(value)) || typeOfData(value) != type)
    return {};
  // Only the data of a tensor or a vector can be elided.
  bool mayLackData = isShaped(type) && !isa<ComplexType>(type);
  return mayLackData || hasData(value) ? value : nullptr;
}

static void translateConstant(Operation *op, Translator &in) {
  Value result = op->getResult(0);
  Attribute value = constantValueOf(op);
  if (isShaped(result.getType()))
    return defineElements(result, value, in);
  Element element(result.getType());
  in.define(result,
            Scalar::of(in.emit, element, {*element.fromAttribute(value)}));
}

void addConstants(OpRegistry &registry) {
  registry.add<ub::PoisonOp, index::SizeOfOp, vector::VectorScaleOp>();
  registry.addFallback([](Operation *op) { return !!constantValueOf(op); },
                       translateConstant);
}

} // namespace slicewise::execution

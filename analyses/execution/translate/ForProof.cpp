#include "execution/translate/ForProof.h"

#include "execution/runtime/SeededData.h"
#include "execution/translate/Checks.h"
#include "execution/translate/Elements.h"
#include "execution/translate/OpRegistry.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace slicewise::execution {

Regs callModel(Translator &in, RuntimeModel model, RegSpan operands,
               ArrayRef<RegType> results) {
  bool isPure =
      llvm::is_contained({ModelKind::Layout, ModelKind::Restate}, model.kind);
  return in.emit.callRuntime({.isPure = isPure, .model = std::move(model)},
                             operands, results);
}

bool dependsOnVscale(Operation *op) {
  auto hasScalableVector = [](Type type) {
    return type
        .walk([](VectorType vector) {
          return vector.isScalable() ? WalkResult::interrupt()
                                     : WalkResult::advance();
        })
        .wasInterrupted();
  };
  return isa<vector::VectorScaleOp, LLVM::vscale>(op) ||
         llvm::any_of(op->getOperandTypes(), hasScalableVector) ||
         llvm::any_of(op->getResultTypes(), hasScalableVector);
}

void noteFastMath(Translator &in, arith::FastMathFlags flags, Reg value) {
  if (in.program.isForProof)
    callModel(
        in, {.kind = ModelKind::FastMath, .number = llvm::to_underlying(flags)},
        value);
}

View viewOfStorage(Translator &in, Reg storage, Element element, RegSpan sizes,
                   bool isBuffer) {
  size_t rank = sizes.size();
  Regs words = callModel(in, {ModelKind::Layout}, storage,
                         SmallVector<RegType>(1 + 2 * rank, RegType::index()));
  View view{.element = element,
            .offset = words[0],
            .sizes = Regs(RegSpan(words).slice(1, rank)),
            .strides = Regs(RegSpan(words).take_back(rank)),
            .storage = storage,
            .byteShift = in.emit.index(-1),
            .isBuffer = isBuffer};
  for (auto [size, known] : llvm::zip(view.sizes, sizes)) {
    in.emit.assumeBetween(size, 0, INT64_MAX);
    if (known.constant())
      size = known;
  }
  return view;
}

static View newStorage(Translator &in, RuntimeModel model, RegSpan operands,
                       Element element, RegSpan sizes, Storage::Kind kind) {
  model.number = llvm::to_underlying(kind);
  model.cellType = regTypeOf(element);
  model.rank = sizes.size();
  return viewOfStorage(
      in, callModel(in, std::move(model), operands, RegType::storage())[0],
      element, sizes, kind != Storage::Kind::Value);
}

View allocateForProof(Translator &in, Element element, RegSpan sizes,
                      Storage::Kind kind) {
  View view =
      newStorage(in, {ModelKind::Allocate}, sizes, element, sizes, kind);
  view.sizes = Regs(sizes);
  return view;
}

View allocateForProof(Translator &in, Type type, RegSpan sizes,
                      Storage::Kind kind) {
  if (isUnranked(type) || !Layout(type).isIdentity)
    in.lack("with this layout");
  return allocateForProof(in, Element(type), sizes, kind);
}

View dataForProof(Translator &in, Type type, Shaped data) {
  return newStorage(
      in, {.kind = ModelKind::AllocateData, .data = std::move(data)}, {},
      Element(type), in.emit.indices(sizesOf(type)),
      isa<MemRefType>(type) ? Storage::Kind::Constant : Storage::Kind::Value);
}

View missingDataForProof(Translator &in, Type type, uint64_t key) {
  if (key == 0 || key == hashOf("__elided__"))
    in.lack("with elided data");
  Regs operands = in.emit.indices(sizesOf(type));
  operands.insert(operands.begin(), in.emit.constant(RegType::index(), key));
  return newStorage(in, {ModelKind::AllocateUnknown}, operands, Element(type),
                    RegSpan(operands).drop_front(),
                    isa<MemRefType>(type) ? Storage::Kind::Constant
                                          : Storage::Kind::Value);
}

bool isPlainMapBody(Block &block) {
  return !block
              .walk([](Operation *op) {
                return op->isRegistered() && isMemoryEffectFree(op) &&
                               !OpRegistry::get().isForeign(op) &&
                               llvm::all_of(
                                   op->getResultTypes(),
                                   std::mem_fn(&Type::isIntOrIndexOrFloat))
                           ? WalkResult::advance()
                           : WalkResult::interrupt();
              })
              .wasInterrupted();
}

void mapForProof(Translator &in, Mapping mapping,
                 function_ref<Scalars(const Point &)> body) {
  for (View &input : mapping.inputs)
    if (input.needsConstantIndices())
      input = inStorage(in, input);
  mapping.reduced.resize(mapping.sizes.size());
  SmallVector<size_t> free;
  SmallVector<size_t> reduced;
  for (size_t dim = 0; dim < mapping.sizes.size(); ++dim)
    if (!mapping.sizes[dim].is(1))
      (mapping.reduced[dim] ? reduced : free).push_back(dim);
  auto pick = [](RegSpan all, ArrayRef<size_t> dims) {
    return llvm::map_to_vector<4>(dims, [&](size_t dim) { return all[dim]; });
  };
  Regs indices(mapping.sizes.size(), in.emit.index(0));
  for (auto [dim, index] : llvm::zip(
           free,
           callModel(in, {ModelKind::BeginMap}, pick(mapping.sizes, free),
                     SmallVector<RegType>(free.size(), RegType::index()))))
    indices[dim] = index;

  Emitter::Conditional conditional(in.emit);
  Regs sums;
  for (const View &output : mapping.outputs)
    sums.append((mapping.readsOutputs
                     ? loadAt(in, output, output.addressOf(indices))
                     : Scalar::of(in.emit, output.element, {}))
                    .parts());
  sums = forEachIteration(
      in, pick(mapping.sizes, reduced), sums, [&](RegSpan at, RegSpan carried) {
        for (auto [dim, index] : llvm::zip(reduced, at))
          indices[dim] = index;
        Scalars inputs;
        for (const View &input : mapping.inputs)
          inputs.push_back(loadAt(in, input, input.addressOf(indices)));
        Regs next;
        for (const Scalar &value : body({indices, inputs, scalarsOf(carried)}))
          next.append(value.parts());
        return next;
      });
  for (auto [output, sum] : llvm::zip(mapping.outputs, scalarsOf(sums))) {
    Regs operands{output.storage, output.offset};
    operands.append(pick(output.strides, free));
    operands.append(withKeptExtra(in, sum).parts());
    callModel(in, {ModelKind::Fill}, operands);
  }
  // The proof cannot follow a view of bytes.
  for (const View &output : mapping.outputs)
    in.emit.ifThen(output.byteShift >= 0, [&] { callModel(in, {}); });
  callModel(in, {ModelKind::EndMap});
}

View reshapeForProof(Translator &in, const View &view, RegSpan shape,
                     const ReshapeGroups &groups) {
  View source = inStorage(in, view);
  View result = allocateForProof(in, view.element, shape);
  result.source = view.source;
  mapForProof(
      in, {.sizes = Regs(shape), .outputs = {result}}, [&](const Point &point) {
        Regs at(view.rank(), in.emit.index(0));
        size_t from = 0;
        size_t to = 0;
        for (auto [fromCount, toCount] : groups) {
          // The solver seldom finds out that the divisions undo the products if
          // the sizes stay the same.
          Reg keepsSizes = in.emit.truth(fromCount == toCount);
          for (size_t dim = 0; fromCount == toCount && dim < toCount; ++dim)
            keepsSizes =
                keepsSizes & equal(view.sizes[from + dim], shape[to + dim]);
          RegSpan indices = RegSpan(point.indices).slice(to, toCount);
          Reg position = in.emit.index(0);
          for (size_t end = to + toCount; to < end; ++to)
            position = position * shape[to] + point.indices[to];
          for (size_t dim = from + fromCount; dim-- > from;) {
            Reg size = view.sizes[dim];
            at[dim] =
                dim == from ? position : binary(Opcode::RemU, position, size);
            if (fromCount == toCount && toCount > 1)
              at[dim] = select(keepsSizes, indices[dim - from], at[dim]);
            position = binary(Opcode::DivU, position, size);
          }
          from += fromCount;
        }
        return Scalars{loadAt(in, source, source.addressOf(at))};
      });
  callModel(in, {ModelKind::Seal}, result.storage);
  return result;
}

static Reg haveSameLayout(const View &a, const View &b) {
  Reg same = equal(a.offset, b.offset);
  for (auto [size, left, right] : llvm::zip(a.sizes, a.strides, b.strides))
    same = same & (equal(left, right) | (size <= 1));
  return same;
}

Reg areApartOrSame(const View &a, const View &b) {
  if (a.isInRegisters() || b.isInRegisters())
    return a.emitter().truth(true);
  return unequal(a.storage, b.storage) | haveSameLayout(a, b);
}

void copyBufferForProof(Translator &in, const View &source,
                        const View &target) {
  if (source.isUnranked || target.isUnranked)
    return in.lack("on unranked operands");
  checkSameShape(in, source, {}, target.sizes);
  Regs words;
  for (const View *view : {&source, &target}) {
    if (view->isBuffer)
      callModel(in, {ModelKind::CheckAlive}, view->storage);
    words.push_back(view->offset);
    words.append(view->sizes);
    words.append(view->strides);
  }
  // Whether two parts of one buffer overlap is left unknown, which is enough
  // for a copy that both versions have.
  Reg isApart = callModel(in, {ModelKind::LaneFunction, "views are disjoint"},
                          words, RegType::boolean())[0];
  in.emit.check(areApartOrSame(source, target) | isApart, {},
                [](Machine &, IndexSpan) {});
  copy(in, source, target);
}

/// Gives a result of a call, from some of the unknown words that it returned.
static View takeUnknownResult(Translator &in, Type type, RegSpan &words,
                              bool mayBeUndefined) {
  Element element(type);
  Reg first = words.consume_front();
  if (!isShaped(type))
    return View::splat(element, Scalar::of(first), {});
  auto statedOrUnknown = [&](int64_t stated) {
    return ShapedType::isStatic(stated) ? in.emit.index(stated)
                                        : words.consume_front();
  };
  Regs sizes;
  for (int64_t size : sizesOf(type))
    sizes.push_back(minUnsigned(statedOrUnknown(size), INT64_MAX));
  Regs operands{first};
  operands.append(sizes);
  if (Layout layout(type); !layout.isIdentity) {
    operands.push_back(statedOrUnknown(layout.offset));
    for (int64_t stride : layout.strides)
      operands.push_back(statedOrUnknown(stride));
  }
  return newStorage(
      in,
      {.kind = ModelKind::AllocateUnknown, .mayBeUndefined = mayBeUndefined},
      operands, element, sizes,
      isa<MemRefType>(type) ? Storage::Kind::Outside : Storage::Kind::Value);
}

Views callForProof(Translator &in, ModelKind kind, std::string name,
                   ArrayRef<View> operands, TypeRange results) {
  if (llvm::any_of(operands, std::mem_fn(&View::isUnranked)) ||
      llvm::any_of(results, [](Type type) {
        return isUnranked(type) || isPointer(type);
      })) {
    in.lack("with unranked values or pointers");
    return llvm::map_to_vector<2>(
        results, [&](Type type) { return placeholderOf(in, type); });
  }
  Regs words;
  for (const View &view : operands) {
    if (view.isBuffer) {
      words.append({view.storage, view.offset, view.byteShift});
      words.append(view.sizes);
      words.append(view.strides);
    } else if (view.rank() == 0) {
      words.append(loadAt(in, view, view.offset).parts());
    } else {
      words.push_back(copyOf(in, view, /*inRegisters=*/false).storage);
    }
  }
  SmallVector<RegType> types;
  for (Type type : results) {
    Layout layout(type);
    types.push_back(isShaped(type) ? RegType::index()
                                   : regTypeOf(Element(type)));
    types.append(llvm::count_if(sizesOf(type), ShapedType::isDynamic) +
                     llvm::count_if(layout.strides, ShapedType::isDynamic) +
                     (ShapedType::isDynamic(layout.offset) ? 1 : 0),
                 RegType::index());
    // Each call gives another buffer.
    if (isa<MemRefType>(type))
      kind = ModelKind::EffectfulCall;
    name += llvm::formatv(" {0}", type);
  }
  Regs returned = callModel(in, {kind, std::move(name)}, words, types);
  RegSpan rest = returned;
  // A known op, such as a gather, passes on the elements that are undefined.
  return llvm::map_to_vector<2>(results, [&](Type type) {
    return takeUnknownResult(in, type, rest,
                             !OpRegistry::get().isForeign(in.emit.op) &&
                                 kind == ModelKind::PureCall);
  });
}

void defineAsUnknownFunction(Translator &in) {
  Operation *op = in.emit.op;
  Views operands;
  std::string name =
      llvm::formatv("{0} {1}", op->getName(), op->getAttrDictionary());
  for (Value operand : op->getOperands()) {
    operands.push_back(in.view(operand));
    name += llvm::formatv(" {0}", operand.getType());
  }
  in.defineFields(op->getResults(),
                  callForProof(in, ModelKind::PureCall, std::move(name),
                               operands, op->getResultTypes()));
}

} // namespace slicewise::execution

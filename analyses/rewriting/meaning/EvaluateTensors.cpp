#include "rewriting/meaning/Evaluator.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace slicewise {

/// The same place in row-major order, in a shape with other strides.
static Index reshapeIndex(const Index &index, const Index &fromStrides,
                          const Index &toStrides) {
  int64_t linear = 0;
  for (auto [position, stride] : llvm::zip(index, fromStrides))
    linear += position * stride;
  Index reshaped;
  for (int64_t stride : toStrides) {
    reshaped.push_back(linear / stride);
    linear %= stride;
  }
  return reshaped;
}

/// A collapse has no `expandedShape`.
Evaluator::Result
Evaluator::describeReshape(const Description &source,
                           ArrayRef<ReassociationIndices> groups,
                           ArrayRef<OpFoldResult> expandedShape) {
  Description result;
  for (OpFoldResult entry : expandedShape) {
    std::optional<Number> extent = numberOf(entry);
    if (!extent || extent->value < 0)
      return std::nullopt;
    result.shape.push_back(*extent);
  }
  bool expands = !expandedShape.empty();
  Numbers wide = expands ? result.shape : source.shape;
  if (!contiguousStrides(expands ? result.extents() : source.extents()))
    return giveUp();
  if (groups.empty() && !llvm::all_of(wide, [&](Number extent) {
        return trial.demandEqual(extent, {1});
      }))
    return std::nullopt;
  for (auto [narrowDim, group] : llvm::enumerate(groups)) {
    Number product{1};
    for (int64_t dim : group)
      if (wide[dim].value != 1 || group.size() == 1)
        product = product.value == 1 ? wide[dim]
                                     : Number{product.value * wide[dim].value};
    if (!expands)
      result.shape.push_back(product);
    else if (!trial.demandEqual(source.shape[narrowDim], product))
      return std::nullopt;
  }
  if (source.kind == Description::Kind::View)
    return describeReshapedView(source, std::move(result), groups, expands);
  return describeRowMajor(source, result.shape);
}

Evaluator::Result Evaluator::describeRowMajor(const Description &source,
                                              const Numbers &shape) {
  Description result;
  result.shape = shape;
  std::optional<Index> sourceStrides = contiguousStrides(source.extents());
  std::optional<Index> resultStrides = contiguousStrides(result.extents());
  if (!sourceStrides || !resultStrides)
    return giveUp();
  result.elementAt = [&source, from = *resultStrides,
                      to = *sourceStrides](const Index &index) {
    return source.elementAt(reshapeIndex(index, from, to));
  };
  for (const Index &landmark : source.landmarks)
    result.landmarks.push_back(
        reshapeIndex(landmark, *sourceStrides, *resultStrides));
  return result;
}

/// Only an op that copies: its body yields an argument, and its maps name one
/// loop for each dimension.
Evaluator::Result Evaluator::describeLinalg(linalg::LinalgOp op,
                                            unsigned resultNumber) {
  auto yielded = dyn_cast<BlockArgument>(
      op.getBlock()->getTerminator()->getOperand(resultNumber));
  if (!op.hasPureTensorSemantics() || !yielded ||
      yielded.getOwner() != op.getBlock() ||
      !llvm::hasSingleElement(*op.getBlock()))
    return giveUp();

  SmallVector<std::optional<Number>> trips(op.getNumLoops());
  SmallVector<SmallVector<unsigned>> loopsOfOperand;
  for (OpOperand &operand : op->getOpOperands()) {
    const Description *description = describe(operand.get());
    if (!description)
      return std::nullopt;
    loopsOfOperand.emplace_back();
    for (auto [expr, extent] :
         llvm::zip(op.getMatchingIndexingMap(&operand).getResults(),
                   description->shape)) {
      auto loop = dyn_cast<AffineDimExpr>(expr);
      if (!loop)
        return giveUp();
      loopsOfOperand.back().push_back(loop.getPosition());
      std::optional<Number> &known = trips[loop.getPosition()];
      if (known && !trial.demandEqual(extent, *known))
        return std::nullopt;
      known = extent;
    }
  }

  OpOperand *from = op.getMatchingOpOperand(yielded);
  OpOperand *to = op.getDpsInitOperand(resultNumber);
  const Description *source = describe(from->get());
  const Description *initial = describe(to->get());
  if (from == to)
    return *initial;
  if (op.isDpsInit(from))
    return giveUp();
  // Of the iterations that write one element, the last wins.
  Index lastTrip =
      llvm::map_to_vector<4>(trips, [](std::optional<Number> count) {
        return count.value_or(Number{}).value - 1;
      });
  if (llvm::is_contained(lastTrip, -1))
    return *initial;
  Description result;
  result.shape = initial->shape;
  result.elementAt = [=, read = loopsOfOperand[from->getOperandNumber()],
                      written = loopsOfOperand[to->getOperandNumber()]](
                         const Index &index) {
    Index trip = lastTrip;
    for (auto [loop, position] : llvm::zip(written, index))
      trip[loop] = position;
    auto project = [&](ArrayRef<unsigned> loops) {
      return llvm::map_to_vector<4>(loops,
                                    [&](unsigned loop) { return trip[loop]; });
    };
    return project(written) == index ? source->elementAt(project(read))
                                     : initial->elementAt(index);
  };
  return result;
}

/// Aligns the last dimensions, and repeats those of extent 1.
Description Evaluator::describeBroadcast(const Description &source,
                                         const Numbers &shape) {
  Description result;
  result.shape = shape;
  result.elementAt = [&source](const Index &index) {
    Index inSource(ArrayRef(index).take_back(source.shape.size()));
    for (auto [position, extent] : llvm::zip(inSource, source.shape))
      position = extent.value == 1 ? 0 : position;
    return source.elementAt(inSource);
  };
  return result;
}

Evaluator::Result Evaluator::describePad(tensor::PadOp pad) {
  Value padding = pad.getConstantPaddingValue();
  if (!padding || !llvm::hasSingleElement(*pad.getBody()))
    return giveUp();
  const Description *source = describe(pad.getSource());
  const Description *filler = describe(padding);
  std::optional<Numbers> lows = numbersOf(pad.getMixedLowPad());
  std::optional<Numbers> highs = numbersOf(pad.getMixedHighPad());
  if (!source || !filler || !lows || !highs)
    return std::nullopt;
  Numbers shape;
  for (auto [low, extent, high] : llvm::zip(*lows, source->shape, *highs)) {
    if (low.value < 0 || high.value < 0)
      return giveUp();
    shape.push_back(low.value + high.value
                        ? Number{low.value + extent.value + high.value}
                        : extent);
  }
  return describeInsert(keep(describeBroadcast(*filler, shape)), *source,
                        Box::at(*lows, source->shape));
}

Evaluator::Result Evaluator::describeConcat(tensor::ConcatOp concat) {
  SmallVector<const Description *> parts;
  Description whole = Description::unspecified({});
  for (Value input : concat.getInputs()) {
    if (!parts.emplace_back(describe(input)))
      return std::nullopt;
    int64_t length = parts.size() == 1 ? 0 : whole.shape[concat.getDim()].value;
    whole.shape = parts.front()->shape;
    whole.shape[concat.getDim()] = {length +
                                    parts.back()->shape[concat.getDim()].value};
  }
  Numbers offsets(whole.shape.size());
  Result result = whole;
  for (const Description *part : parts) {
    Numbers sizes = whole.shape;
    sizes[concat.getDim()] = part->shape[concat.getDim()];
    result = result
                 ? describeInsert(keep(*result), *part, Box::at(offsets, sizes))
                 : std::nullopt;
    offsets[concat.getDim()].value += sizes[concat.getDim()].value;
  }
  return result;
}

/// Of from_elements.
Evaluator::Result Evaluator::describeList(Operation *op) {
  SmallVector<const Description *> elements;
  for (Value operand : op->getOperands())
    if (!elements.emplace_back(describe(operand)))
      return std::nullopt;
  Description list;
  list.shape = {{static_cast<int64_t>(elements.size())}};
  list.elementAt = [elements](const Index &index) {
    return elements[index[0]]->elementAt({});
  };
  return describeRowMajor(keep(list), staticShapeOf(op->getResult(0)));
}

Evaluator::Result Evaluator::describeConstant(Value value, Attribute constant) {
  if (auto type = dyn_cast<ShapedType>(value.getType());
      type && !type.hasStaticShape())
    return giveUp();
  Description result = Description::unspecified(staticShapeOf(value));
  if (auto dense = dyn_cast<DenseElementsAttr>(constant))
    result.elementAt = [dense](const Index &index) {
      SmallVector<uint64_t> position(index.begin(), index.end());
      return Element::of(dense.isSplat()
                             ? dense.getSplatValue<Attribute>()
                             : dense.getValues<Attribute>()[position]);
    };
  else if (isa<IntegerAttr, FloatAttr>(constant))
    result.elementAt = [constant](const Index &) {
      return Element::of(constant);
    };
  else
    return giveUp();
  return result;
}

/// True up to a bound in each dimension.
Description Evaluator::describeMask(Value mask, const Numbers &bounds) {
  Description result = Description::unspecified(staticShapeOf(mask));
  result.elementAt = [bounds, context = mask.getContext()](const Index &index) {
    return Element::of(BoolAttr::get(
        context, llvm::all_of(llvm::enumerate(bounds), [&](auto bound) {
          return (index.empty() ? 0 : index[bound.index()]) <
                 bound.value().value;
        })));
  };
  return result;
}

} // namespace slicewise

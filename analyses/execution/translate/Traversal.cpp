#include "execution/translate/Traversal.h"

#include "execution/translate/Elements.h"
#include "execution/translate/ForProof.h"
#include "support/Limits.h"

using namespace mlir;

namespace slicewise::execution {
namespace {

/// Ends the run at once if the budget cannot pay for so many points.
void foresee(Reg points, uint64_t pointsPerStep) {
  Emitter &emit = points.emitter();
  if (emit.function.isForProof)
    return;
  emit.ifThen(points > limits::maxStepsPerThreadTask, [&] {
    emit.callForBookkeeping(
        [pointsPerStep](Frame &, const uint64_t *count, uint64_t *) {
          Budget::foresee(static_cast<int64_t>(*count / pointsPerStep));
        },
        points);
  });
}

/// One loop of a nest.
struct Level {
  size_t dim;
  Reg size;
  unsigned lanes = 1;
  bool isUnrolled = false;
  /// It is null unless the iterations may be shared among threads.
  Reg points;

  std::optional<int64_t> iterationCount() const {
    std::optional<int64_t> known = size.constant();
    if (!known)
      return std::nullopt;
    return llvm::divideCeilSigned(std::max<int64_t>(*known, 0), int64_t{lanes});
  }
};

/// Visits `count` groups of indices from `first` on.
Regs emitGroups(const Level &level, Reg first, Reg count, unsigned lanes,
                RegSpan initial, function_ref<Regs(Reg, RegSpan)> body) {
  Emitter &emit = count.emitter();
  auto visit = [&](Reg number, RegSpan carried) {
    return body(emit.ramp(first + number * lanes, emit.index(1), lanes),
                carried);
  };
  if (!level.isUnrolled && !count.is(0) && !count.is(1))
    return emit.loop(count, initial, visit,
                     lanes == level.lanes ? level.points : Reg());
  Regs carried(initial);
  for (int64_t number = 0; number < *count.constant(); ++number)
    carried = visit(emit.index(number), carried);
  return carried;
}

Regs emitNest(ArrayRef<Level> levels, Regs &indices, RegSpan initial,
              NestBody body) {
  if (levels.empty())
    return body(indices, initial);
  const Level &level = levels.front();
  Regs carried(initial);
  Reg first = level.size.like(0);
  // A negative size follows a check that fails.
  Reg left = level.size.constant() ? maxSigned(level.size, 0) : level.size;
  // What is left after the full groups is one shorter group if its size is
  // known, and otherwise takes groups that are a quarter as long.
  for (unsigned lanes = level.lanes; lanes > 0;) {
    Reg count = binary(Opcode::DivU, left, lanes);
    carried = emitGroups(
        level, first, count, lanes, carried, [&](Reg index, RegSpan values) {
          indices[level.dim] = index;
          return emitNest(levels.drop_front(), indices, values, body);
        });
    first = first + count * lanes;
    left = binary(Opcode::RemU, left, lanes);
    lanes = lanes == 1        ? 0
            : left.constant() ? *left.constant()
                              : std::max(lanes / 4, 1U);
  }
  return carried;
}

/// Chooses the order of the loops of a mapping, and emits them.
///
/// One dimension is spread over the lanes. The reduced dimensions are
/// innermost, so that the sums stay in registers.
class MappingEmitter {
public:
  MappingEmitter(Translator &in, Mapping mapping)
      : in(in), mapping(std::move(mapping)), sizes(this->mapping.sizes),
        reduced(this->mapping.reduced) {
    reduced.resize(sizes.size());
  }

  void emit(function_ref<Scalars(const Point &)> body) {
    if (!mapping.readsIndices)
      mergeDimensions();
    plan();
    Views results = mapping.outputs;
    if (!isAllUnrolled)
      for (View &view : views())
        if (view.needsConstantIndices() ||
            (view.isInRegisters() && &view >= mapping.outputs.begin() &&
             &view < mapping.outputs.end()))
          view = inStorage(in, view);
    Regs indices(sizes.size(), in.emit.index(0));
    emitNest(outer, indices, {}, [&](RegSpan, RegSpan) {
      updateOutputs(indices, body);
      return Regs();
    });
    for (auto [result, output] : llvm::zip(results, mapping.outputs))
      if (result.isInRegisters() && !output.isInRegisters())
        readBack(output, result);
  }

private:
  llvm::detail::concat_range<View, Views &, Views &> views() {
    return llvm::concat<View>(mapping.inputs, mapping.outputs);
  }

  void mergeDimensions() {
    std::optional<size_t> inner;
    for (size_t dim = sizes.size(); dim-- > 0;) {
      if (sizes[dim].is(1))
        continue;
      if (inner && reduced[dim] == reduced[*inner] &&
          llvm::all_of(views(), [&](const View &view) {
            return view.strides[dim] == view.strides[*inner] * sizes[*inner];
          })) {
        sizes[*inner] = productOf(in.emit, {sizes[dim], sizes[*inner]});
        sizes[dim] = in.emit.index(1);
      } else {
        inner = dim;
      }
    }
  }

  /// Estimates the instructions for one point if the lanes run along `dim`.
  std::pair<double, unsigned> costOfLanesAlong(size_t dim) {
    auto isGathered = [&](const View &view) {
      Reg stride = view.strides[dim];
      // An unknown stride is most often 1 if it is the view's last.
      bool isLast = llvm::all_of(llvm::drop_begin(view.strides, dim + 1),
                                 [](Reg later) { return later.is(0); });
      return !stride.is(0) && !stride.is(1) && (stride.constant() || !isLast);
    };
    auto isGatheredFromStorage = [&](const View &view) {
      return !view.isInRegisters() && isGathered(view);
    };
    bool hasRegisters =
        llvm::any_of(views(), std::mem_fn(&View::needsConstantIndices));
    unsigned lanes = llvm::any_of(mapping.inputs, isGatheredFromStorage) ? 8
                     : hasRegisters || !sizes[dim].constant()
                         ? 16
                         : limits::maxLanes;
    lanes = in.emit.rangeOf(sizes[dim]).getUnsignedMax().getLimitedValue(lanes);
    lanes = std::max(lanes, 1U);
    double vectors = llvm::divideCeil(lanes, 8);
    double cost = 2 + 2 * vectors;
    for (const View &view : views()) {
      bool isOncePerSum = reduced.any() && &view >= mapping.outputs.begin() &&
                          &view < mapping.outputs.end();
      cost += (isGatheredFromStorage(view) ? lanes
               : isGathered(view)          ? 2 * vectors
                                           : vectors) /
              (isOncePerSum ? 8 : 1);
    }
    return {cost / lanes, lanes};
  }

  void plan() {
    std::optional<Level> spread;
    double leastCost = HUGE_VAL;
    for (size_t dim = 0; dim < sizes.size(); ++dim) {
      if (sizes[dim].is(1) || reduced[dim])
        continue;
      if (auto [cost, lanes] = costOfLanesAlong(dim); cost <= leastCost) {
        leastCost = cost;
        spread = Level{dim, sizes[dim], lanes};
      }
    }
    for (size_t dim = 0; dim < sizes.size(); ++dim)
      if (!sizes[dim].is(1) && (!spread || dim != spread->dim))
        (reduced[dim] ? inner : outer).push_back({dim, sizes[dim]});
    if (spread)
      outer.push_back(*spread);

    SmallVector<Level *> levels(
        llvm::make_pointer_range(llvm::concat<Level>(outer, inner)));
    int64_t total = 1;
    for (const Level *level : levels)
      total = productOf({total, level->iterationCount().value_or(INT64_MAX)});
    bool hasRegisters =
        llvm::any_of(mapping.inputs,
                     std::mem_fn(&View::needsConstantIndices)) ||
        llvm::any_of(mapping.outputs, std::mem_fn(&View::isInRegisters));
    isAllUnrolled = total <= (hasRegisters ? limits::maxUnrolledVectorIterations
                                           : limits::maxUnrolledIterations);
    int64_t copies = 1;
    Reg points = in.emit.index(1);
    for (Level *level : llvm::reverse(levels)) {
      copies = productOf({copies, level->iterationCount().value_or(INT64_MAX)});
      level->isUnrolled =
          level->size.constant() && (isAllUnrolled || copies <= 4);
      points = productOf(in.emit, {points, level->size});
      if (!reduced[level->dim] &&
          !(points < limits::minThreadedSteps / 64).is(true))
        level->points = points;
    }
    foresee(points, 8);
  }

  void updateOutputs(Regs &indices, function_ref<Scalars(const Point &)> body) {
    unsigned lanes = 1;
    for (const Level &level : outer)
      lanes = std::max(lanes, indices[level.dim].lanes());
    for (const Level &level : inner)
      indices[level.dim] = in.emit.index(0);
    Regs addresses;
    Regs sums;
    for (const View &output : mapping.outputs) {
      addresses.push_back(output.addressOf(indices));
      Scalar old = mapping.readsOutputs
                       ? loadAt(in, output, addresses.back())
                       : Scalar::of(in.emit, output.element, {});
      for (Reg part : old.parts())
        sums.push_back(in.emit.splat(part, lanes));
    }
    sums = emitNest(inner, indices, sums, [&](RegSpan at, RegSpan carried) {
      Scalars inputs;
      for (const View &input : mapping.inputs)
        inputs.push_back(loadAt(in, input, input.addressOf(at)));
      Regs next;
      for (const Scalar &value : body({at, inputs, scalarsOf(carried)}))
        next.append(value.parts());
      return next;
    });
    for (auto [output, address, sum] :
         llvm::zip(mapping.outputs, addresses, scalarsOf(sums)))
      storeAt(in, output, address, sum, {.keepsTags = mapping.keepsTags});
  }

  void readBack(View spilled, View registers) {
    for (View *view : {&spilled, &registers}) {
      view->offset = in.emit.index(0);
      view->sizes = {in.emit.index(std::ssize(*registers.cells))};
      view->strides = {in.emit.index(1)};
    }
    copy(in, spilled, registers);
  }

  Translator &in;
  Mapping mapping;
  Regs &sizes;
  llvm::SmallBitVector &reduced;
  SmallVector<Level> outer;
  SmallVector<Level> inner;
  bool isAllUnrolled = false;
};

} // namespace

void mapOver(Translator &in, Mapping mapping,
             function_ref<Scalars(const Point &)> body) {
  // A proof takes the lanes of a short vector one by one, as a run does.
  std::optional<Indices> sizes = constantsOf(mapping.sizes);
  bool isOnLanes =
      llvm::any_of(mapping.outputs, std::mem_fn(&View::isInRegisters)) ||
      (llvm::any_of(mapping.inputs, std::mem_fn(&View::needsConstantIndices)) &&
       sizes && productOf(*sizes) <= limits::maxRegisterElements);
  if (in.program.isForProof && !isOnLanes)
    return mapForProof(in, std::move(mapping), body);
  MappingEmitter(in, std::move(mapping)).emit(body);
}

Regs forEachLane(Translator &in, IndexSpan sizes, unsigned lanes,
                 RegSpan initial, NestBody body) {
  SmallVector<Level> levels;
  for (auto [dim, size] : llvm::enumerate(sizes))
    levels.push_back({dim, in.emit.index(size),
                      dim + 1 == sizes.size() ? lanes : 1,
                      productOf(sizes) <= limits::maxRegisterElements});
  Regs indices(sizes.size());
  return emitNest(levels, indices, initial, body);
}

void forEachLane(Translator &in, IndexSpan sizes,
                 function_ref<void(RegSpan)> body) {
  forEachLane(in, sizes, 16, {}, [&](RegSpan indices, RegSpan) {
    body(indices);
    return Regs();
  });
}

Regs forEachIteration(Translator &in, RegSpan sizes, RegSpan initial,
                      NestBody body) {
  // Without this, the outer loops of an empty space could take very long.
  Reg total = productOf(in.emit, sizes);
  foresee(total, 1);
  Regs indices;
  auto nest = [&](auto &nest, RegSpan carried) -> Regs {
    if (indices.size() == sizes.size())
      return body(indices, carried);
    Reg size = sizes[indices.size()];
    if (size.is(1) && !indices.empty()) {
      indices.push_back(in.emit.index(0));
      return nest(nest, carried);
    }
    return in.emit.loop(indices.empty() ? select(total > 0, size, 0) : size,
                        carried, [&](Reg index, RegSpan values) {
                          indices.push_back(index);
                          return nest(nest, values);
                        });
  };
  return nest(nest, initial);
}

Emitter::Iteration noteIteration(Translator &in, RegSpan values,
                                 ValueRange variables) {
  return {in.emit, values,
          [loop = in.emit.op, variables = SmallVector<Value>(variables)](
              const Machine &machine, IndexSpan values) -> FaultNote {
            std::vector<std::string> parts;
            for (auto [variable, value] : llvm::zip(variables, values))
              if (std::string name = machine.program.nameOf(variable);
                  !name.empty())
                parts.push_back(name + " = " + std::to_string(value));
            bool isNamed = parts.size() == values.size();
            std::string brief =
                isNamed ? llvm::join(parts, ", ") : spellIndices(values);
            return {.op = loop,
                    .message = (isNamed ? "in the iteration with "
                                        : "in the iteration ") +
                               brief,
                    .brief = brief};
          }};
}

} // namespace slicewise::execution

#include "execution/smt/Contents.h"

#include "execution/smt/Limits.h"
#include "execution/translate/Values.h"

#include "llvm/Support/FormatVariadic.h"

namespace slicewise::execution {

TermCell TermCell::of(Reg bits, int64_t tag) {
  Emitter &emit = bits.emitter();
  return {bits, emit.constant(tagType(), tag),
          emit.constant(RegType::integer(32), 0)};
}

Reg TermCell::isSameAs(const TermCell &other) const {
  // The extra word marks the bits of an unwritten integer that are written.
  return (haveSameBits(bits, other.bits) | isAllUndefined()) &
         equal(extra, other.extra) &
         (equal(tag, other.tag) | (isDefined() & other.isDefined()));
}

Regs Box::indexAt(RegSpan point) const {
  Regs index = first;
  for (auto [count, step] : llvm::zip(point, steps))
    for (auto [sum, distance] : llvm::zip(index, step))
      sum = sum + count * distance;
  return index;
}

ContentsId Contents::intern(Layer layer, RegSpan key) {
  std::vector<uint64_t> words{llvm::to_underlying(layer.kind),
                              llvm::to_underlying(layer.type.kind),
                              layer.type.width, layer.old, layer.other};
  auto add = [&](RegSpan regs) {
    words.push_back(regs.size());
    for (Reg reg : regs)
      words.push_back(reg.id());
  };
  for (RegSpan regs : {key, RegSpan(layer.shape), RegSpan(layer.guard),
                       RegSpan(layer.box.sizes), RegSpan(layer.box.first)})
    add(regs);
  llvm::for_each(layer.box.steps, add);
  add(layer.cell.parts());
  add(layer.common);
  terms.spend(8);
  auto [entry, isNew] = ids.try_emplace(std::move(words), layers.size());
  ContentsId id = entry->second;
  if (!isNew) {
    layers[id].isMadeByBoth = id < firstCount;
    return id;
  }
  for (auto [part, symbol] : llvm::enumerate(layer.symbols))
    symbol =
        terms.add({TermSymbol::Kind::Read, id, static_cast<uint8_t>(part)});
  layers.push_back(std::move(layer));
  return id;
}

ContentsId Contents::unknown(RegType type, RegSpan shape, RegSpan key,
                             bool mayBeUndefined) {
  Layer layer{Layer::Kind::Unknown, type, Regs(shape)};
  if (!mayBeUndefined) {
    layer.common = TermCell::of(emit.constant(type, 0)).parts();
    layer.common[0] = {};
  }
  return intern(std::move(layer), key);
}

ContentsId Contents::data(RegType type, RegSpan shape, const Shaped &value) {
  if (llvm::all_of(value.strides, [](int64_t stride) { return stride == 0; }) &&
      value.count() > 0)
    return generate(shape, TermCell::of(emit.constant(
                               type, uint64_t{value.get(value.offset).bits})));
  auto hasSameData = [&](const Layer &layer) {
    return layer.kind == Layer::Kind::Data &&
           layer.data.offset == value.offset &&
           layer.data.strides == value.strides &&
           layer.data.storage->bytes() == value.storage->bytes();
  };
  Layer layer{.kind = Layer::Kind::Data,
              .type = type,
              .shape = Regs(shape),
              .data = value,
              .common = TermCell::of(emit.constant(type, 0)).parts()};
  layer.common[0] = {};
  return intern(
      std::move(layer),
      emit.index(llvm::find_if(layers, hasSameData) - layers.begin()));
}

bool Contents::dependsOnPoint(Reg term) {
  return llvm::any_of(terms.partsOf(term), [&](Reg part) {
    const TermSymbol *symbol = terms.symbolOf(part);
    return symbol && symbol->kind == TermSymbol::Kind::Point;
  });
}

Regs Contents::anyIndexIn(RegSpan shape) {
  Regs index;
  size_t count = 0;
  for (Reg size : shape)
    index.push_back(size.is(1) ? emit.index(0) : terms.point(count++));
  return index;
}

ContentsId Contents::generate(RegSpan shape, const TermCell &cell) {
  // A copy of all of some contents is those contents.
  if (const TermSymbol *symbol = terms.symbolOf(cell.bits);
      symbol && symbol->kind == TermSymbol::Kind::Read) {
    ContentsId source = symbol->number;
    if (RegSpan(shapeOf(source)) == shape &&
        read(source, anyIndexOf(source)).parts() == cell.parts())
      return source;
  }
  Layer layer{.kind = Layer::Kind::Generate,
              .type = cell.bits.type(),
              .shape = Regs(shape),
              .cell = cell};
  for (auto [common, part] : llvm::zip(layer.common, cell.parts()))
    if (!dependsOnPoint(part))
      common = part;
  return intern(std::move(layer));
}

ContentsId Contents::fill(ContentsId old, Reg guard, const Box &box,
                          const TermCell &cell) {
  if (guard.is(false))
    return old;
  Regs shape = shapeOf(old);
  Regs point;
  for (size_t dim = 0; dim < box.sizes.size(); ++dim)
    point.push_back(terms.point(dim));
  Regs index = anyIndexOf(old);
  if (guard.is(true) && isOneToOne(box).is(true)) {
    Regs source = pointOf(box, index);
    auto sizeAt = [&](Reg variable) {
      const Reg *found = llvm::find(index, variable);
      return found == index.end() ? Reg() : shape[found - index.begin()];
    };
    if (box.indexAt(source) == index &&
        llvm::map_to_vector<4>(source, sizeAt) == box.sizes)
      return generate(shape,
                      {atPoint(cell.bits, source), atPoint(cell.tag, source),
                       atPoint(cell.extra, source)});
  }
  Layer layer{.kind = Layer::Kind::Fill,
              .type = typeOf(old),
              .shape = shape,
              .old = old,
              .guard = guard,
              .box = box,
              .cell = cell};
  for (auto [common, before, part] :
       llvm::zip(layer.common, layers[old].common, cell.parts()))
    if (before == part)
      common = part;
  return intern(std::move(layer));
}

ContentsId Contents::store(ContentsId old, Reg guard, RegSpan index,
                           const TermCell &cell) {
  return fill(old, guard, {.first = Regs(index)}, cell);
}

ContentsId Contents::choose(Reg condition, ContentsId ifTrue,
                            ContentsId ifFalse) {
  if (ifTrue == ifFalse || condition.constant())
    return condition.is(true) ? ifTrue : ifFalse;
  Layer layer{.kind = Layer::Kind::Choice,
              .type = typeOf(ifTrue),
              .old = ifFalse,
              .other = ifTrue,
              .guard = condition};
  for (auto [a, b] : llvm::zip_equal(shapeOf(ifTrue), shapeOf(ifFalse)))
    layer.shape.push_back(select(condition, a, b));
  for (auto [common, a, b] :
       llvm::zip(layer.common, layers[ifTrue].common, layers[ifFalse].common))
    if (a == b)
      common = a;
  return intern(std::move(layer));
}

Reg Contents::readPart(ContentsId id, size_t part, RegSpan index) {
  // What needs no solver is resolved at once, so that a constant which goes
  // through memory stays a constant.
  for (;; id = layers[id].old) {
    const Layer &layer = layers[id];
    if (!layer.common[part].isNull())
      return layer.common[part];
    bool isConstant = llvm::all_of(index, [](Reg at) { return at.constant(); });
    if (layer.kind == Layer::Kind::Data && isConstant &&
        isInside(emit, index, layer.shape).is(true))
      return unfoldData(layer, index);
    if (layer.kind != Layer::Kind::Fill || !layer.box.sizes.empty())
      break;
    if (layer.guard.is(true) && RegSpan(layer.box.first) == index)
      return layer.cell.parts()[part];
    if (!isConstant || !areEqual(emit, layer.box.first, index).is(false) ||
        !isInside(emit, index, layer.shape).is(true) ||
        !isInside(emit, layer.box.first, layer.shape).is(true))
      break;
    terms.spend(1);
  }
  return emit.apply(
      layers[id].symbols[part], index,
      TermCell::of(emit.constant(typeOf(id), 0)).parts()[part].type());
}

TermCell Contents::read(ContentsId id, RegSpan index) {
  return {readPart(id, 0, index), readPart(id, 1, index),
          readPart(id, 2, index)};
}

std::vector<Regs> Contents::indicesToCompare(ContentsId a, ContentsId b) {
  auto isPiecewise = [&](ContentsId id) {
    const Layer &layer = layers[id];
    return layer.kind == Layer::Kind::Fill && constantsOf(layer.box.first) &&
           constantsOf(layer.box.sizes);
  };
  std::optional<Indices> sizes = constantsOf(shapeOf(a));
  if (!sizes || productOf(*sizes) > limits::maxElementsComparedOneByOne ||
      (!isPiecewise(a) && !isPiecewise(b)))
    return {anyIndexOf(a)};
  std::vector<Regs> indices;
  forEachIndex(
      *sizes, [&](IndexSpan index) { indices.push_back(emit.indices(index)); });
  return indices;
}

Reg Contents::areSame(ContentsId earlier, ContentsId later,
                      bool onlyWhereDefined) {
  if (earlier == later || typeOf(earlier) != typeOf(later) ||
      shapeOf(earlier).size() != shapeOf(later).size())
    return emit.truth(earlier == later);
  Reg holds = areEqual(emit, shapeOf(earlier), shapeOf(later));
  for (const Regs &index : indicesToCompare(earlier, later)) {
    TermCell old = read(earlier, index);
    holds = holds &
            implies(isInside(emit, index, shapeOf(earlier)),
                    old.isSameAs(read(later, index)) |
                        (old.isAllUndefined() & emit.truth(onlyWhereDefined)));
  }
  return holds;
}

ContentsId Contents::completed(ContentsId earlier, ContentsId own) {
  Regs index = anyIndexOf(earlier);
  TermCell old = read(earlier, index);
  TermCell other = read(own, index);
  Reg isFree = old.isAllUndefined();
  return generate(shapeOf(earlier), {select(isFree, other.bits, old.bits),
                                     select(isFree, other.tag, old.tag),
                                     select(isFree, other.extra, old.extra)});
}

Reg Contents::atPoint(Reg term, RegSpan point) {
  Terms::Replacements known;
  for (auto [dim, index] : llvm::enumerate(point))
    if (Reg variable = terms.point(dim); variable != index)
      known[variable.id()] = index;
  return known.empty() ? term : terms.rewrite(term, known);
}

/// Lists the dimensions of the box that move along one dimension of the
/// storage, those with the longest steps first as far as that is known. A
/// dimension that moves along several is listed for the first.
static llvm::SmallVector<size_t> dimsAlong(const Box &box, size_t axis) {
  llvm::SmallVector<size_t> dims;
  for (auto [dim, step] : llvm::enumerate(box.steps))
    if (llvm::find_if(step, [](Reg distance) { return !distance.is(0); }) ==
        step.begin() + axis)
      dims.push_back(dim);
  llvm::stable_sort(dims, [&](size_t a, size_t b) {
    return box.steps[a][axis].constant().value_or(INT64_MAX) >
           box.steps[b][axis].constant().value_or(INT64_MAX);
  });
  return dims;
}

/// Whether only the listed dimensions of the box move along the axis.
static bool areAloneOn(const Box &box, size_t axis,
                       llvm::ArrayRef<size_t> dims) {
  return llvm::count_if(box.steps, [&](const Regs &step) {
           return !step[axis].is(0);
         }) == std::ssize(dims);
}

Reg Contents::isOneToOne(const Box &box) {
  Reg holds = emit.truth(true);
  for (auto [size, step] : llvm::zip(box.sizes, box.steps))
    if (llvm::all_of(step, [](Reg distance) { return distance.is(0); }))
      holds = holds & (size <= 1);
  for (size_t axis = 0; axis < box.first.size(); ++axis) {
    llvm::SmallVector<size_t> dims = dimsAlong(box, axis);
    if (!dims.empty() && !areAloneOn(box, axis, dims))
      return emit.truth(false);
    Reg reach = emit.index(0);
    for (size_t dim : llvm::reverse(dims)) {
      Reg step = box.steps[dim][axis];
      Reg last = box.sizes[dim] - 1;
      if (dims.size() == 1) {
        holds = holds & (unequal(step, 0) | (last <= 0));
        continue;
      }
      holds = holds & (reach < step) & !mulOverflows(last, step) &
              !addOverflows(reach, last * step);
      reach = reach + last * step;
    }
  }
  return holds;
}

Regs Contents::pointOf(const Box &box, RegSpan index) {
  Regs point(box.sizes.size(), emit.index(0));
  for (auto [axis, at, first] : llvm::enumerate(index, box.first)) {
    Reg rest = at - first;
    for (size_t dim : dimsAlong(box, axis)) {
      point[dim] = rest / box.steps[dim][axis];
      rest = rest - point[dim] * box.steps[dim][axis];
    }
  }
  return point;
}

Reg Contents::liesInside(const Box &box, RegSpan shape) {
  Reg holds = emit.truth(true);
  for (auto [axis, first, size] : llvm::enumerate(box.first, shape)) {
    Regs steps;
    for (const Regs &step : box.steps)
      steps.push_back(step[axis]);
    Reach reach = reachOf(first, box.sizes, steps);
    holds = holds & (reach.least >= 0) & (reach.greatest < size);
  }
  for (Reg size : box.sizes)
    holds = holds | equal(size, 0);
  return holds;
}

Reg Contents::unfoldData(const Layer &layer, RegSpan index) {
  const Shaped &data = layer.data;
  auto cellAt = [&](int64_t address) {
    return emit.constant(layer.type, uint64_t{data.get(address).bits});
  };
  Reg address = emit.index(data.offset);
  for (auto [at, stride] : llvm::zip(index, data.strides))
    address = address + at * stride;
  if (address.constant())
    return cellAt(*address.constant());
  if (data.storage->size > limits::maxUnfoldedDataElements ||
      data.storage->size == 0)
    return {};
  Reg bits = cellAt(0);
  for (int64_t each = 1; each < data.storage->size; ++each)
    bits = select(equal(address, each), cellAt(each), bits);
  return bits;
}

Reg Contents::unfold(Reg read, llvm::function_ref<Reg(Reg)> decide) {
  auto [kind, id, part] = *terms.symbolOf(read);
  Regs index = terms.operandsOf(read);
  const Layer &layer = layers[id];
  using Case = llvm::function_ref<Reg()>;
  auto choose = [&](Reg condition, Case ifTrue, Case ifFalse) {
    condition = decide(condition);
    if (condition.constant())
      return condition.is(true) ? ifTrue() : ifFalse();
    Reg first = ifTrue();
    return select(condition, first, ifFalse());
  };
  auto unknown = [&, id = id, part = part] {
    return emit.apply(
        terms.named(llvm::formatv("outside {0} {1}", id, part).str(), {}),
        index, read.type());
  };
  auto old = [&, part = part] { return readPart(layer.old, part, index); };
  Reg own = layer.cell.parts()[part];
  Reg isValid = isInside(emit, index, layer.shape);
  switch (layer.kind) {
  case Layer::Kind::Unknown:
    return read;
  case Layer::Kind::Data:
    if (index.empty() || isValid.is(false))
      return read;
    own = unfoldData(layer, index);
    return own.isNull() ? read : choose(isValid, [&] { return own; }, unknown);
  case Layer::Kind::Generate: {
    Regs point;
    for (auto [at, size] : llvm::zip(index, layer.shape))
      if (!size.is(1))
        point.push_back(at);
    return choose(isValid, [&] { return atPoint(own, point); }, unknown);
  }
  case Layer::Kind::Choice:
    return choose(
        layer.guard,
        [&, part = part] { return readPart(layer.other, part, index); }, old);
  case Layer::Kind::Fill:
    Regs point = pointOf(layer.box, index);
    return choose(
        isValid & implies(layer.guard, isOneToOne(layer.box) &
                                           liesInside(layer.box, layer.shape)),
        [&] {
          return choose(
              layer.guard & isInside(emit, point, layer.box.sizes) &
                  areEqual(emit, layer.box.indexAt(point), index),
              [&] { return atPoint(own, point); }, old);
        },
        unknown);
  }
  llvm_unreachable("there is no other kind");
}

} // namespace slicewise::execution

#include "execution/translate/Elements.h"

#include "execution/runtime/Copying.h"
#include "execution/translate/ForProof.h"
#include "execution/translate/HostCalls.h"
#include "execution/translate/Traversal.h"
#include "support/Invariant.h"
#include "support/Limits.h"

using namespace mlir;

namespace slicewise::execution {

Scalar withKeptExtra(Translator &in, const Scalar &value) {
  return in.program.keepsExtras && value.bits.type().width <= 32
             ? value
             : Scalar::withTag(value.bits, value.tag);
}

View withStatedLayout(View view, Type type) {
  auto replace = [&](Reg &actual, int64_t stated) {
    if (ShapedType::isStatic(stated))
      actual = view.emitter().index(stated);
  };
  for (auto [size, stated] : llvm::zip(view.sizes, sizesOf(type)))
    replace(size, stated);
  if (!isa<MemRefType>(type))
    return view;
  Layout layout(type);
  replace(view.offset, layout.offset);
  if (layout.isIdentity)
    view.strides = rowMajorStrides(view.sizes);
  for (auto [stride, stated] : llvm::zip(view.strides, layout.strides))
    replace(stride, stated);
  return view;
}

/// Emits the access for plain storage or for a view of bytes, or both if only
/// the run can tell which it is.
static Regs
accessStorage(Translator &in, const View &view, Reg address,
              ArrayRef<RegType> results,
              function_ref<Regs(const Access &, Reg cell)> emitAccess) {
  Access access{.cellBytes = view.element.bytes(),
                .site = in.site(),
                .keepsExtras = in.program.keepsExtras,
                .isInParallelLoop = view.isBuffer && in.parallelDepth > 0,
                .mayFail = view.isBuffer};
  return in.emit.ifElse(
      view.byteShift < 0, results, [&] { return emitAccess(access, address); },
      [&] {
        Access bytes = access;
        bytes.cellsPerElement = std::exchange(bytes.cellBytes, 1);
        bytes.countsBytes = true;
        return emitAccess(bytes,
                          view.byteShift + address * bytes.cellsPerElement);
      });
}

static Scalar loadFromRegisters(Translator &in, const View &view,
                                ArrayRef<uint64_t> addresses) {
  std::array<SmallVector<Emitter::Lane, 16>, 3> parts;
  // An address that is outside is masked, or follows a check that fails.
  for (uint64_t address : addresses)
    for (auto [part, lane] : llvm::zip(
             parts, (*view.cells)[address < view.cells->size() ? address : 0]))
      part.push_back(lane);
  return {in.emit.pack(parts[0]), in.emit.pack(parts[1]),
          in.emit.pack(parts[2])};
}

Scalar loadAt(Translator &in, const View &view, Reg address, Reg mask) {
  if (view.isInRegisters()) {
    SmallVector<uint64_t> known(in.emit.constantLanes(address));
    if (!view.needsConstantIndices())
      known = {0};
    return known.empty() ? loadAt(in, inStorage(in, view), address, mask)
                         : loadFromRegisters(in, view, known);
  }
  if (mask.isNull())
    mask = in.emit.truth(true);
  unsigned lanes = std::max(address.lanes(), mask.lanes());
  RegType type = regTypeOf(view.element);
  Regs parts = accessStorage(
      in, view, address,
      {type.withLanes(lanes), RegType::tag().withLanes(lanes),
       RegType::integer(32).withLanes(lanes)},
      [&](const Access &access, Reg cell) {
        return in.emit.load(access, view.storage, cell, mask, type);
      });
  return withKeptExtra(in, {parts[0], parts[1], parts[2]});
}

void storeAt(Translator &in, const View &view, Reg address, const Scalar &value,
             StoreOptions options) {
  Reg mask = options.mask.isNull() ? in.emit.truth(true) : options.mask;
  if (view.isInRegisters()) {
    Regs parts = select(mask, value, loadAt(in, view, address)).parts();
    ArrayRef<uint64_t> known = in.emit.constantLanes(address);
    SLICEWISE_INVARIANT(!known.empty(), "registers have constant addresses");
    for (auto [lane, cell] : llvm::enumerate(known))
      if (cell < view.cells->size())
        for (auto [target, part] : llvm::zip((*view.cells)[cell], parts))
          target = {part.id(), static_cast<unsigned>(lane % part.lanes())};
    return;
  }
  Scalar stored =
      withKeptExtra(in, options.keepsTags ? value : value.writtenAt(in.site()));
  accessStorage(in, view, address, {}, [&](Access access, Reg cell) {
    access.isAtomic = options.isAtomic;
    in.emit.store(access, view.storage, cell, mask, stored.parts());
    return Regs();
  });
}

View allocate(Translator &in, Element element, RegSpan sizes) {
  if (in.program.isForProof)
    return allocateForProof(in, element, sizes);
  unsigned holder = in.addTemporary();
  Reg storage = in.emit.callRuntime(
      {[holder, bytes = element.bytes()](Frame &frame, const uint64_t *count,
                                         uint64_t *result) {
        frame.holders[holder] =
            Storage::make(static_cast<int64_t>(*count), bytes, 0);
        *result = wordOf(frame.holders[holder].get());
      }},
      productOf(in.emit, sizes), RegType::storage())[0];
  return {.element = element,
          .offset = in.emit.index(0),
          .sizes = Regs(sizes),
          .strides = rowMajorStrides(sizes),
          .storage = storage,
          .byteShift = in.emit.index(-1),
          .holder = holder};
}

View allocate(Translator &in, Type type, RegSpan sizes) {
  return isSmallVector(type) || !isShaped(type)
             ? View::inRegisters(in.emit, Element(type), sizesOf(type))
             : allocate(in, Element(type), sizes);
}

void copy(Translator &in, const View &source, const View &target,
          bool keepsTags) {
  std::optional<Indices> sizes = constantsOf(target.sizes);
  if (!sizes)
    sizes = constantsOf(source.sizes);
  if (in.program.isForProof ||
      (sizes && productOf(*sizes) <= limits::maxRegisterElements))
    return mapOver(in,
                   {.sizes = sizes ? in.emit.indices(*sizes) : target.sizes,
                    .inputs = {source},
                    .outputs = {target},
                    .keepsTags = keepsTags},
                   [](const Point &point) { return Scalars(point.inputs); });
  // The runtime copies as quickly as compiled code, and takes no compiling.
  callHost(in, {source, target}, {}, {},
           [keepsTags, site = in.site()](HostCall &call) {
             call.memory.willRead(call.views[0], site);
             call.memory.willWrite(call.views[1], site);
             copyElements(call.views[0], call.views[1],
                          keepsTags ? std::nullopt : std::optional(site));
           });
}

View copyOf(Translator &in, const View &view, bool inRegisters) {
  View result = inRegisters ? View::inRegisters(in.emit, view.element,
                                                *constantsOf(view.sizes))
                            : allocate(in, view.element, view.sizes);
  result.source = view.source;
  if (!inRegisters || !view.isInRegisters()) {
    copy(in, view, result, /*keepsTags=*/true);
    return result;
  }
  Shaped known{nullptr, *view.offset.constant(), *constantsOf(view.sizes),
               *constantsOf(view.strides)};
  auto next = result.cells->begin();
  forEachAddress(known, [&](size_t address) {
    *next++ = (*view.cells)[address < view.cells->size() ? address : 0];
  });
  return result;
}

View inStorage(Translator &in, const View &view) {
  if (!view.isInRegisters())
    return view;
  View all = view;
  all.offset = in.emit.index(0);
  all.sizes = {in.emit.index(std::ssize(*view.cells))};
  all.strides = {in.emit.index(1)};
  all = copyOf(in, all, /*inRegisters=*/false);
  all.offset = view.offset;
  all.sizes = view.sizes;
  all.strides = view.strides;
  return all;
}

/// Emits a call that keeps the view's storage if `isGoodEnough` and the view is
/// in row-major order, and otherwise makes new storage.
template <typename IsGoodEnough>
static View keepOrCopy(Translator &in, View view, unsigned holder,
                       bool copiesElements, IsGoodEnough isGoodEnough) {
  if (in.program.isForProof)
    return copiesElements ? copyOf(in, view, /*inRegisters=*/false)
                          : allocate(in, view.element, view.sizes);
  Regs words;
  Descriptor descriptor = appendWords(in, view, words);
  Regs kept = in.emit.callRuntime(
      {[=, isRowMajor = view.isSurelyRowMajor()](
           Frame &frame, const uint64_t *operands, uint64_t *results) {
        StorageRef &held = frame.holders[holder];
        Storage *storage =
            descriptor.hasStorage() ? storageOf(*operands) : nullptr;
        bool isKept = storage && isGoodEnough(*storage);
        results[1] = operands[1];
        if (!isKept || !isRowMajor) {
          Shaped value = descriptor.read(operands);
          isKept = isKept && value.isRowMajor();
          if (!isKept) {
            held =
                copiesElements
                    ? value.copied().storage
                    : Shaped::dense(value.sizes, value.elementBytes()).storage;
            results[1] = 0;
          }
        }
        if (isKept && held != storage)
          held = storage;
        results[0] = wordOf(held.get());
      }},
      words, {RegType::storage(), RegType::index()});
  view.storage = kept[0];
  view.offset = kept[1];
  view.strides = rowMajorStrides(view.sizes);
  view.cells = nullptr;
  view.holder = holder;
  return view;
}

View inRowMajorStorage(Translator &in, const View &view) {
  if (view.isUnranked || view.isBuffer ||
      (!view.isInRegisters() && view.isSurelyRowMajor() &&
       !in.program.isForProof))
    return view;
  if (view.needsConstantIndices())
    return copyOf(in, view, /*inRegisters=*/false);
  return keepOrCopy(in, view, in.addTemporary(), /*copiesElements=*/true,
                    [](Storage &) { return true; });
}

View reshaped(Translator &in, const View &view, RegSpan shape) {
  if (view.isInRegisters() && !view.needsConstantIndices())
    return view.over(shape, {});
  if (in.program.isForProof && !view.isInRegisters())
    return shape == RegSpan(view.sizes)
               ? view
               : reshapeForProof(in, view, shape,
                                 {{view.rank(), shape.size()}});
  std::optional<Indices> sizes = constantsOf(view.sizes);
  View result = view.isSurelyRowMajor() ? view
                : view.isInRegisters() && sizes && view.offset.constant() &&
                        constantsOf(view.strides) &&
                        productOf(*sizes) <= limits::maxRegisterElements
                    ? copyOf(in, view, /*inRegisters=*/true)
                    : inRowMajorStorage(in, view);
  if (in.program.isForProof && !result.isInRegisters())
    return reshaped(in, result, shape);
  result.sizes = Regs(shape);
  result.strides = rowMajorStrides(shape);
  return result;
}

View ownCopyOf(Translator &in, const View &view, bool overwritesAll) {
  bool isOwned = in.isTemporary(view.holder);
  return keepOrCopy(in, view, isOwned ? view.holder : in.addTemporary(),
                    !overwritesAll, [isOwned](Storage &storage) {
                      return Memory::prepareUpdate(storage, isOwned);
                    });
}

View withoutLender(Translator &in, const View &view) {
  return keepOrCopy(in, view, view.holder, /*copiesElements=*/true,
                    [](Storage &storage) { return !storage.lender; });
}

View destinationOf(Translator &in, Value value, UpdateOptions options) {
  if (isa<BaseMemRefType>(value.getType()))
    return in.view(value);
  if (isSmallVector(value.getType()))
    return copyOf(in, in.view(value), /*inRegisters=*/!options.needsStorage);
  return ownCopyOf(in, in.take(value), options.overwritesAll);
}

View placeholderOf(Translator &in, Type type) {
  Regs zeros;
  for (RegType word : wordTypesOf(Descriptor::of(type)))
    zeros.push_back(in.emit.constant(word, 0));
  RegSpan words = zeros;
  return viewOfWords(in, type, words);
}

void definePlaceholder(Translator &in, Value value) {
  in.probes.hide(value);
  Views fields;
  for (Type field : fieldTypesOf(value.getType()))
    fields.push_back(placeholderOf(in, field));
  in.defineFields(value, fields);
}

} // namespace slicewise::execution

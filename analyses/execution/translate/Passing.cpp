#include "execution/translate/Passing.h"

#include "execution/translate/Elements.h"
#include "execution/translate/ForProof.h"
#include "execution/translate/HostCalls.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace slicewise::execution {

/// A vector in registers is passed in pieces of this many lanes.
static constexpr int64_t carriedLanes = 16;

static void forEachPiece(Type vector,
                         function_ref<void(int64_t, unsigned)> visit) {
  int64_t count = productOf(sizesOf(vector));
  for (int64_t first = 0; first < count; first += carriedLanes)
    visit(first, std::min(carriedLanes, count - first));
}

Carried::Carried(Translator &in, TypeRange all)
    : in(in), types(fieldTypesOf(all)) {
  for (Type type : types)
    holders.push_back(
        isShaped(type) && !isSmallVector(type) ? in.emit.addHolder() : noIndex);
}

SmallVector<RegType> Carried::regTypes() const {
  SmallVector<RegType> all;
  for (Type type : types) {
    if (!isSmallVector(type)) {
      all.append(wordTypesOf(Descriptor::of(type)));
      continue;
    }
    forEachPiece(type, [&](int64_t, unsigned lanes) {
      for (RegType part : wordTypesOf(Descriptor::of(Element(type).type())))
        all.push_back(part.withLanes(lanes));
    });
  }
  return all;
}

Regs Carried::passViews(function_ref<Views()> takeViews) {
  Emitter &emit = in.emit;
  Regs regs;
  Regs storages;
  SmallVector<unsigned> targets;
  SmallVector<unsigned> unchanged;
  SmallVector<unsigned> emptied = in.collectTemporaries([&] {
    Views views = takeViews();
    for (auto [view, type, holder] : llvm::zip(views, types, holders)) {
      if (isSmallVector(type)) {
        view = copyOf(in, view, /*inRegisters=*/true);
        forEachPiece(type, [&](int64_t first, unsigned lanes) {
          Reg address = emit.ramp(emit.index(first), emit.index(1), lanes);
          for (Reg part : loadAt(in, view, address).parts())
            regs.push_back(emit.splat(part, lanes));
        });
        continue;
      }
      if (holder != noIndex)
        view = inRowMajorStorage(in, view);
      appendWords(in, view, regs);
      if (holder == view.holder) {
        unchanged.push_back(holder);
      } else {
        storages.push_back(view.storage);
        targets.push_back(holder);
      }
    }
  });
  llvm::erase_if(emptied, [&](unsigned holder) {
    return llvm::is_contained(unchanged, holder);
  });
  if (!targets.empty() || !emptied.empty())
    emit.callForBookkeeping(
        [=](Frame &frame, const uint64_t *words, uint64_t *) {
          // The holders may swap their storage.
          SmallVector<StorageRef, 4> moving;
          for (uint64_t word : ArrayRef(words, targets.size()))
            moving.push_back(storageOf(word));
          for (unsigned holder : emptied)
            frame.holders[holder] = nullptr;
          for (auto [holder, storage] : llvm::zip(targets, moving))
            frame.holders[holder] = std::move(storage);
        },
        storages);
  return regs;
}

Regs Carried::pass(ValueRange values) {
  return passViews([&] { return in.takeFields(values); });
}

Regs Carried::pass(ArrayRef<View> views) {
  return passViews([&] { return Views(views); });
}

Views Carried::viewsOf(RegSpan regs) {
  Emitter &emit = in.emit;
  Views views;
  for (auto [type, holder] : llvm::zip(types, holders)) {
    if (!isSmallVector(type)) {
      views.emplace_back(viewOfWords(in, type, regs)).holder = holder;
      continue;
    }
    const View &view = views.emplace_back(
        View::inRegisters(emit, Element(type), sizesOf(type)));
    forEachPiece(type, [&](int64_t first, unsigned lanes) {
      storeAt(in, view, emit.ramp(emit.index(first), emit.index(1), lanes),
              withKeptExtra(in, {regs[0], regs[1], regs[2]}));
      regs = regs.drop_front(3);
    });
  }
  return views;
}

void Carried::receive(RegSpan regs, ValueRange values) {
  in.withOwnTemporaries([&] {
    Views views = viewsOf(regs);
    for (const View &view : views)
      if (view.holder != noIndex && !view.isBuffer)
        in.makeTemporary(view.holder);
    in.defineFields(values, views);
  });
}

void Join::leadFrom(Region &region, Translator &in) {
  if (region.empty())
    return jump({});
  in.translateRegion(region,
                     [&](Operation *yield) { jump(yield->getOperands()); });
}

void Join::defineResults() {
  emit.begin(label);
  receive(emit.op->getResults());
}

StackScope::StackScope(Translator &in, Region &region)
    : in(in), site(in.site()) {
  // A kernel's private buffers are arguments of its body.
  if (!in.isInKernel && !region
                             .walk([](Operation *op) {
                               return isa<memref::AllocaOp, LLVM::AllocaOp>(op)
                                          ? WalkResult::interrupt()
                                          : WalkResult::advance();
                             })
                             .wasInterrupted())
    return;
  height = in.emit.callRuntime(
      {.body =
           [](Frame &frame, const uint64_t *, uint64_t *result) {
             *result = frame.machine.memory.stackHeight();
           },
       .model = {ModelKind::StackHeight}},
      {}, RegType::index())[0];
}

void StackScope::end(ValueRange leaving) const {
  Views buffers;
  for (Value value : leaving)
    if (isa<BaseMemRefType>(value.getType()))
      buffers.push_back(in.view(value));
  if (height.isNull() && buffers.empty())
    return;
  if (in.program.isForProof) {
    if (!height.isNull())
      callModel(in, {ModelKind::EndScope}, height);
    for (const View &buffer : buffers)
      callModel(in, {ModelKind::CheckAlive}, buffer.storage);
    return;
  }
  callHost(in, buffers, height.isNull() ? in.emit.index(INT64_MAX) : height, {},
           [site = site](HostCall &call) {
             call.memory.endScope(call.numbers[0], site, call.views);
           });
}

SmallVector<RegType> callWordsOf(TypeRange types) {
  SmallVector<RegType> words;
  for (Type type : fieldTypesOf(types))
    words.append(wordTypesOf(Descriptor::of(type)));
  return words;
}

static Regs passViewsToCall(Translator &in, TypeRange types,
                            function_ref<Views()> takeViews) {
  Regs words;
  Regs storages;
  SmallVector<unsigned> emptied = in.collectTemporaries([&] {
    Views views = takeViews();
    for (auto [view, type] : llvm::zip(views, fieldTypesOf(types))) {
      if (isShaped(type)) {
        view = inRowMajorStorage(in, view);
        storages.push_back(view.storage);
      }
      appendWords(in, view, words);
    }
  });
  if (!storages.empty())
    in.emit.callForBookkeeping(
        [emptied, count = storages.size()](Frame &frame, const uint64_t *words,
                                           uint64_t *) {
          for (uint64_t word : ArrayRef(words, count))
            frame.machine.passed.push_back(storageOf(word));
          for (unsigned holder : emptied)
            frame.holders[holder] = nullptr;
        },
        storages);
  return words;
}

Regs passToCall(Translator &in, ValueRange values) {
  return passViewsToCall(in, values.getTypes(),
                         [&] { return in.takeFields(values); });
}

Regs passToCall(Translator &in, ArrayRef<Field> fields) {
  return passViewsToCall(in, typesOf(fields), [&] {
    return llvm::map_to_vector<2>(fields, std::mem_fn(&Field::view));
  });
}

Views receiveViewsFromCall(Translator &in, RegSpan words, TypeRange types) {
  Views views;
  SmallVector<unsigned> holders;
  for (Type type : fieldTypesOf(types)) {
    View &view = views.emplace_back(viewOfWords(in, type, words));
    if (isShaped(type))
      holders.push_back(view.holder = addHolderFor(in, type));
  }
  if (!holders.empty())
    in.emit.callForBookkeeping(
        [holders](Frame &frame, const uint64_t *, uint64_t *) {
          for (auto [holder, storage] :
               llvm::zip_equal(holders, frame.machine.passed))
            frame.holders[holder] = std::move(storage);
          frame.machine.passed.clear();
        },
        {});
  return views;
}

void receiveFromCall(Translator &in, RegSpan words, ValueRange values) {
  in.defineFields(values, receiveViewsFromCall(in, words, values.getTypes()));
}

static Views takeResults(Translator &in, ValueRange values) {
  Views results;
  for (Value value : values) {
    for (View &view : in.takeFields(value)) {
      // The elements in registers do not know which op wrote them.
      if (Operation *writer = value.getDefiningOp();
          writer && view.needsConstantIndices()) {
        llvm::SaveAndRestore inWriter(in.emit.op, writer);
        View written = allocate(in, view.element, view.sizes);
        copy(in, view, written);
        view = written;
      }
      results.push_back(view);
    }
  }
  return results;
}

Regs returnFromCall(Translator &in, Operation *exit, const StackScope &scope) {
  scope.end(exit->getOperands());
  Regs words = passViewsToCall(in, exit->getOperandTypes(), [&] {
    return takeResults(in, exit->getOperands());
  });
  words.push_back(in.emit.tag(in.site()));
  return words;
}

} // namespace slicewise::execution

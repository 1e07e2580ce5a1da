#include "execution/translate/HostCalls.h"

#include "execution/translate/Elements.h"
#include "execution/translate/ForProof.h"

using namespace mlir;

namespace slicewise::execution {

Descriptor appendWords(Translator &in, const View &view, Regs &words) {
  using enum Descriptor::Form;
  if (view.needsConstantIndices())
    return appendWords(in, inStorage(in, view), words);
  if (view.isUnranked) {
    words.push_back(view.storage);
    return {Unranked, 0, view.element};
  }
  if (view.isInRegisters())
    for (Emitter::Lane part : view.cells->front())
      words.push_back(view.emitter().pack(part));
  else
    words.append({view.storage, view.offset, view.byteShift});
  words.append(view.sizes);
  if (!view.isInRegisters())
    words.append(view.strides);
  return {view.isInRegisters() ? Splat : Strided, view.rank(), view.element};
}

SmallVector<RegType> wordTypesOf(const Descriptor &descriptor) {
  if (!descriptor.hasStorage())
    return {regTypeOf(descriptor.element), RegType::tag(),
            RegType::integer(32)};
  SmallVector<RegType> types(descriptor.wordCount(), RegType::index());
  types[0] = RegType::storage();
  return types;
}

View viewOfWords(Translator &in, Type type, RegSpan &words) {
  Descriptor descriptor = Descriptor::of(type);
  RegSpan own = words.take_front(descriptor.wordCount());
  words = words.drop_front(own.size());
  Emitter &emit = in.emit;
  if (!descriptor.hasStorage())
    return View::splat(descriptor.element,
                       withKeptExtra(in, {own[0], own[1], own[2]}), {});
  View view{.element = descriptor.element,
            .offset = emit.index(0),
            .storage = own[0],
            .byteShift = emit.index(-1),
            .isBuffer = isa<BaseMemRefType>(type),
            .isUnranked = descriptor.form == Descriptor::Form::Unranked};
  if (view.isUnranked)
    return view;
  view.offset = own[1];
  if (view.isBuffer && in.program.allowsByteViews)
    view.byteShift = own[2];
  view.sizes = Regs(own.slice(3, descriptor.rank));
  view.strides = Regs(own.take_back(descriptor.rank));
  for (Reg size : view.sizes)
    emit.assumeBetween(size, 0, INT64_MAX);
  View stated = withStatedLayout(view, type);
  if (in.program.isForProof) {
    view.sizes = stated.sizes;
    return view.isBuffer ? view
                         : viewOfStorage(in, view.storage, view.element,
                                         view.sizes, /*isBuffer=*/false);
  }
  if (!view.isBuffer)
    stated.strides = rowMajorStrides(stated.sizes);
  return stated;
}

unsigned addHolderFor(Translator &in, Type type) {
  return !isShaped(type)             ? noIndex
         : isa<BaseMemRefType>(type) ? in.emit.addHolder()
                                     : in.addTemporary();
}

Views callHost(Translator &in, ArrayRef<View> views, RegSpan numbers,
               TypeRange results, HostFunction body) {
  Regs operands;
  SmallVector<Descriptor, 2> inputs;
  for (const View &view : views)
    inputs.push_back(appendWords(in, view, operands));
  llvm::append_range(operands, numbers);
  SmallVector<std::pair<Descriptor, unsigned>, 1> outputs;
  SmallVector<RegType> types;
  for (Type type : results) {
    outputs.emplace_back(Descriptor::of(type), addHolderFor(in, type));
    types.append(wordTypesOf(outputs.back().first));
  }
  Regs returned = in.emit.callRuntime(
      {[inputs, outputs, count = numbers.size(), body = std::move(body)](
           Frame &frame, const uint64_t *operands, uint64_t *results) {
         HostCall call{frame.machine, frame.machine.memory};
         for (const Descriptor &input : inputs)
           call.views.push_back(input.read(operands));
         call.numbers = {reinterpret_cast<const int64_t *>(operands), count};
         body(call);
         for (auto [output, value] : llvm::zip_equal(outputs, call.results))
           if (StorageRef storage =
                   output.first.write(std::move(value), results))
             frame.holders[output.second] = std::move(storage);
       },
       static_cast<int64_t>(100 * (1 + views.size() + results.size()))},
      operands, types);
  RegSpan words = returned;
  Views values;
  for (auto [type, output] : llvm::zip(results, outputs))
    values.emplace_back(viewOfWords(in, type, words)).holder = output.second;
  return values;
}

void noteAmbiguityIf(Translator &in, Reg condition, std::string_view why) {
  in.emit.ifThen(condition, [&] {
    callHost(in, {}, {}, {},
             [why](HostCall &call) { call.memory.ambiguity = why; });
  });
}

void defineByHost(Translator &in, ArrayRef<View> views, RegSpan numbers,
                  HostFunction body) {
  Operation *op = in.emit.op;
  for (auto [result, value] : llvm::zip(
           op->getResults(),
           callHost(in, views, numbers, op->getResultTypes(), std::move(body))))
    in.define(result, value);
}

} // namespace slicewise::execution

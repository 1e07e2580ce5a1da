#include "api/RunOutputs.h"

#include "execution/observe/Summary.h"
#include "execution/runtime/Data.h"
#include "execution/runtime/Layout.h"
#include "execution/translate/Global.h"

using namespace mlir;

namespace slicewise::api {

using namespace execution;

ShownValue RunOutput::show(const Sites &sites, int64_t mostElements) const {
  ShownValue shown{.name = name,
                   .summary = summaryOf({type, value}, sites,
                                        limits::maxQuicklyScannedElements)};
  Element element(type);
  int64_t parts = element.isComplexPart() ? 2 : 1;
  int64_t position = 0;
  bool isUndefined = false;
  forEachAddress(value, [&](int64_t address) {
    isUndefined |= !value.get(address).isDefined();
    if (++position % parts == 0)
      shown.undefinedCount += std::exchange(isUndefined, false);
  });
  llvm::raw_string_ostream out(shown.attribute);
  if (Attribute attribute = value.count() / parts <= mostElements
                                ? attributeOf(value, type)
                                : nullptr) {
    AsmState state(type.getContext(),
                   OpPrintingFlags().printLargeElementsAttrWithHex(-1));
    attribute.print(out, state);
  } else if (isShaped(type)) {
    out << "dense_resource<__elided__> : " << tensorTypeOf(value, element);
  } else {
    out << '"' << element.spell(value.at({}).bits) << "\" : " << type;
  }
  return shown;
}

std::vector<RunOutput> outputsOf(const Execution &run) {
  const Program &program = run.machine->program;
  func::FuncOp entry = program.entryOp();
  auto ofCall = [&](size_t number, size_t count) {
    return run.finishedCalls == 1
               ? ""
               : llvm::formatv(" of call {0}", number / count + 1).str();
  };
  auto keyOf = [&](const char *prefix, size_t number, size_t count) {
    return number / count + 1 == run.finishedCalls
               ? prefix + std::to_string(number % count)
               : "";
  };
  std::vector<RunOutput> outputs;
  for (auto [number, value] : llvm::enumerate(run.results)) {
    size_t count = entry.getNumResults();
    outputs.push_back(
        {"result " + std::to_string(number % count) + ofCall(number, count),
         keyOf("result", number, count), value,
         entry.getResultTypes()[number % count],
         /*isResult=*/true});
  }
  auto addBuffer = [&](std::string name, std::string key, const Shaped &buffer,
                       Type type, Site initial) {
    if (buffer.storage && !buffer.storage->isFreed)
      outputs.push_back({std::move(name), std::move(key), buffer, type,
                         /*isResult=*/false,
                         buffer.storage->wasWrittenApartFrom(initial)});
  };
  for (auto [number, buffer] : llvm::enumerate(run.arguments)) {
    size_t count = entry.getNumArguments();
    BlockArgument argument = entry.getArgument(number % count);
    std::string unnamed = "argument " + std::to_string(number % count);
    addBuffer(program.nameOf(argument, unnamed.c_str()) + ofCall(number, count),
              keyOf("arg", number, count), buffer, argument.getType(), 0);
  }
  for (const auto &[name, buffer] : run.machine->globals)
    if (buffer.storage->kind == Storage::Kind::Global)
      if (std::optional<Global> global = Global::named(name, program))
        addBuffer("@" + name, "@" + name, buffer, global->type,
                  buffer.storage->madeAt);
  for (const auto &[key, buffers] : run.machine->opaque.givenBuffers)
    for (const OpaqueState::GivenBuffer &given : buffers)
      addBuffer("the buffer that " + given.opaque->name + " gives", "",
                given.buffer,
                RankedTensorType::get(given.buffer.sizes, given.element.type()),
                given.site);
  return outputs;
}

} // namespace slicewise::api

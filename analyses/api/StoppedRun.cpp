#include "api/StoppedRun.h"

#include "api/SavedArrays.h"
#include "execution/observe/Summary.h"
#include "execution/runtime/GpuLaunch.h"
#include "execution/runtime/Layout.h"
#include "parse/StandIns.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using namespace mlir;

namespace slicewise::api {

using namespace execution;

Span placeOfStatement(Operation *op, const RunnableText::Function &function) {
  const parse::SourceMap &map = function.chunk->parsed.map();
  Span span = map.headSpan(op);
  if (!map.isWritten(op) && op->getPrevNode()) {
    const text::Tokens &tokens = map.syntax().tokens;
    span =
        tokens.span(tokens.rangeOf(map.statementSpan(op->getPrevNode())).end);
  }
  return function.chunk->placed.origins.toOrigin(span);
}

StoppedRun::StoppedRun(const RunnableText::Function &function,
                       const Controller &controller, int64_t &lastId)
    : function(function), machine(controller.stoppedCall()->frame.machine),
      lastId(lastId) {
  const Program &program = machine.program;
  // A thread counts its own calls.
  int64_t threadCalls = machine.launch ? machine.callDepth : 0;
  for (const CallState *call = controller.stoppedCall(); call;
       call = call->caller, --threadCalls) {
    Operation *op = controller.statementOf(*call);
    if (!op)
      continue;
    std::string owner =
        "@" + op->getParentOfType<FunctionOpInterface>().getName().str();
    auto add = [&](const std::string &where) {
      stack.push_back(
          {{++lastId, owner + where, placeOfStatement(op, function)},
           call,
           op,
           threadCalls > 0});
    };
    for (const FaultNote &iteration : call->iterations()) {
      // The loops that a decomposition makes are not the author's.
      Operation *loop = program.originalOf(iteration.op);
      if (!loop->isProperAncestor(op))
        continue;
      add(", " + iteration.brief);
      op = loop;
    }
    add(threadCalls == 1 ? ", " + machine.launch->describeRunningThread() : "");
  }
}

std::vector<DebugFrame> StoppedRun::frames() const {
  auto shown = llvm::map_range(stack, std::mem_fn(&Frame::shown));
  return {shown.begin(), shown.end()};
}

llvm::Expected<const StoppedRun::Frame *>
StoppedRun::frameOf(int64_t id) const {
  auto frame = llvm::find_if(
      stack, [&](const Frame &any) { return any.shown.id == id; });
  if (frame == stack.end())
    return llvm::createStringError("this stop has no frame " + Twine(id));
  return &*frame;
}

llvm::Expected<std::vector<DebugVariable>> StoppedRun::scopes(int64_t id) {
  const Frame *frame = nullptr;
  if (llvm::Error error = frameOf(id).moveInto(frame))
    return error;
  const Program &program = machine.program;
  std::vector<Member> values;
  for (Value value : valuesInScopeOf(frame->statement))
    if (std::string name = program.nameOf(value);
        !name.empty() && program.probes->placeOf(frame->call->function, value))
      values.push_back({name, value});
  std::vector<Member> indices;
  if (auto loops = frame->statement->getParentOfType<linalg::LinalgOp>())
    for (unsigned dim = 0; dim < loops.getNumLoops(); ++dim)
      indices.push_back({"d" + std::to_string(dim)});
  if (frame->isInThread)
    for (StringRef name : gpuIdNames)
      indices.push_back({name.str()});
  std::vector<Member> globals;
  globals.reserve(machine.globals.size());
  for (const auto &[name, buffer] : machine.globals)
    globals.push_back({"@" + name});

  std::vector<DebugVariable> all;
  auto add = [&](const char *name, ArrayRef<Member> members) {
    if (members.empty() && !all.empty())
      return;
    handles[++lastId] = Group{frame, members};
    all.push_back(
        {.name = name, .reference = lastId, .namedCount = std::ssize(members)});
  };
  ArrayRef<Member> latest =
      ArrayRef(values).take_back(limits::maxListedVariables);
  add("Values", latest);
  add("Earlier values", ArrayRef(values).drop_back(latest.size()));
  add("Indices", indices);
  add("Globals", globals);
  return all;
}

llvm::Expected<Datum> StoppedRun::read(StringRef text,
                                       const Frame &frame) const {
  llvm::Expected<Expression> expression =
      Expression::parse(text, frame.statement, machine.program);
  if (!expression)
    return expression.takeError();
  return expression->evaluate(*frame.call);
}

llvm::Expected<DebugVariable> StoppedRun::evaluate(StringRef expression,
                                                   int64_t id) {
  const Frame *frame = nullptr;
  Datum datum;
  if (llvm::Error error = frameOf(id).moveInto(frame))
    return error;
  if (llvm::Error error = read(expression, *frame).moveInto(datum))
    return error;
  std::string text = expression.trim().str();
  return variableOf(text, text, std::move(datum),
                    /*isWhole=*/!expression.contains('['),
                    limits::maxScannedElements);
}

/// Gives the layout of a buffer, in elements of its type.
static std::pair<int64_t, Indices> layoutOf(const Datum &buffer) {
  Indices lanes = laneSizesOf(buffer.type);
  int64_t cells = std::max<int64_t>(productOf(lanes), 1);
  return {buffer.value.offset / cells,
          llvm::map_to_vector<4>(
              IndexSpan(buffer.value.strides).drop_back(lanes.size()),
              [&](int64_t stride) { return stride / cells; })};
}

DebugVariable StoppedRun::variableOf(std::string name, std::string expression,
                                     Datum datum, bool isWhole,
                                     int64_t mostScanned) {
  DebugVariable variable{std::move(name),
                         summaryOf(datum, machine.program.sites, mostScanned),
                         {},
                         expression};
  bool isReadable = datum.obstacle().empty();
  if (isWhole || datum.shape().empty())
    variable.type = parse::withoutStandIns(
        llvm::formatv("{0}", isWhole ? datum.type : scalarTypeOf(datum.type)));
  if (isWhole && isa<BaseMemRefType>(datum.type) &&
      (datum.value.offset != 0 || !datum.value.isRowMajor())) {
    auto [offset, strides] = layoutOf(datum);
    variable.value += llvm::formatv(", offset {0}, strides {1}", offset,
                                    spellIndices(strides));
  }
  variable.isArray = isReadable && !datum.shape().empty();
  Array array{std::move(datum), std::move(expression), isWhole};
  array.end = variable.indexedCount =
      variable.isArray ? array.datum.shape().front() : 0;
  variable.namedCount = !array.datum.fields.empty()
                            ? std::ssize(array.datum.fields)
                        : !isWhole                              ? 0
                        : isa<BaseMemRefType>(array.datum.type) ? 3
                                                                : 0;
  variable.namedCount +=
      isWhole && variable.isArray &&
      array.datum.value.count() > limits::maxQuicklyScannedElements;
  if (variable.isArray || variable.namedCount > 0)
    handles[variable.reference = ++lastId] = std::move(array);
  return variable;
}

std::vector<DebugVariable> StoppedRun::namedChildrenOf(const Array &array) {
  const Datum &datum = array.datum;
  std::vector<DebugVariable> named;
  for (auto [number, field] : llvm::enumerate(datum.fields))
    named.push_back(variableOf("field " + std::to_string(number), "", field,
                               /*isWhole=*/true));
  if (!array.isWhole)
    return named;
  if (isa<BaseMemRefType>(datum.type)) {
    auto [offset, strides] = layoutOf(datum);
    named.push_back({"sizes", spellIndices(IndexSpan(datum.value.sizes)
                                               .take_front(strides.size()))});
    named.push_back({"offset", std::to_string(offset)});
    named.push_back({"strides", spellIndices(strides)});
  }
  if (array.end > 0 && datum.value.count() > limits::maxQuicklyScannedElements)
    named.push_back({"summary", summaryOf(datum, machine.program.sites,
                                          limits::maxScannedElements)});
  return named;
}

std::vector<DebugVariable> StoppedRun::indexedChildrenOf(const Array &array,
                                                         ChildRange range) {
  int64_t begin = array.begin + std::min(range.start, array.end - array.begin);
  int64_t count = range.count > 0 ? std::min(range.count, array.end - begin)
                                  : array.end - begin;
  // A client that does not ask for pages gets them all the same.
  int64_t step = 1;
  while ((count - 1) / step >= (range.count > 0
                                    ? limits::maxVariablesPerPage
                                    : limits::maxVariablesPerPage / 10))
    step *= 100;
  std::vector<DebugVariable> indexed;
  for (int64_t done = 0; done < count; done += std::min(step, count - done)) {
    int64_t index = begin + done;
    if (step > 1) {
      int64_t length = std::min(step, count - done);
      handles[++lastId] = Array{array.datum, array.expression,
                                /*isWhole=*/false, index, index + length};
      indexed.push_back(
          {.name = llvm::formatv("[{0}..{1}]", index, index + length - 1),
           .reference = lastId,
           .indexedCount = length});
      continue;
    }
    std::string name = spellIndices(index);
    indexed.push_back(variableOf(
        name, array.expression.empty() ? "" : array.expression + name,
        array.datum.part(index), /*isWhole=*/false));
  }
  return indexed;
}

llvm::Expected<std::vector<DebugVariable>>
StoppedRun::children(int64_t reference, ChildRange range) {
  auto handle = handles.find(reference);
  if (handle == handles.end())
    return llvm::createStringError("this stop has no variable " +
                                   Twine(reference));
  std::vector<DebugVariable> all;
  if (const auto *array = std::get_if<Array>(&handle->second)) {
    // A page of a tensor is one of its elements.
    if (range.wantsNamed && (!range.wantsIndexed || array->end == 0 ||
                             (range.start == 0 && range.count == 0)))
      all = namedChildrenOf(*array);
    if (range.wantsIndexed)
      llvm::append_range(all, indexedChildrenOf(*array, range));
    return all;
  }
  const auto &[frame, members] = std::get<Group>(handle->second);
  ArrayRef<Member> page = ArrayRef(members).drop_front(
      std::min<size_t>(range.start, members.size()));
  for (const auto &[name, value] :
       page.take_front(!range.wantsNamed ? 0
                       : range.count > 0 ? range.count
                                         : page.size())) {
    std::optional<Datum> datum =
        value ? readValue(*frame->call, value)
              : llvm::expectedToOptional(read(name, *frame));
    if (!datum)
      continue;
    all.push_back(variableOf(name, name, std::move(*datum), /*isWhole=*/true));
    if (value)
      all.back().definition = function.chunk->placed.origins.toOrigin(
          function.chunk->parsed.map().definitionSpan(value));
  }
  return all;
}

llvm::Expected<SavedArrays> StoppedRun::save(int64_t reference, bool widens) {
  auto handle = handles.find(reference);
  const Array *array =
      handle == handles.end() ? nullptr : std::get_if<Array>(&handle->second);
  if (!array || !array->datum.obstacle().empty())
    return llvm::createStringError(
        "this stop has no tensor, vector or buffer " + Twine(reference));
  SavedArrays saved;
  saveArray("value", array->datum.value, Element(array->datum.type), widens,
            saved);
  return saved;
}

} // namespace slicewise::api

#include "service/Comparing.h"

#include "equivalence/RunComparison.h"
#include "service/RunnableText.h"
#include "service/Running.h"

using namespace mlir;

namespace slicewise {
namespace {

using Source = RunnableText::Function;

class TextComparer {
public:
  TextComparer(const CompareRequest &request, const Workbench &bench)
      : request(request), bench(bench), before(bench.context, request.content),
        after(bench.context, request.after) {}

  llvm::Expected<CompareResult> run() {
    CompareResult result;
    StringRef wanted = request.settings.function;
    for (auto [text, side] :
         {std::pair(&before, "before"), std::pair(&after, "after")})
      if (!wanted.empty() && !text->find(wanted))
        return llvm::createStringError("in the version " + Twine(side) + ", " +
                                       text->describeMissing(wanted));
    std::vector<const Source *> paired;
    for (const Source &function : before.functions)
      if (!after.find(function.name))
        result.onlyBefore.push_back(function.name);
      else if (wanted.empty() || function.name == wanted)
        paired.push_back(&function);
    for (const Source &function : after.functions)
      if (!before.find(function.name))
        result.onlyAfter.push_back(function.name);
    if (!request.settings.arguments.empty() && paired.size() > 1)
      return llvm::createStringError(
          "the arguments are for one function; choose it with --function");
    if (before.syntaxError)
      result.beforeError = before.describe(*before.syntaxError);
    if (after.syntaxError)
      result.afterError = after.describe(*after.syntaxError);

    if (request.pairs.empty())
      for (const Source *function : paired)
        result.functions.push_back(headingOf(*function));
    for (size_t pair : request.pairs) {
      llvm::Expected<FunctionComparison> comparison =
          compare(*paired[pair], request.settings);
      if (!comparison)
        return comparison.takeError();
      if (comparison->agreement == Agreement::Differs && wanted.empty())
        weighCallers(*paired[pair], *comparison);
      result.functions.push_back(std::move(*comparison));
    }
    return result;
  }

private:
  FunctionComparison headingOf(const Source &earlier) const {
    const Source &later = *after.find(earlier.name);
    return {.replay = {earlier.name},
            .before = earlier.spanOf(earlier.op),
            .after = later.spanOf(later.op)};
  }

  static size_t countNamesakes(const RunnableText &text,
                               const Source &function) {
    size_t count = 1;
    while (text.find(
        llvm::formatv("{0}#{1}", func::FuncOp(function.op).getName(), count + 1)
            .str()))
      ++count;
    return count;
  }

  llvm::Expected<FunctionComparison> compare(const Source &earlier,
                                             const RunSettings &settings) {
    ++bench.progress.steps;
    const Source &later = *after.find(earlier.name);
    FunctionComparison result = headingOf(earlier);
    for (auto [function, side, notes] :
         {std::tuple(&earlier, "before", &result.beforeNotes),
          std::tuple(&later, "after", &result.afterNotes)}) {
      if (std::optional<Note> error = function->firstError()) {
        result.message = llvm::formatv("the version {0} has an error: {1}",
                                       side, error->message);
        notes->push_back(*error);
        return result;
      }
    }
    if (countNamesakes(before, earlier) != countNamesakes(after, later)) {
      result.message =
          "the two do not have equally many functions of this name";
      return result;
    }
    if (llvm::Expected<interpreter::Input> suitsLater = later.inputOf(settings);
        !suitsLater)
      return suitsLater.takeError();
    llvm::Expected<interpreter::Input> given = earlier.inputOf(settings);
    if (!given)
      return given.takeError();

    std::unique_ptr<interpreter::Program> first = earlier.translate();
    std::unique_ptr<interpreter::Program> second = later.translate();
    RunComparison comparison = compareByRunning(
        *first, *second, *given, effortOf(settings, bench.progress));
    result.agreement = comparison.agreement;
    result.message = comparison.message;
    result.inputCount = comparison.inputCount;
    result.tally = comparison.tally;
    result.beforeNotes = earlier.notesOf(comparison.before, *first);
    result.afterNotes = later.notesOf(comparison.after, *second);
    if (comparison.agreement == Agreement::Differs)
      result.replay = earlier.replayOf(comparison.input, settings);
    result.replay.isOpaque =
        !first->opaqueOps.empty() || !second->opaqueOps.empty();
    if (first->lacks.empty() && second->lacks.empty())
      for (const interpreter::Program *program : {first.get(), second.get()})
        for (std::string &remark : remarksOn(*program))
          if (!llvm::is_contained(result.remarks, remark))
            result.remarks.push_back(std::move(remark));
    return result;
  }

  /// The public functions that lead to a private one.
  static llvm::SetVector<Operation *> publicCallersOf(func::FuncOp function) {
    llvm::SetVector<Operation *> reached;
    reached.insert(function);
    for (size_t next = 0; next < reached.size(); ++next) {
      auto callee = cast<func::FuncOp>(reached[next]);
      if (!callee.isPublic())
        callee->getParentOp()->walk([&](func::CallOp call) {
          if (auto caller = call->getParentOfType<func::FuncOp>();
              caller && call.getCallee() == callee.getName())
            reached.insert(caller);
        });
    }
    reached.remove_if(
        [](Operation *op) { return !cast<func::FuncOp>(op).isPublic(); });
    return reached;
  }

  /// A pass may fit a private function to the calls that there are.
  void weighCallers(const Source &function, FunctionComparison &comparison) {
    llvm::SetVector<Operation *> callers = publicCallersOf(function.op);
    if (callers.empty() || callers.contains(function.op))
      return;
    for (const Source &caller : before.functions)
      if (callers.contains(caller.op) && after.find(caller.name) &&
          llvm::cantFail(compare(caller, request.settings)).agreement ==
              Agreement::Differs)
        return;
    comparison.agreement = Agreement::Undecided;
    comparison.message +=
        "; but it is private, and no caller was seen to differ";
    comparison.replay = {function.name};
  }

  const CompareRequest &request;
  const Workbench &bench;
  RunnableText before;
  RunnableText after;
};

} // namespace

llvm::Expected<CompareResult> compareFunctions(const CompareRequest &request,
                                               const Workbench &bench) {
  return TextComparer(request, bench).run();
}

} // namespace slicewise

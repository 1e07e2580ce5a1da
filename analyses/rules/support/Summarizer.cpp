#include "rules/support/Summarizer.h"

#include "proof/control/Gpu.h"
#include "proof/control/Order.h"
#include "proof/symbolic/BlockingGuards.h"
#include "rules/support/Overruns.h"
#include "support/Limits.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace slicewise::rules {

using namespace proof;

namespace {

class Summarizer {
public:
  Summarizer(FunctionOpInterface function, const Facts &facts)
      : function(function), facts(facts), model(facts.model),
        substitute(model.variables, variables) {}

  /// Adds the faults that the statements have for some arguments.
  void addNeeds(const Sink &sink) {
    for (Operation *op : facts.parsed.ownedOps().drop_front())
      if (model.isReadable(op) && !sink.hasFault(op) &&
          model.functionAround(op) == function)
        addNeedsOf(op);
  }

  void addNeedsOf(Operation *op) {
    std::optional<Footprint> footprint = Footprint::ofSliceOrAccess(op, model);
    if (!footprint)
      footprint = Footprint::ofView(op, model);
    if (footprint && !footprint->isUpperBound)
      for (const DimAccess &access : footprint->accesses)
        add(footprint->makeGoal(access, model.variables), [&] {
          return CalleeFault{.rule = ruleAgainst(*footprint),
                             .severity = severityOf(*footprint),
                             .subject = subjectOf(op),
                             .overrun =
                                 Overrun::of(*footprint, access, facts.map)};
        });
    for (const ShapeConstraint &constraint : shapeConstraintsOf(op, model))
      add(constraint.makeGoal(op), [&] {
        return CalleeFault{.rule = RuleId::ShapeMismatch,
                           .subject = subjectOf(op),
                           .mismatch = Mismatch::of(constraint, facts.map)};
      });
    if (const Call *call = facts.calls.at(op))
      for (const CalleeFault &calleeFault : call->calleeFaults)
        add(call->makeGoal(calleeFault), [&] { return calleeFault; });
  }

  void addEffectsOn(BlockArgument argument) {
    if (facts.contents.writersOf(argument).empty())
      placed.summary.readOnly.push_back(argument.getArgNumber());
    const auto *uses = facts.buffers.uses().find(argument);
    if (uses == facts.buffers.uses().end())
      return;
    for (const BufferUse &use : uses->second) {
      if (use.action == BufferAction::Escape || facts.lifetimes.faultAt(use.op))
        continue;
      Formula when = allOf({use.when, use.inCallee});
      if (use.action != BufferAction::ReadFirst)
        add(use.action, argument, use.op, when);
      if (!wants(BufferAction::ReadFirst, argument))
        continue;
      SmallVector<OpOperand *, 2> read = facts.contents.readBy(use.op);
      for (OpOperand &operand : use.op->getOpOperands())
        if (operand.get() == use.buffer &&
            (use.action == BufferAction::ReadFirst ||
             llvm::is_contained(read, &operand)))
          if (std::optional<Unwritten> unwritten =
                  facts.contents.unwrittenIn(operand);
              unwritten && unwritten->origin == argument)
            add(BufferAction::ReadFirst, argument, use.op,
                allOf({when, unwritten->when}));
    }
  }

  void addResults() {
    SmallVector<func::ReturnOp> returns(
        function.getFunctionBody().getOps<func::ReturnOp>());
    if (returns.size() != 1 || facts.lifetimes.faultAt(returns.front()))
      return;
    std::vector<Summary::Result> results;
    for (Value value : returns.front().getOperands())
      results.push_back(isBuffer(value) ? resultOf(value) : Summary::Result());
    if (llvm::any_of(results, [](const Summary::Result &result) {
          return result.storage != Storage::Unknown;
        }))
      placed.summary.results = std::move(results);
  }

  PlacedSummary take() {
    placed.summary.variables = variables.all();
    return std::move(placed);
  }

private:
  std::string subjectOf(Operation *op) {
    return llvm::formatv("the {0} in @{1}", op->getName().stripDialect(),
                         function.getName());
  }

  size_t siteOf(Operation *op) {
    placed.sites.push_back(facts.map.nameSpan(op));
    return placed.sites.size();
  }

  std::optional<Summary::Input> inputOf(Variable unknown) {
    using Kind = Summary::Input::Kind;
    if (std::optional<unsigned> dim = model.gridDimOf(unknown))
      return isKernelFunction(function)
                 ? std::optional(
                       Summary::Input{0, function.getNumArguments() + *dim})
                 : std::nullopt;
    auto argument = dyn_cast_if_present<BlockArgument>(model.originOf(unknown));
    // A kernel's own buffers follow its arguments.
    if (!argument || argument.getOwner() != &function.front() ||
        argument.getArgNumber() >= function.getNumArguments())
      return std::nullopt;
    Summary::Input input{0, argument.getArgNumber()};
    Linear sum = Linear::of(unknown);
    if (auto type = dyn_cast<ShapedType>(argument.getType())) {
      input.kind = Kind::Extent;
      for (; type.hasRank() && input.dim < type.getRank(); ++input.dim)
        if (model.extentOf(argument, input.dim).size == sum)
          return input;
      return std::nullopt;
    }
    if (argument.getType().isInteger(1) &&
        model.conditionOf(argument) == atMost(1, sum))
      input.kind = Kind::Flag;
    return input;
  }

  /// Returns whether the formulas depend only on what a caller can know. If so,
  /// it adds their unknowns to the summary's inputs, so that `substitute` can
  /// translate them.
  bool admit(ArrayRef<Formula> formulas) {
    llvm::SetVector<Variable> all;
    for (const Formula &formula : formulas)
      if (!model.variables.collect(formula, all, limits::maxSummaryVariables))
        return false;
    SmallVector<std::pair<Variable, Summary::Input>> found;
    for (Variable variable : all) {
      if (model.variables.kindOf(variable) != Variables::Kind::Unknown)
        continue;
      std::optional<Summary::Input> input = inputOf(variable);
      if (!input)
        return false;
      found.emplace_back(variable, *input);
    }
    for (auto &[variable, input] : found) {
      input.variable = substitute.copyOf(variable);
      if (admitted.insert(variable).second)
        placed.summary.inputs.push_back(input);
    }
    return true;
  }

  /// Whether no guard on the path blocks a proof of the goal. All arguments
  /// count as involved, because a caller may relate any of them to any other.
  bool hasNoBlockingGuards(ProofGoal goal, const PathCondition &path) {
    llvm::append_range(goal.involved, function.getArguments());
    return findBlockingGuards(goal, path, model).isEmpty();
  }

  void add(const ProofGoal &goal, llvm::function_ref<CalleeFault()> describe) {
    if (placed.summary.calleeFaults.size() >= limits::maxSummaryFaults ||
        model.variables.surely(negated(goal.fault)))
      return;
    CalleeFault calleeFault = describe();
    calleeFault.fault = goal.fault;
    calleeFault.sizes.assign(goal.sizes.begin(), goal.sizes.end());
    PathCondition &path = calleeFault.path = model.pathTo(goal.op);
    path.append(goal.inCallee);
    std::vector<Formula> parts{calleeFault.fault, path.holds()};
    if (known.size() >= limits::maxSummaryFaultAttempts ||
        llvm::is_contained(known, parts))
      return;
    known.push_back(parts);
    std::vector<Linear> sums = calleeFault.numbers();
    llvm::append_range(sums, calleeFault.sizes);
    for (const Loop &loop : path.loops)
      sums.insert(sums.end(), {loop.value, loop.step, loop.distance,
                               loop.lastTrip.value_or(0)});
    for (Linear &sum : sums)
      parts.push_back({Formula::Kind::IsZero, std::move(sum), {}});
    model.variables.budget.earnShare();
    if (neverHolds(goal.fault, path, model.variables) ||
        !hasNoBlockingGuards(goal, path) || !admit(parts))
      return;
    // Assumptions become conditions, because a call whose arguments fail an
    // assertion does not reach the statement.
    llvm::append_range(path.conditions, std::exchange(path.assumptions, {}));
    for (Loop &loop : path.loops)
      if (loop.variable)
        loop.name = facts.map.nameOf(loop.variable);
    calleeFault.site = siteOf(goal.op);
    placed.summary.calleeFaults.push_back(calleeFault.mapped(substitute));
  }

  /// Whether to look for another effect of this kind on the argument. A few
  /// conditional ones are enough, and so is one that always happens.
  bool wants(BufferAction action, BlockArgument argument) {
    return attempts[{static_cast<unsigned>(action), argument}] <
               limits::maxSummaryEffectAttempts &&
           llvm::none_of(
               placed.summary.effects,
               [&](const auto &effect) {
                 return effect.action == action && effect.when == Formula() &&
                        effect.argument == argument.getArgNumber();
               });
  }

  void add(BufferAction action, BlockArgument argument, Operation *op,
           const Formula &when) {
    if (!wants(action, argument))
      return;
    ++attempts[{static_cast<unsigned>(action), argument}];
    PathCondition path = model.pathTo(op);
    std::vector<Formula> parts{hasRun(op, when, {}, model)};
    for (const Guard &assumption : path.assumptions)
      parts.push_back(assumption.holds);
    Formula happens = allOf(std::move(parts));
    // A free in a block that may exit the program is left out, because the
    // function may never return after it.
    auto isBesideOp = [&](const Exit &exit) {
      return exit.op != op && exit.op->getBlock() == op->getBlock();
    };
    if (happens == anyOf({}) ||
        (action == BufferAction::Free &&
         llvm::any_of(model.exits.in(function), isBesideOp)) ||
        !hasNoBlockingGuards({op, {}, {}, happens, {}}, path) ||
        !admit(happens))
      return;
    placed.summary.effects.push_back(
        {action, argument.getArgNumber(), substitute(happens), siteOf(op)});
  }

  Summary::Result resultOf(Value buffer) {
    for (const Alias &alias : facts.buffers.aliasesOf(buffer)) {
      if (alias.when != Formula())
        continue;
      Storage storage = facts.buffers.storageOf(alias.root);
      if (auto argument = dyn_cast<BlockArgument>(alias.root);
          argument && storage == Storage::Argument)
        return {storage, argument.getArgNumber()};
      // A return counts as a writer, so a heap buffer with no other writer is
      // returned unwritten.
      if (storage >= Storage::Global ||
          (storage == Storage::Heap &&
           facts.contents.writersOf(alias.root).size() == 1 &&
           isa<func::ReturnOp>(facts.contents.writersOf(alias.root)[0].op())))
        return {storage};
    }
    return {};
  }

  FunctionOpInterface function;
  const Facts &facts;
  Model &model;
  Variables variables;
  Substitution substitute;
  DenseSet<Variable> admitted;
  /// The fault and the path condition of each precondition tried so far.
  std::vector<std::vector<Formula>> known;
  DenseMap<std::pair<unsigned, Value>, size_t> attempts;
  PlacedSummary placed;
};

} // namespace

/// Returns the unit's function, or null if it has no body or has an error.
static FunctionOpInterface summarizedFunction(const Facts &facts,
                                              const Sink &sink) {
  ArrayRef<Operation *> ops = facts.parsed.ownedOps();
  auto function =
      ops.empty() ? nullptr : dyn_cast<FunctionOpInterface>(ops.front());
  if (!function || !facts.parsed.syntaxErrors().empty() ||
      llvm::any_of(ops, [&](Operation *op) { return sink.hasError(op); }) ||
      function.isExternal())
    return nullptr;
  return function;
}

static PlacedSummary summarizeKernel(const Facts &facts, const Sink &sink,
                                     ArrayRef<CalleeSummary> callees) {
  const text::Unit &unit = facts.parsed.unit();
  PlacedSummary placed;
  if (unit.isAbridged || unit.text.size() > limits::maxLaunchedKernelBytes)
    return placed;
  KernelText &kernel = placed.summary.kernel.emplace();
  kernel.text = unit.text;
  kernel.isExcerpt = unit.isExcerpt;
  for (Span part : unit.owned)
    kernel.owned.emplace_back(part.begin, part.end);
  for (const CalleeSummary &callee : callees)
    kernel.callees.emplace_back(callee.header.begin, callee.header.end,
                                callee.encoded);
  for (const Report &report : sink.reports)
    if (report.finding.severity == Severity::Warning)
      kernel.faults.emplace_back(report.finding.rule,
                                 report.finding.statement.begin);
  for (Operation *op : facts.parsed.ownedOps())
    placed.sites.push_back(facts.map.nameSpan(op));
  return placed;
}

PlacedSummary summarize(const Facts &facts, const Sink &sink,
                        ArrayRef<CalleeSummary> callees) {
  FunctionOpInterface function = summarizedFunction(facts, sink);
  if (function && isKernelFunction(function))
    return summarizeKernel(facts, sink, callees);
  if (!isa_and_nonnull<func::FuncOp>(function.getOperation()))
    return {};
  Summarizer summarizer(function, facts);
  summarizer.addNeeds(sink);
  for (BlockArgument argument : function.getArguments())
    if (isBuffer(argument))
      summarizer.addEffectsOn(argument);
  summarizer.addResults();
  PlacedSummary placed = summarizer.take();
  Summary &summary = placed.summary;
  summary.surelyReturns =
      llvm::none_of(facts.parsed.ownedOps(), [&](Operation *op) {
        return facts.model.exits.mayLeave(op);
      });
  summary.synchronization = facts.barriers.ofCallsTo(function);
  summary.reachesBarrier = summary.surelyReturns &&
                           llvm::any_of(function.front(), [&](Operation &op) {
                             return facts.barriers.isSureBarrier(&op);
                           });
  return placed;
}

PlacedSummary summarizeLaunchedKernel(const Facts &facts, const Sink &sink) {
  FunctionOpInterface function = summarizedFunction(facts, sink);
  if (!function)
    return {};
  Summarizer summarizer(function, facts);
  summarizer.addNeeds(sink);
  return summarizer.take();
}

} // namespace slicewise::rules

#include "api/Launches.h"

#include "proof/control/Gpu.h"
#include "rules/support/CallFaults.h"
#include "rules/support/Summarizer.h"
#include "support/Limits.h"

using namespace mlir;

namespace slicewise::api {

using namespace parse;
using namespace rules;

namespace {

/// The numbers that one launch is known to give its kernel.
struct LaunchConstants {
  using Numbers = std::vector<std::optional<proof::Integer>>;

  static LaunchConstants of(const proof::KernelLaunch &launch,
                            proof::Model &model) {
    LaunchConstants constants;
    for (Value size : launch.sizes)
      constants.sizes.push_back(model.indexOf(size).asConstant());
    for (Value argument : launch.arguments) {
      Numbers &numbers = constants.arguments.emplace_back();
      if (argument.getType().isIntOrIndex())
        numbers.push_back(model.indexOf(argument).asConstant());
      else if (auto type = dyn_cast<MemRefType>(argument.getType()))
        for (unsigned dim = 0; dim < type.getRank(); ++dim)
          numbers.push_back(model.extentOf(argument, dim).size.asConstant());
    }
    return constants;
  }

  void bind(Operation *kernel, proof::Model &model) const {
    SmallVector<OpFoldResult> grid;
    for (const std::optional<proof::Integer> &size : sizes)
      grid.push_back(
          size && *size >= 0 && *size <= INT64_MAX
              ? Builder(kernel).getIndexAttr(static_cast<int64_t>(*size))
              : OpFoldResult());
    model.bindGrid(kernel, grid);
    for (auto [argument, numbers] :
         llvm::zip(kernel->getRegion(0).getArguments(), arguments)) {
      for (auto [dim, number] : llvm::enumerate(numbers)) {
        if (number && proof::isBuffer(argument))
          model.bindExtent(argument, dim, *number);
        else if (number)
          model.bindNumber(argument, *number);
      }
    }
  }

  bool operator==(const LaunchConstants &) const = default;

  Numbers sizes;
  /// The value of each integer, and the extents of each buffer.
  std::vector<Numbers> arguments;
};

/// What a kernel does with one set of constants.
struct KernelVariant {
  const proof::KernelText *kernel;
  LaunchConstants constants;
  /// The first fault that the constants cause. Its notes have only sites, and
  /// the first is the faulty statement's.
  std::optional<Finding> fault{};
  std::shared_ptr<proof::Summary> summary = std::make_shared<proof::Summary>();
};

} // namespace

/// Returns the site of the op that is named in the span, or 0 if there is none.
static size_t kernelSiteIn(Span span, const ParsedUnit &parsed) {
  for (auto [index, op] : llvm::enumerate(parsed.ownedOps()))
    if (span.contains(parsed.map().nameSpan(op)))
      return index + 1;
  return 0;
}

/// Whether the fault is reported in the kernel already. A flow rule names one
/// of several ops for one cause, and may pick another if it knows more.
static bool isKnownFault(const Finding &finding,
                         const proof::KernelText &kernel) {
  return llvm::any_of(kernel.faults, [&](const auto &fault) {
    return fault.first == finding.rule &&
           (fault.second == finding.statement.begin ||
            ruleOf(finding.rule).subject == RuleSubject::Flow);
  });
}

static void analyzeVariant(KernelVariant &variant, const RuleRunner &host) {
  const proof::KernelText &kernel = *variant.kernel;
  Analysis request{.unit = {.text = kernel.text, .isExcerpt = kernel.isExcerpt},
                   .rules = host.sink.ruleOptions.rules,
                   .depth = Depth::Proofs,
                   .foreignSlices = host.facts.foreignSlices};
  for (auto [begin, end] : kernel.owned)
    request.unit.owned.push_back({begin, end});
  for (const auto &[begin, end, encoded] : kernel.callees)
    request.callees.push_back({{begin, end}, encoded});
  ParsedUnit parsed(host.bench.context, request.unit);
  if (parsed.ownedOps().empty() || !parsed.syntaxErrors().empty() ||
      !proof::isKernelFunction(parsed.ownedOps().front()))
    return;
  RuleRunner runner(parsed, request, {.rules = request.rules}, host.bench);
  variant.constants.bind(parsed.ownedOps().front(), runner.facts.model);
  runner.run();

  auto [summary, sites] = summarizeLaunchedKernel(runner.facts, runner.sink);
  for (proof::CalleeFault &calleeFault : summary.calleeFaults)
    calleeFault.site = kernelSiteIn(sites[calleeFault.site - 1], parsed);
  // Encoding drops what points into the kernel's IR, which is about to go.
  if (std::string encoded = summary.encode(); !encoded.empty())
    *variant.summary = proof::Summary::decode(encoded);
  for (const Report &report : runner.sink.reports) {
    const Finding &finding = report.finding;
    if (finding.severity != Severity::Warning ||
        ruleOf(finding.rule).subject > RuleSubject::Flow ||
        !request.rules.contains(finding.rule) || isKnownFault(finding, kernel))
      continue;
    std::vector<Note> &notes = variant.fault.emplace(finding).notes;
    notes = {{"", {}, kernelSiteIn(finding.statement, parsed)}};
    for (const Note &note : finding.notes)
      if (size_t site = kernelSiteIn(note.span, parsed);
          site != 0 && note.calleeSite == 0)
        notes.push_back({note.message, {}, site});
    return;
  }
}

static void reportAtLaunch(const Finding &fault, const proof::Call &launch,
                           RuleRunner &host) {
  // The goal always holds, so the proof only fails if the launch may be dead
  // code, or is behind a guard on its operands.
  if (proof::prove({launch.op, launch.op->getOperands(), {}, {}, {}},
                   host.facts.model)
          .verdict != Verdict::Outside)
    return;
  host.sink.setCurrent(fault.rule);
  Report &report = host.sink.report(
      launch.op, fault.severity, host.facts.map.nameSpan(launch.op),
      "this launch makes " + launch.callee + " go wrong: " + fault.message);
  for (const Note &note : fault.notes)
    report.finding.notes.push_back(
        noteInCallee(launch, note.calleeSite,
                     note.message.empty() ? launch.callee + " goes wrong here"
                                          : note.message));
}

void checkLaunches(RuleRunner &host) {
  const Facts &facts = host.facts;
  std::vector<KernelVariant> variants;
  for (Operation *op : facts.parsed.ownedOps()) {
    const proof::Calls::Callee *callee =
        proof::isKernelLaunch(op) ? facts.calls.calleeOf(op) : nullptr;
    if (!callee || !callee->summary->kernel || host.bench.progress.isCancelled)
      continue;
    KernelVariant wanted{
        &*callee->summary->kernel,
        LaunchConstants::of(*proof::KernelLaunch::of(op), facts.model)};
    auto variant = llvm::find_if(variants, [&](const KernelVariant &each) {
      return each.kernel == wanted.kernel && each.constants == wanted.constants;
    });
    if (variant == variants.end()) {
      if (variants.size() == limits::maxLaunchVariants)
        continue;
      variant = variants.insert(variant, std::move(wanted));
      analyzeVariant(*variant, host);
    }
    facts.calls.addLaunch(op, variant->summary);
    facts.model.variables.budget.earnShare();
    if (variant->fault)
      reportAtLaunch(*variant->fault, *facts.calls.at(op), host);
  }
}

} // namespace slicewise::api

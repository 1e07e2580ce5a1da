#include "fixes/apply/FixAll.h"

#include "diagnostics/NewErrors.h"
#include "diagnostics/Suppressions.h"
#include "fixes/apply/DirtyRanges.h"

#include "llvm/Support/xxhash.h"

namespace slicewise::fixes {

using namespace api;
using namespace parse;
using namespace rules;
using namespace text;

namespace {

/// One text of the unit, with the rules' reports on it.
struct Version {
  Unit unit;
  std::optional<ParsedUnit> parsed;
  std::deque<Report> reports;
  /// Whether only the ops near the last changes were tried for a fix.
  bool isPartial = false;

  std::vector<Finding> errors() const {
    std::vector<Finding> found;
    for (const Report &report : reports)
      if (isRefusal(report.finding))
        found.push_back(report.finding);
    return found;
  }
};

class Fixer {
public:
  Fixer(const FixAllRequest &request, const WorkerContext &bench)
      : request(request), bench(bench) {}

  FixAllResult run() {
    current = analyze(request.unit, nullptr);
    FixAllResult result;
    // Fixes that undo one another would lead back to an earlier text.
    std::set<std::uint64_t> texts;
    const size_t mostVersions = 200 + request.unit.text.size() / 16;
    while (versions < mostVersions && !bench.progress.isCancelled) {
      size_t applied = applySome(compatibleProposals());
      result.fixCount += applied;
      if (applied == 0 && current->isPartial)
        current = analyze(current->unit, nullptr);
      else if (applied == 0 ||
               !texts.insert(llvm::xxh3_64bits(current->unit.text)).second)
        break;
    }
    result.edits = request.unit.editsTo(current->unit);
    return result;
  }

private:
  /// Parses the unit and runs the rules. If the changed ranges are given, it
  /// may seek fixes only near them.
  std::unique_ptr<Version> analyze(Unit unit, DirtyRanges *dirtyRanges) {
    auto version = std::make_unique<Version>();
    version->unit = std::move(unit);
    const ParsedUnit &parsed =
        version->parsed.emplace(bench.context, version->unit);
    RuleOptions ruleOptions{
        .rules = request.rules, .edits = true, .solver = true};
    if (dirtyRanges) {
      llvm::DenseSet<mlir::Operation *> near =
          dirtyRanges->opsNear(parsed.ownedOps(), parsed.map());
      // A partial search needs a full one at the end, so it pays only if it
      // skips more than half of the ops.
      version->isPartial = size_t{2} * near.size() < parsed.ownedOps().size();
      if (version->isPartial)
        ruleOptions.focus = [near = std::move(near)](mlir::Operation *op) {
          return near.contains(op);
        };
    }
    RuleRunner runner(parsed, request, std::move(ruleOptions), bench,
                      versions++);
    runner.run();
    version->reports = std::move(runner.sink.reports);
    return version;
  }

  bool isToBeFixed(const Report &report) const {
    return !report.proposals.empty() &&
           request.fixed.contains(report.finding.rule) &&
           (report.proposals.front().safe ||
            request.unsafelyFixed.contains(report.finding.rule));
  }

  std::vector<const Proposal *> compatibleProposals() const {
    ProposalBatch batch(current->parsed->map());
    SourceText text(current->unit.text);
    Suppressions suppressions(text);
    std::vector<const Proposal *> chosen;
    for (const Report &report : current->reports)
      if (isToBeFixed(report) &&
          suppressions.namesCovering(report.finding).empty() &&
          batch.add(report.proposals.front()))
        chosen.push_back(&report.proposals.front());
    return chosen;
  }

  /// Applies all proposals, or halves them until a part adds no error. Returns
  /// how many it applied.
  size_t applySome(llvm::ArrayRef<const Proposal *> proposals) {
    if (proposals.empty())
      return 0;
    ProposalBatch batch(current->parsed->map());
    for (const Proposal *proposal : proposals)
      batch.add(*proposal);
    std::vector<Edit> edits = batch.edits();
    // A fix that had to wait for another is still to be made.
    DirtyRanges dirtyRanges;
    for (const Report &report : current->reports)
      if (isToBeFixed(report))
        dirtyRanges.add(report.finding.span);
    dirtyRanges.follow(edits);
    if (std::unique_ptr<Version> next =
            analyze(current->unit.edited(edits), &dirtyRanges);
        newErrors(current->errors(), edits, next->errors()).empty()) {
      current = std::move(next);
      return proposals.size();
    }
    size_t half = proposals.size() / 2;
    size_t applied = applySome(proposals.take_front(half));
    return applied || half == 0 ? applied
                                : applySome(proposals.drop_front(half));
  }

  const FixAllRequest &request;
  const WorkerContext &bench;
  std::unique_ptr<Version> current;
  unsigned versions = 0;
};

} // namespace

FixAllResult fixAll(const FixAllRequest &request, const WorkerContext &bench) {
  return Fixer(request, bench).run();
}

} // namespace slicewise::fixes

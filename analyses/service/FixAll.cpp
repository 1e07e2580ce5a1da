#include "service/FixAll.h"

#include "diagnostics/NewErrors.h"
#include "diagnostics/Suppressions.h"

namespace slicewise {
namespace {

/// One text of the unit, and what the rules say of it.
struct Version {
  Unit unit;
  std::optional<ParsedUnit> parsed;
  std::deque<Report> reports;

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
  Fixer(const FixAllRequest &request, const Workbench &bench)
      : request(request), bench(bench) {}

  FixAllResult run() {
    // Each round of a chain of fixes halves it, so few units need more than
    // five.
    constexpr unsigned maxVersions = 200;
    current = analyze(request.unit);
    FixAllResult result;
    while (versions < maxVersions && !bench.progress.isCancelled) {
      size_t applied = applySome(compatibleProposals());
      if (applied == 0)
        break;
      result.fixCount += applied;
    }
    result.edits = request.unit.editsTo(current->unit);
    return result;
  }

private:
  std::unique_ptr<Version> analyze(Unit unit) {
    auto version = std::make_unique<Version>();
    version->unit = std::move(unit);
    RuleRunner runner(version->parsed.emplace(bench.context, version->unit),
                      request, {.rules = request.rules, .edits = true}, bench,
                      versions++);
    runner.run();
    version->reports = std::move(runner.sink.reports);
    return version;
  }

  std::vector<const Proposal *> compatibleProposals() const {
    Batch batch(current->parsed->map());
    SourceText text(current->unit.text);
    Suppressions suppressions(text);
    std::vector<const Proposal *> chosen;
    for (const Report &report : current->reports) {
      if (report.proposals.empty() ||
          !request.fixed.contains(report.finding.rule) ||
          !suppressions.namesCovering(report.finding).empty())
        continue;
      const Proposal &preferred = report.proposals.front();
      if ((preferred.safe ||
           request.unsafelyFixed.contains(report.finding.rule)) &&
          batch.add(preferred))
        chosen.push_back(&preferred);
    }
    return chosen;
  }

  /// All of them, or else as large a part as halving finds that does no harm.
  size_t applySome(llvm::ArrayRef<const Proposal *> proposals) {
    if (proposals.empty())
      return 0;
    Batch batch(current->parsed->map());
    for (const Proposal *proposal : proposals)
      batch.add(*proposal);
    std::vector<Edit> edits = batch.edits();
    if (std::unique_ptr<Version> next = analyze(current->unit.edited(edits));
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
  const Workbench &bench;
  std::unique_ptr<Version> current;
  unsigned versions = 0;
};

} // namespace

FixAllResult fixAll(const FixAllRequest &request, const Workbench &bench) {
  return Fixer(request, bench).run();
}

} // namespace slicewise

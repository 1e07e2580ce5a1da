#include "commands/blame/VersionChecks.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise::commands {

using namespace text;

VersionChecks::PartName VersionChecks::nameOf(const Definition &part,
                                              const FunctionVersion &version) {
  return &part == version.function().definition.get()
             ? PartName()
             : PartName(part.gpuModule, part.name);
}

void VersionChecks::start(PassChange &change) {
  ChangeCheck &started = running.emplace_back(ChangeCheck{&change});
  for (auto &[function, unit] : std::exchange(change.change.toCheck, {})) {
    PartCheck &part = started.parts.emplace_back();
    part.name = nameOf(*function.definition, change.change.after);
    part.check.emplace(engine, std::move(function), std::move(unit),
                       part.result);
  }
}

void VersionChecks::collect() {
  auto isAnswered = [](const PartCheck &part) {
    return part.result.has_value();
  };
  while (!running.empty() && llvm::all_of(running.front().parts, isAnswered)) {
    running.front().change->check = merge(running.front());
    running.pop_front();
  }
}

StaticResult VersionChecks::merge(ChangeCheck &answered) {
  std::map<PartName, StaticResult> known = std::exchange(latest, {});
  for (PartCheck &part : answered.parts)
    known[part.name] = std::move(*part.result);
  const FunctionVersion &version = answered.change->change.after;
  StaticResult all;
  for (const DumpedDefinition &part : version.parts) {
    auto entry = known.extract(nameOf(*part.definition, version));
    if (!entry)
      continue;
    const StaticResult &own = entry.mapped();
    if (own.fault && (!all.fault || own.fault->severity < all.fault->severity))
      all.fault = own.fault;
    if (all.whyUnread.empty())
      all.whyUnread = own.whyUnread;
    all.unprovedCount += own.unprovedCount;
    latest.insert(std::move(entry));
  }
  return all;
}

} // namespace slicewise::commands

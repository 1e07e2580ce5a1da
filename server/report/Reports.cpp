#include "report/Reports.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise {

std::set<std::string> warningsOf(Files files) {
  std::set<std::string> warnings;
  for (const CheckedFile &file : files)
    if (!file.whyUnchecked.empty())
      warnings.insert(file.whyUnchecked);
  return warnings;
}

std::vector<FindingIndex> worstFirst(Files files) {
  std::vector<FindingIndex> order;
  for (auto [index, file] : llvm::enumerate(files))
    for (size_t finding = 0; finding < file.findings.size(); ++finding)
      order.push_back({index, finding});
  auto severityOf = [&](FindingIndex index) {
    return files[index.file].findings[index.finding].severity;
  };
  llvm::stable_sort(order, [&](FindingIndex a, FindingIndex b) {
    return severityOf(a) < severityOf(b);
  });
  return order;
}

std::vector<LineIndex> linesOf(Files files) {
  std::vector<LineIndex> lines;
  lines.reserve(files.size());
  for (const CheckedFile &file : files)
    lines.emplace_back(file.text);
  return lines;
}

} // namespace slicewise

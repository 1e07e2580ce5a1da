#include "report/Statistics.h"

#include "syntax/SyntaxTree.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"

namespace slicewise {

/// By the text, since a slice that could not be read is in no IR.
static size_t countSliceStatements(const SyntaxTree &syntax) {
  const Statements &tree = syntax.statements();
  return llvm::count_if(llvm::seq(tree.size()), [&](size_t node) {
    llvm::StringRef name = syntax.opName(tree[node].statement);
    name.consume_front("std.");
    return llvm::is_contained({"tensor.extract_slice", "tensor.insert_slice",
                               "tensor.parallel_insert_slice", "memref.subview",
                               "subview", "subtensor", "subtensor_insert"},
                              name);
  });
}

SliceCounts countSlices(Document &document) {
  std::vector<SliceVerdict> verdicts =
      document.verdictsAt({0, document.text().size()});
  auto count = [&](Verdict verdict) -> size_t {
    return std::ranges::count(verdicts, verdict, &SliceVerdict::verdict);
  };
  return {count(Verdict::Inside), count(Verdict::Outside),
          count(Verdict::Unknown),
          std::max(countSliceStatements(document.tree()), verdicts.size()) -
              verdicts.size()};
}

Statistics::Statistics(llvm::ArrayRef<CheckedFile> files) {
  std::map<std::string, size_t> counts;
  for (const CheckedFile &file : files) {
    for (const Finding &finding : file.findings)
      ++counts[nameOf(finding.rule)];
    slices += file.slices;
  }
  findingsByRule.assign(counts.begin(), counts.end());
  llvm::stable_sort(findingsByRule, [](const auto &a, const auto &b) {
    return a.second > b.second;
  });
}

void Statistics::write(llvm::raw_ostream &out) const {
  for (const auto &[rule, count] : findingsByRule)
    out << llvm::formatv("{0,7}  {1}\n", count, rule);
  out << llvm::formatv("Slices: {0} proved inside, {1} proved outside, {2} "
                       "unknown, {3} not analyzed.\n",
                       slices.inside, slices.outside, slices.unknown,
                       slices.notAnalyzed);
}

} // namespace slicewise

#pragma once

// Converts the offsets in a worker's results from unit offsets to file offsets.

#include "api/Requests.h"

namespace slicewise::document {

Finding inFile(Finding finding, const OriginMap &origins);
SliceVerdict inFile(SliceVerdict verdict, const OriginMap &origins);

void moveIntoFile(api::AnalysisResult &result, const OriginMap &origins);
void moveIntoFile(api::FixAllResult &result, const OriginMap &origins);
void moveIntoFile(api::PreviewResult &result, const OriginMap &origins);

/// Concatenates the findings of all results, in order.
template <typename Result>
std::vector<Finding> findingsOf(std::vector<Result> results) {
  std::vector<Finding> findings;
  for (Result &result : results)
    std::ranges::move(result.findings, std::back_inserter(findings));
  return findings;
}

} // namespace slicewise::document

#pragma once

#include "reading/Dialects.h"
#include "rules/Request.h"

namespace slicewise {

/// Answers requests, one at a time. MLIR runs in here and may crash, so a
/// program keeps this in a worker process.
class Analyzer {
public:
  explicit Analyzer(const Dialects &dialects);
  ~Analyzer();

  Response answer(const Request &request, Progress &progress);
  /// Frees what the last answer has made useless.
  void tidyUp();

private:
  struct State;

  bool needsFreshContext(const Request &request);

  const Dialects &dialects;
  std::unique_ptr<State> state;
};

} // namespace slicewise

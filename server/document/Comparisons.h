#pragma once

#include "document/Lowering.h"

namespace slicewise::document {

struct ComparisonHooks {
  api::Callback<api::CompareResult> finish;
  /// This is told how many functions are done.
  std::function<void(size_t done, size_t total)> report = [](size_t, size_t) {};
  /// If this is set, only the functions that it accepts by name are compared.
  std::function<bool(const std::string &)> isWanted;
};

/// Compares the functions of two texts, using all workers. A function that
/// crashes its worker is undecided.
void compareTexts(workers::Engine &engine, Lowering &lowering,
                  api::CompareRequest request, const ComparisonHooks &hooks,
                  const workers::Routing &routing = {});

} // namespace slicewise::document

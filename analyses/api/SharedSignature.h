#pragma once

#include "api/RunnableText.h"

namespace slicewise::api {

/// Finds one type through which several versions of a function can all be
/// called, although passes have lowered it or moved its results to parameters.
class SharedSignature {
public:
  using Function = RunnableText::Function;

  /// `typed` and `first` are earlier versions, and may be null; see
  /// CompareRequest.
  SharedSignature(const Function &before, const Function &after,
                  const Function *typed, const Function *first,
                  const RunSettings &settings);

  /// If the version cannot be called through that type, it keeps its own.
  execution::Typing typingOf(const Function &version) const;

private:
  /// It is null if there is none.
  mlir::FunctionType type;
  std::map<std::string, execution::Typing::External, std::less<>> externals;
};

} // namespace slicewise::api

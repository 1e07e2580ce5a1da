#pragma once

#include "api/RunRequests.h"
#include "execution/inputs/Input.h"

namespace slicewise::api {

/// Adds the value, and the mask of its undefined elements if it has any.
void saveArray(const std::string &name, const execution::Shaped &value,
               execution::Element element, bool widens, SavedArrays &saved);
/// Adds the arguments as they are before a run.
void saveInput(const execution::Input &input, const execution::Program &program,
               bool widens, SavedArrays &saved);

} // namespace slicewise::api

#pragma once

#include "commands/check/Check.h"
#include "report/Reports.h"

namespace slicewise::commands {

/// Writes the findings in the format that the options ask for.
void writeReport(const report::CheckedRun &run, const CheckOptions &options,
                 llvm::raw_ostream &out);

/// Has `write` put a report into the file at `path`, or on `stream` if the path
/// is empty.
llvm::Error deliverReport(const std::string &path, llvm::raw_fd_ostream &stream,
                          llvm::function_ref<void(llvm::raw_ostream &)> write);

} // namespace slicewise::commands

#include "commands/check/Delivery.h"

#include "os/Writing.h"

namespace slicewise::commands {

using namespace report;

void writeReport(const CheckedRun &run, const CheckOptions &options,
                 llvm::raw_ostream &out) {
  switch (options.format) {
  case ReportFormat::Text:
    return writeTextReport(run, out);
  case ReportFormat::Concise:
    return writeConciseReport(run.files, out);
  case ReportFormat::Json:
    return writeJsonReport(run, options.statistics, out);
  case ReportFormat::Sarif:
    return writeSarifReport(run, out);
  case ReportFormat::GitHub:
    return writeGitHubReport(run, out);
  case ReportFormat::GitLab:
    return writeGitLabReport(run.files, out);
  case ReportFormat::JUnit:
    return writeJUnitReport(run.files, out);
  }
}

llvm::Error deliverReport(const std::string &path, llvm::raw_fd_ostream &stream,
                          llvm::function_ref<void(llvm::raw_ostream &)> write) {
  if (!path.empty()) {
    std::string report;
    llvm::raw_string_ostream out(report);
    write(out);
    return os::writeFile(path, report);
  }
  write(stream);
  stream.flush();
  std::error_code error = stream.error();
  stream.clear_error();
  return error ? llvm::createStringError("cannot write the report: " +
                                         error.message())
               : llvm::Error::success();
}

} // namespace slicewise::commands

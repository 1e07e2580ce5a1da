#include "commands/check/FileRuns.h"

#include "commands/check/LogCheck.h"
#include "os/Process.h"
#include "report/ProgressLine.h"

#include <list>

namespace slicewise::commands {

using namespace config;
using namespace os;
using namespace report;
using namespace verifier;
using namespace workers;

llvm::Expected<std::vector<FileOutcome>>
runFiles(llvm::ArrayRef<FoundFile> files, const CheckOptions &options,
         Engine &engine, Verifier &verifier) {
  // This many keep the workers busy, without holding every file in memory.
  const size_t filesAtOnce = 4 * engine.workerCount();
  // The verifier runs in its own process group, which a terminal's signal does
  // not reach.
  if (!options.verifier.program.empty())
    catchInterruptions();
  std::vector<FileOutcome> outcomes(files.size());
  std::list<FileRun> running;
  ProgressLine progress;
  for (size_t next = 0; next < files.size() || !running.empty();) {
    if (isInterrupted())
      return llvm::createStringError("interrupted");
    if (next < files.size() && running.size() < filesAtOnce) {
      if (!options.fix && !options.diff && isLargeLog(files[next].path))
        checkLargeLog(files[next], options, engine, outcomes[next]);
      else
        running.emplace_back(files[next], options, engine, verifier,
                             outcomes[next]);
      ++next;
      // The workers need not wait until the next files have been read.
      engine.wait({}, /*mayBlock=*/false);
    } else {
      engine.wait();
    }
    running.remove_if([](const FileRun &run) { return run.isDone(); });
    progress.show("Checked", next - running.size(), files.size(), "files");
  }
  mergeDumpTrees(outcomes);
  return outcomes;
}

} // namespace slicewise::commands

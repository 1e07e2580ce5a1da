#include "pipeline/Tool.h"

#include "pipeline/Sources.h"
#include "process/Process.h"

#include "llvm/Support/FileSystem.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <unistd.h>

namespace slicewise {

std::vector<std::string>::const_iterator
inputOf(const std::vector<std::string> &command) {
  auto word = std::next(command.begin());
  while (word != command.end() &&
         (!llvm::sys::fs::is_regular_file(*word) || word[-1] == "-o" ||
          word[-1].ends_with("-file") || word[-1].ends_with("-plugin")))
    ++word;
  return word;
}

llvm::Expected<int> runWithDumps(std::vector<std::string> command, Blame &blame,
                                 Engine &engine, DumpSink take,
                                 NoiseSink takeNoise) {
  if (auto input = inputOf(command); input != command.end())
    if (std::optional<std::string> text =
            llvm::expectedToOptional(readProgram(*input, engine)))
      blame.addInput(*input, std::move(*text));
  // With threads, the order of the dumps would vary from run to run.
  command.insert(command.end(),
                 {"--mlir-print-ir-before-all", "--mlir-print-ir-after-all",
                  "--mlir-disable-threading", "--dump-pass-pipeline"});
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return llvm::createStringError(std::string("cannot make a pipe: ") +
                                   std::strerror(errno));
  LogStream log(ends[0], command[0] + "'s log", 0);
  llvm::Expected<std::unique_ptr<Process>> process =
      Process::start(command, ends[1]);
  close(ends[1]);
  if (!process)
    return process.takeError();
  bool wantsMore = true;
  auto takeWhileWanted = [&](Dump dump, double share) {
    return wantsMore = take(std::move(dump), share);
  };
  if (llvm::Error error = readDumps(log, "", takeWhileWanted, takeNoise))
    return error;
  return wantsMore ? (*process)->wait().value_or(-SIGKILL) : 0;
}

} // namespace slicewise

#include "commands/blame/Tool.h"

#include "commands/run/Sources.h"
#include "os/Process.h"

#include "llvm/Support/FileSystem.h"

namespace slicewise::commands {

using namespace os;
using namespace text;
using namespace workers;

std::vector<std::string>::const_iterator
inputOf(const std::vector<std::string> &command) {
  auto word = std::next(command.begin());
  while (word != command.end() &&
         (!llvm::sys::fs::is_regular_file(*word) || word[-1] == "-o" ||
          word[-1].ends_with("-file") || word[-1].ends_with("-plugin")))
    ++word;
  return word;
}

static llvm::Expected<int> runOnce(const std::vector<std::string> &command,
                                   DumpSink take, NoiseSink takeNoise) {
  llvm::ErrorOr<Pipe> errors = Pipe::create();
  if (!errors)
    return llvm::createStringError("cannot make a pipe: " +
                                   errors.getError().message());
  LogStream log(std::move(errors->readEnd), command[0] + "'s log", 0);
  llvm::Expected<std::unique_ptr<Process>> process =
      Process::start(command, errors->writeEnd.number());
  errors->writeEnd.close();
  if (!process)
    return process.takeError();
  bool wantsMore = true;
  auto takeWhileWanted = [&](Dump dump, double share) {
    return wantsMore = take(std::move(dump), share);
  };
  if (llvm::Error error = readDumps(log, "", takeWhileWanted, takeNoise))
    return error;
  return wantsMore ? (*process)->wait().value_or(Process::killedStatus) : 0;
}

void addInputOf(const std::vector<std::string> &command, Blame &blame,
                Engine &engine) {
  if (auto input = inputOf(command); input != command.end())
    if (std::optional<ProgramSource> source = llvm::expectedToOptional(
            readProgram(*input, parse::Disassembly::Usual, engine)))
      blame.addInput(*input, std::move(source->text));
}

llvm::Expected<int> runWithDumps(const std::vector<std::string> &command,
                                 DumpSink take, NoiseSink takeNoise) {
  // These flags are optional, since not every tool has them. Threading is
  // turned off because the order of the dumps would vary from run to run.
  std::vector<std::string> flags{"--mlir-print-ir-before-all",
                                 "--mlir-disable-threading",
                                 "--dump-pass-pipeline"};
  while (true) {
    std::vector<std::string> words = command;
    words.emplace_back("--mlir-print-ir-after-all");
    llvm::append_range(words, flags);
    bool hasDumped = false;
    std::string opening;
    auto passOnOpening = [&] {
      if (takeNoise && !opening.empty())
        takeNoise(std::exchange(opening, {}));
    };
    llvm::Expected<int> status = runOnce(
        words,
        [&](Dump dump, double share) {
          hasDumped = true;
          passOnOpening();
          return take(std::move(dump), share);
        },
        [&](std::string_view noise) {
          opening += noise;
          if (hasDumped)
            passOnOpening();
        });
    // A tool's message names the flag that it does not know, whatever its
    // wording.
    auto isRefused = [&](llvm::StringRef flag) {
      return llvm::StringRef(opening).contains(flag.ltrim('-'));
    };
    if (status && *status > 0 && !hasDumped &&
        std::erase_if(flags, isRefused) > 0)
      continue;
    passOnOpening();
    return status;
  }
}

} // namespace slicewise::commands

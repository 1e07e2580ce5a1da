#include "workers/ProgramRun.h"

#include "os/Polling.h"
#include "os/Process.h"
#include "workers/Limits.h"

#include "llvm/ADT/StringExtras.h"

namespace slicewise::workers {

using namespace api;
using namespace os;

std::string ProgramResult::describeFailure(const std::string &path) const {
  if (!status)
    return "hangs";
  // Warnings or a traceback of Python may come before the error.
  auto lines =
      llvm::to_vector(llvm::split(llvm::StringRef(errors).trim(), '\n'));
  llvm::StringRef said = lines.front();
  for (llvm::StringRef mark : {"Error:", "error:"})
    for (llvm::StringRef line : llvm::reverse(lines))
      if (line.contains(mark))
        said = line.trim();
  if (size_t at = said.find(path); !path.empty() && at != std::string::npos)
    said = said.substr(at + path.size()).ltrim("\":0123456789) ");
  return describeExit(*status) + (said.empty() ? "" : ": ") +
         said.take_front(limits::maxProgramQuoteBytes).str();
}

namespace {

class ProgramRun : public std::enable_shared_from_this<ProgramRun> {
public:
  ProgramRun(Engine &engine, Callback<ProgramResult> done)
      : engine(engine), done(std::move(done)) {}

  void start(const ProgramCall &call) {
    if (llvm::Error error = spawn(call)) {
      timer.set(std::chrono::nanoseconds(1));
      engine.watch({timer.descriptor()}, weak_from_this(),
                   [this, reason = llvm::toString(std::move(error))] {
                     done(refusal(reason));
                   });
      return;
    }
    timer.set(call.timeout);
    awaitNews();
  }

private:
  llvm::Error spawn(const ProgramCall &call) {
    Descriptor writeEnds[2];
    for (size_t index = 0; index < (call.keepsOutput ? 2 : 1); ++index) {
      llvm::ErrorOr<Pipe> pipe = Pipe::create();
      if (!pipe)
        return llvm::errorCodeToError(pipe.getError());
      pipe->readEnd.makeNonBlocking();
      (index == 0 ? errors : output) = std::move(pipe->readEnd);
      writeEnds[index] = std::move(pipe->writeEnd);
    }
    return Process::start(call.command, writeEnds[0].number(),
                          writeEnds[1].number())
        .moveInto(process);
  }

  void awaitNews() {
    engine.watch({timer.descriptor(), process->exitDescriptor(),
                  errors.number(), output.number()},
                 weak_from_this(), [this] { takeNews(); });
  }

  void takeNews() {
    result.status = process->wait(/*deadline=*/{});
    readFrom(errors, result.errors, limits::maxProgramErrorBytes);
    readFrom(output, result.output, limits::maxProgramOutputBytes);
    bool isTooLong = result.output.size() >= limits::maxProgramOutputBytes;
    if (!result.status && !isTooLong && !isReadable(timer.descriptor()))
      return awaitNews();
    process.reset();
    if (isTooLong)
      return done(refusal("the program prints more than " +
                          std::to_string(limits::maxProgramOutputBytes >> 30) +
                          " GiB"));
    done(std::move(result));
  }

  /// Reads only once, so that a program that prints without end cannot block
  /// the server. That takes all that a pipe can hold.
  static void readFrom(Descriptor &pipe, std::string &text, size_t limit) {
    static std::array<char, 1 << 20> bytes;
    std::optional<size_t> count =
        pipe.isOpen() ? readSome(pipe.number(), bytes) : std::nullopt;
    if (count == 0)
      pipe.close();
    else if (count && text.size() < limit)
      text.append(bytes.data(), *count);
  }

  Engine &engine;
  Callback<ProgramResult> done;
  Timer timer;
  std::unique_ptr<Process> process;
  /// The pipes from the program, until it closes them.
  Descriptor errors;
  Descriptor output;
  ProgramResult result;
};

} // namespace

ProgramJob startProgram(Engine &engine, const ProgramCall &call,
                        Callback<ProgramResult> done) {
  auto run = std::make_shared<ProgramRun>(engine, std::move(done));
  run->start(call);
  return run;
}

} // namespace slicewise::workers

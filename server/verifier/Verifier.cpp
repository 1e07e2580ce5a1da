#include "verifier/Verifier.h"

#include "os/Polling.h"
#include "os/Process.h"
#include "verifier/ToolErrors.h"
#include "workers/Limits.h"
#include "workers/ProgramRun.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

namespace slicewise::verifier {

using namespace api;
using namespace document;
using namespace os;
using namespace text;
using namespace workers;

using llvm::StringRef;
using namespace std::chrono_literals;

/// Returns the tool's command line. Its only flags are those for splitting and
/// for unregistered dialects, which make it parse the file as the test does.
static std::vector<std::string> commandFor(const std::string &program,
                                           const std::string &path,
                                           const Document &document) {
  std::vector<std::string> command{program, path};
  const Splitting &splitting = document.tree().tokens.splitting();
  if (document.tree().brackets.chunks().size() > 1)
    command.push_back(splitting.hasParts ||
                              splitting.marker == defaultSplitMarker
                          ? "--split-input-file"
                          : "--split-input-file=" + splitting.marker);
  if (llvm::any_of(document.litTest().script.lines, [](const RunLine &line) {
        return StringRef(line.command).contains("-allow-unregistered-dialect");
      }))
    command.emplace_back("--allow-unregistered-dialect");
  return command;
}

/// Replaces each lone carriage return with a line feed, since MLIR counts lines
/// by line feeds alone.
static std::string withoutLoneReturns(std::string text) {
  for (size_t at = 0; (at = text.find('\r', at)) != std::string::npos; ++at)
    if (text[at + 1] != '\n')
      text[at] = '\n';
  return text;
}

/// Returns the text to give the tool. The tool cannot read a `split-file`
/// archive, so it gets the same lines with the default split marker exactly
/// where a part starts or a line is not MLIR.
static std::string textForTool(const Document &document) {
  const Tokens &tokens = document.tree().tokens;
  std::string text(document.text());
  if (!tokens.splitting().hasParts)
    return withoutLoneReturns(std::move(text));
  for (size_t at = 0; (at = text.find("// ---", at)) != std::string::npos;)
    text[at + 2] = '/';
  // MLIR's tools do not split at the very start of a file.
  std::vector<Edit> markers{{{0, 0}, " "}};
  for (size_t token : tokens.landmarksIn({0, tokens.size()}))
    if (tokens.is(token, TokenKind::ChunkMarker))
      markers.push_back({tokens.span(token), std::string(defaultSplitMarker)});
  return withoutLoneReturns(applyEdits(text, markers));
}

class Verifier::Run : public std::enable_shared_from_this<Run> {
public:
  Run(Verifier &verifier, Input input, Callback<VerifierResult> done)
      : verifier(verifier), input(std::move(input)), done(std::move(done)) {}
  ~Run() { stop(); }

  void startAfter(std::chrono::nanoseconds pause) {
    timer.set(pause);
    verifier.engine.watch({timer.descriptor()}, weak_from_this(), [this] {
      if (verifier.options.skipsHungTool && verifier.hasHung &&
          !verifier.hasAnswered)
        finish(hang());
      else if (verifier.runningCount >= verifier.engine.workerCount())
        startAfter(5ms);
      else if (llvm::Error error = start())
        finish(refusal(llvm::toString(std::move(error))));
    });
  }

private:
  std::chrono::seconds timeout() const {
    return std::chrono::seconds(verifier.options.timeoutSeconds +
                                (input.document.text().size() >> 20));
  }

  llvm::Error start() {
    path = input.path;
    std::string text = textForTool(input.document);
    if (!input.isSaved || text != input.document.text())
      if (llvm::Error error =
              scratch.write(0, llvm::sys::path::filename(path), text)
                  .moveInto(path))
        return error;
    // LLVM's tools would take such a path for a flag or a response file.
    if (path.starts_with('-') || path.starts_with('@'))
      path.insert(0, "./");
    ++verifier.runningCount;
    tool = startProgram(
        verifier.engine,
        {commandFor(verifier.options.program, path, input.document), timeout(),
         /*keepsOutput=*/false},
        [self = weak_from_this()](Outcome<ProgramResult> ended) {
          // The callback of the run may destroy its job.
          std::shared_ptr<Run> run = self.lock();
          run->finish(!ended          ? ended.error()
                      : ended->status ? run->resultOf(*ended, *ended->status)
                                      : run->hang());
        });
    return llvm::Error::success();
  }

  RequestError failure(const std::string &what) const {
    return refusal(verifier.options.program + " " + what);
  }

  RequestError hang() {
    verifier.hasHung = true;
    return failure(llvm::formatv(
        "hangs: it gave no answer within --verifier-timeout ({0} s)",
        verifier.options.timeoutSeconds));
  }

  Outcome<VerifierResult> resultOf(const ProgramResult &ended,
                                   int status) const {
    if (status == 0)
      return VerifierResult{.isCurrent = true};
    if (ended.hasCrashed())
      return failure(describeExit(status));
    VerifierResult verifierResult{
        readToolErrors(ended.errors, path, input.document.sourceText()),
        /*isCurrent=*/true};
    if (!verifierResult.errors.empty())
      return verifierResult;
    std::string said = StringRef(ended.errors)
                           .ltrim()
                           .split('\n')
                           .first.take_front(limits::maxProgramQuoteBytes)
                           .str();
    if (size_t at = said.find(path); at != std::string::npos)
      said.replace(at, path.size(), "FILE");
    return failure(describeExit(status) + " and gives no error location" +
                   (said.empty() ? "" : ": " + said));
  }

  void stop() {
    verifier.runningCount -= tool ? 1 : 0;
    tool.reset();
  }

  void finish(Outcome<VerifierResult> outcome) {
    stop();
    verifier.hasAnswered |= static_cast<bool>(outcome);
    done(std::move(outcome));
  }

  Verifier &verifier;
  Input input;
  Callback<VerifierResult> done;
  Timer timer;
  ScratchFolder scratch;
  /// The path that is passed to the tool, which may be a temporary copy.
  std::string path;
  ProgramJob tool;
};

bool Verifier::appliesTo(const Document &document) const {
  return isNamed() && !document.tree().tokens.isLog();
}

llvm::Error Verifier::checkProgram() const {
  if (!isNamed())
    return llvm::Error::success();
  llvm::ErrorOr<std::string> found =
      llvm::sys::findProgramByName(options.program);
  if (found && llvm::sys::fs::can_execute(*found))
    return llvm::Error::success();
  return llvm::createStringError("cannot run the verifier " + options.program +
                                 (!found ? ": it is not on PATH"
                                  : llvm::sys::fs::exists(*found)
                                      ? ": it is no executable file"
                                      : ": there is no such file"));
}

Verifier::Job Verifier::verify(Input input, Callback<VerifierResult> done) {
  std::chrono::milliseconds pause = input.pause;
  auto run = std::make_shared<Run>(*this, std::move(input), std::move(done));
  run->startAfter(pause);
  return run;
}

} // namespace slicewise::verifier

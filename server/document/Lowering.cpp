#include "document/Lowering.h"

#include "document/LoweredText.h"
#include "document/Replays.h"
#include "os/Process.h"
#include "workers/Limits.h"
#include "workers/ProgramRun.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/xxhash.h"

namespace slicewise::document {

using namespace api;
using namespace workers;

struct Lowering::Job {
  std::uint64_t hash = 0;
  std::string text;
  std::vector<Callback<Text>> takers;
  std::optional<Outcome<Text>> outcome;
  std::optional<os::ScratchFolder> scratch;
  ProgramJob program;
};

Lowering::Lowering(Engine &engine, std::string command)
    : engine(engine), command(std::move(command)) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char *> split;
  llvm::cl::TokenizeGNUCommandLine(this->command, saver, split);
  words.assign(split.begin(), split.end());
}

void Lowering::lower(const std::string &text, Callback<Text> take) {
  if (text.empty())
    return take(Text());
  std::uint64_t hash = llvm::xxh3_64bits(text);
  std::shared_ptr<Job> &job = jobs[hash];
  if (job && job->outcome)
    return take(*job->outcome);
  if (job)
    return job->takers.push_back(std::move(take));
  job = std::make_shared<Job>();
  job->hash = hash;
  job->text = text;
  job->takers.push_back(std::move(take));
  engine.submit<NeedsLoweringRequest>(
      [&own = *job] { return NeedsLoweringRequest{own.text}; },
      [this, &own = *job](Outcome<NeedsLoweringRequest::Result> answer) {
        if (answer && !answer->isNeeded)
          return settle(own, Text());
        waiting.push_back(&own);
        startWaitingJobs();
      },
      {Priority::Request, job});
}

void Lowering::startWaitingJobs() {
  while (!waiting.empty() && runningCount < engine.workerCount()) {
    Job &job = *waiting.front();
    waiting.pop_front();
    start(job);
  }
}

void Lowering::start(Job &job) {
  std::string path;
  if (llvm::Error error =
          job.scratch.emplace().write(0, "input.mlir", job.text).moveInto(path))
    return settle(job, refusal(llvm::toString(std::move(error))));
  ProgramCall call{words, limits::loweringTimeout};
  call.command.push_back(path);
  ++runningCount;
  job.program = startProgram(
      engine, call, [this, &job, path](Outcome<ProgramResult> ended) {
        --runningCount;
        std::string subject = "the lowering, " + words[0] + ", ";
        if (!ended)
          settle(job, ended.error());
        else if (ended->status != 0)
          settle(job, refusal(subject + ended->describeFailure(path)));
        else if (llvm::StringRef(ended->output).trim().empty())
          settle(job, refusal(subject + "prints nothing on standard output"));
        else
          settle(job, std::make_shared<const LoweredText>(
                          std::move(job.text), path, std::move(ended->output)));
        startWaitingJobs();
      });
}

void Lowering::settle(Job &job, Outcome<Text> outcome) {
  trim(limits::maxLoweredBytes);
  size_t bytes = sizeof(Job) + (outcome && *outcome ? (*outcome)->size() : 0);
  settled.emplace_back(job.hash, bytes);
  settledBytes += bytes;
  job.outcome = outcome;
  job.text = std::string();
  job.program.reset();
  job.scratch.reset();
  for (const Callback<Text> &take : std::exchange(job.takers, {}))
    take(outcome);
}

void Lowering::trim(size_t bytes) {
  for (; settledBytes > bytes; settled.pop_front()) {
    jobs.erase(settled.front().first);
    settledBytes -= settled.front().second;
  }
}

std::string Lowering::remark() const {
  return "it was run as " + quotedForShell(command) +
         " lowers it, and that lowering is trusted";
}

static bool isAbandoned(const Routing &routing) {
  return routing.owner && routing.owner->expired();
}

static void moveBack(const LoweredText &text, RunResult &result) {
  const std::string &function = result.replay.function;
  result.span = result.header = text.headerOf(function);
  for (RunFault &fault : result.faults) {
    Note place = text.moveBack({fault.message, fault.span}, function);
    std::tie(fault.message, fault.span) = std::pair(place.message, place.span);
    text.moveBack(fault.notes, function);
  }
}

template <typename Request>
static auto submitting(Engine &engine, const Routing &routing) {
  return [&engine, routing](Request request,
                            Callback<typename Request::Result> finish) {
    engine.submit<Request>([request = std::move(request)] { return request; },
                           std::move(finish), routing);
  };
}

static void replaceText(RunRequest &request, const LoweredText &text) {
  if (request.cursor != RunRequest::noCursor)
    request.settings.function =
        text.functionAt(std::exchange(request.cursor, RunRequest::noCursor));
  request.content = text.lowered;
}

llvm::Error Lowering::lowerInPlace(RunRequest &request) {
  Outcome<Text> lowered = Text();
  if (isOn())
    lower(request.content,
          [&](Outcome<Text> outcome) { lowered = std::move(outcome); });
  engine.waitUntilIdle();
  if (!lowered)
    return llvm::createStringError(lowered.error().message);
  if (*lowered)
    replaceText(request, **lowered);
  return llvm::Error::success();
}

void Lowering::submit(CompareRequest request, Callback<CompareResult> finish,
                      const Routing &routing) {
  around(std::move(request), submitting<CompareRequest>(engine, routing),
         std::move(finish), routing);
}

void Lowering::submit(RunRequest request, Callback<RunResult> finish,
                      const Routing &routing) {
  auto submit = submitting<RunRequest>(engine, routing);
  if (!isOn())
    return submit(std::move(request), std::move(finish));
  auto whole = std::make_shared<RunRequest>(std::move(request));
  lower(whole->content, [=, this](Outcome<Text> lowered) {
    if (isAbandoned(routing))
      return;
    if (!lowered)
      return finish(lowered.error());
    const Text &text = *lowered;
    if (!text)
      return submit(std::move(*whole), finish);
    replaceText(*whole, *text);
    submit(std::move(*whole),
           converting<RunResult>(finish, [this, text](RunResult result) {
             moveBack(*text, result);
             result.replay.lowering = command;
             result.remarks.push_back(remark());
             return result;
           }));
  });
}

void Lowering::around(CompareRequest request, const Submit &submit,
                      Callback<CompareResult> finish, const Routing &routing) {
  if (!isOn())
    return submit(std::move(request), std::move(finish));
  struct Sides {
    CompareRequest request;
    std::array<Text, 3> texts;
    std::array<std::string, 3> failures;
    size_t awaitedCount = 3;
  };
  auto sides = std::make_shared<Sides>(Sides{std::move(request)});
  auto restore = [this, sides](CompareResult result) {
    const auto &[before, after, first] = sides->texts;
    for (FunctionComparison &function : result.functions) {
      const std::string &name = function.replay.function;
      if (before) {
        function.before = before->headerOf(name);
        before->moveBack(function.beforeNotes, name);
      }
      if (const std::string &later =
              function.afterName.empty() ? name : function.afterName;
          after) {
        function.after = after->headerOf(later);
        after->moveBack(function.afterNotes, later);
      }
      if (!before && !after)
        continue;
      function.replay.lowering = command;
      function.remarks.push_back(remark());
    }
    return result;
  };
  std::array contents{&sides->request.content, &sides->request.after,
                      &sides->request.first};
  auto proceed = [=] {
    for (auto [failure, side] :
         llvm::zip(sides->failures, std::array{"before", "after", "at first"}))
      if (!failure.empty())
        return finish(
            refusal("on the version " + std::string(side) + ", " + failure));
    // Only the original says which parameters were the parts of one memref.
    if (sides->texts[0] && sides->request.typed.empty())
      sides->request.typed = sides->request.content;
    for (auto [text, content] : llvm::zip(sides->texts, contents))
      if (text)
        *content = text->lowered;
    submit(std::move(sides->request),
           converting<CompareResult>(finish, restore));
  };
  for (size_t side = 0; side < contents.size(); ++side)
    lower(*contents[side], [=](Outcome<Text> lowered) {
      if (lowered)
        sides->texts[side] = *lowered;
      else
        sides->failures[side] = lowered.error().message;
      if (--sides->awaitedCount == 0 && !isAbandoned(routing))
        proceed();
    });
}

} // namespace slicewise::document

#include "workers/Engine.h"
#include "document/Document.h"
#include "workers/Messages.h"

#include <gmock/gmock.h>

#include <csignal>
#include <ctime>
#include <sys/mman.h>
#include <unistd.h>

using namespace slicewise;
using namespace slicewise::api;
using namespace slicewise::document;
using namespace slicewise::rules;
using namespace slicewise::workers;

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

/// Stands in for the analysis: one finding, with whatever `act` returns.
static Service
serviceThat(std::function<std::string(const CheckRequest &, Progress &)> act) {
  return {[act = std::move(act)](std::string_view message, Progress &progress,
                                 Service::Sender) {
    Request request = decodeRequest(message);
    if (std::holds_alternative<LoadDialectsRequest>(request))
      return encode(Response(LoadDialectsRequest::Result()));
    Finding finding{.rule = RuleId::Syntax,
                    .message = act(std::get<CheckRequest>(request), progress)};
    return encode(Response(CheckResult{{{finding}}}));
  }};
}

static std::vector<std::string> messagesOf(Document &document, Engine &engine) {
  std::vector<std::string> messages;
  document.analyze(Depth::Rewrites, [&](const auto &findings) {
    for (const Finding &finding : *findings)
      messages.push_back(finding.message);
  });
  engine.waitUntilIdle();
  return messages;
}

static std::vector<std::string> messagesOf(Service service,
                                           Budget budget = {60s}) {
  Engine engine(std::move(service), 1, budget);
  Document document(engine, {{RuleId::Syntax, RuleId::NotAnalyzed}});
  document.setText("x.op\n");
  return messagesOf(document, engine);
}

TEST(Engine, ACrashInADryRunCostsOneOp) {
  EXPECT_THAT(messagesOf(serviceThat([](const CheckRequest &request,
                                        Progress &progress) {
                for (std::uint64_t site : {7, 9}) {
                  progress.site = site;
                  if (std::ranges::count(request.crashSites, site) == 0)
                    raise(SIGSEGV);
                }
                return std::to_string(request.crashSites.size()) + " skipped";
              })),
              ElementsAre("2 skipped"));
}

TEST(Engine, ACrashInAProofKeepsTheErrors) {
  EXPECT_THAT(messagesOf(serviceThat(
                  [](const CheckRequest &request, Progress &progress) {
                    progress.depth = Depth::Proofs;
                    if (request.depth >= Depth::Proofs)
                      abort();
                    return "an error";
                  })),
              ElementsAre("an error", HasSubstr("only checked for errors")));
}

/// Ends the first workers with a signal, in the dry run of one op.
static std::vector<std::string> messagesAfter(int deaths, int signal,
                                              std::uint64_t site) {
  void *shared = mmap(nullptr, sizeof(int), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  return messagesOf(
      serviceThat([=, &runs = *static_cast<int *>(shared)](
                      const CheckRequest &request, Progress &progress) {
        progress.depth = request.depth;
        progress.site = site;
        if (runs++ < deaths)
          raise(signal);
        return std::to_string(request.crashSites.size()) + " skipped";
      }));
}

TEST(Engine, AKillIsNotBlamedOnTheOp) {
  for (int signal : {SIGKILL, SIGTERM}) {
    EXPECT_THAT(messagesAfter(1, signal, 7), ElementsAre("0 skipped"));
    EXPECT_THAT(messagesAfter(2, signal, 7),
                ElementsAre("0 skipped", HasSubstr("was ended from outside")));
  }
}

TEST(Engine, ACrashInOurOwnCodeGetsASecondTry) {
  EXPECT_THAT(messagesAfter(1, SIGABRT, Progress::noSite),
              ElementsAre("0 skipped"));
  EXPECT_THAT(messagesAfter(2, SIGABRT, Progress::noSite),
              ElementsAre("0 skipped", HasSubstr("dry run crashed (Aborted)")));
}

static void computeFor(std::chrono::milliseconds time) {
  std::clock_t end = std::clock() + time.count() * CLOCKS_PER_SEC / 1000;
  while (std::clock() < end)
    continue;
}

TEST(Engine, AWorkerThatComputesForEverIsStopped) {
  EXPECT_THAT(messagesOf(serviceThat([](const CheckRequest &, Progress &) {
                           computeFor(1h);
                           return "";
                         }),
                         {10ms}),
              ElementsAre(HasSubstr("took more than 1 s of processor time")));
}

TEST(Engine, ARewriteThatNeverEndsCostsOneOp) {
  EXPECT_THAT(messagesOf(serviceThat([](const CheckRequest &request,
                                        Progress &progress) {
                           progress.site = 7;
                           if (request.crashSites.empty())
                             computeFor(1h);
                           return "skipped";
                         }),
                         {200ms}),
              ElementsAre("skipped"));
}

TEST(Engine, TimeOffTheProcessorIsNotCharged) {
  EXPECT_THAT(messagesOf(serviceThat([](const CheckRequest &, Progress &) {
                           usleep(600'000);
                           return "done";
                         }),
                         {200ms}),
              ElementsAre("done"));
}

TEST(Engine, AWorkerThatWaitsForACoreIsNotBlocked) {
  EXPECT_THAT(messagesOf(serviceThat([](const CheckRequest &, Progress &) {
                           computeFor(500ms);
                           return "done";
                         }),
                         {.processorTime = 60s, .blockedTime = 300ms}),
              ElementsAre("done"));
}

TEST(Engine, AWorkerThatIsBlockedForEverIsStopped) {
  EXPECT_THAT(
      messagesOf(serviceThat([](const CheckRequest &, Progress &progress) {
                   progress.site = 7;
                   pause();
                   return "";
                 }),
                 {.blockedTime = 10ms}),
      ElementsAre(HasSubstr("was blocked for more than")));
}

TEST(Engine, AWorkerHasACapOnItsMemory) {
  if (LLVM_ADDRESS_SANITIZER_BUILD)
    GTEST_SKIP() << "the sanitizer needs more than any cap";
  EXPECT_THAT(messagesOf(serviceThat([](const CheckRequest &, Progress &) {
                           return std::string(size_t{256} << 20, 'x');
                         }),
                         {60s, size_t{64} << 20}),
              ElementsAre(HasSubstr("ran out of memory")));
}

TEST(Engine, AnEditStopsTheWorkOnTheOldText) {
  Engine engine(serviceThat([runs = 0](const CheckRequest &request,
                                       Progress &progress) mutable {
                  while (request.unit.text == "x.old\n" &&
                         !progress.isCancelled)
                    usleep(1000);
                  return "run " + std::to_string(++runs);
                }),
                1, {60s});
  Document document(engine, {{RuleId::Syntax}});
  document.setText("x.old\n");
  document.analyze(Depth::Rewrites, [](const auto &) {});
  engine.wait();
  document.setText("x.new\n");
  // A new worker would count from 1.
  EXPECT_THAT(messagesOf(document, engine), ElementsAre("run 2"));
}

TEST(Engine, AnEditDoesNotWaitForTheProofsOfOtherFunctions) {
  Engine engine(serviceThat([](const CheckRequest &request, Progress &) {
                  bool isEdited =
                      llvm::StringRef(request.unit.text).contains("typed");
                  while (request.depth > Depth::Errors && !isEdited)
                    usleep(1000);
                  return isEdited ? "typed" : "other";
                }),
                1, {60s});
  engine.warmUp();
  Document document(engine, {{RuleId::Syntax}});
  document.setText("x.func @a() { x.one }\nx.func @b() { x.two }\n");
  std::vector<Finding> shown;
  auto waitForFindings = [&] {
    shown.clear();
    document.analyzeInSteps([&](std::vector<Finding> findings, bool) {
      shown = std::move(findings);
    });
    while (shown.empty())
      engine.wait();
  };
  waitForFindings();
  size_t at = document.text().find("two");
  document.edit({{at, at + 3}, "typed"});
  waitForFindings();
  EXPECT_THAT(shown, ElementsAre(Field(&Finding::message, "other"),
                                 Field(&Finding::message, "typed")));
}

TEST(Engine, OnlyAChangedUnitIsAnalyzedAgain) {
  Engine engine(
      serviceThat([count = 0](const CheckRequest &, Progress &) mutable {
        return "run " + std::to_string(++count);
      }),
      1, {60s});
  Document document(engine, {{RuleId::Syntax}});
  document.setText("x.func @a() { x.one }\nx.func @b() { x.two }\n");
  EXPECT_THAT(messagesOf(document, engine), ElementsAre("run 1", "run 2"));
  document.setText("\nx.func @a() { x.other }\nx.func @b() { x.two }\n");
  EXPECT_THAT(messagesOf(document, engine), ElementsAre("run 4", "run 2"));
}

TEST(Engine, ARequestThatKillsItsWorkerFailsWithTheCause) {
  Engine engine(Service{[](std::string_view, Progress &,
                           Service::Sender) -> std::string { abort(); }},
                1, {60s});
  Document document(engine, {});
  document.setText("x.op\n");
  RequestError error;
  document.askAt<HoverRequest>(
      {1, 1}, [&](const auto &hover) { error = hover.error(); });
  engine.waitUntilIdle();
  EXPECT_EQ(error.cause, RequestError::Cause::WorkerFailed);
  EXPECT_EQ(error.message, "the worker process crashed (Aborted)");
}

TEST(Engine, OnlyTheJobThatCrashesItsBatchFails) {
  Engine engine(
      Service{[](std::string_view message, Progress &, Service::Sender) {
        std::string text =
            std::get<HoverRequest>(decodeRequest(message)).unit.text;
        if (text == "5")
          std::abort();
        return encode(Response(text));
      }},
      1, {});
  std::vector<std::string> answers(60);
  std::vector<std::string> expected;
  for (std::string &answer : answers) {
    engine.submit<HoverRequest>(
        [text = expected.emplace_back(std::to_string(expected.size()))] {
          return HoverRequest{text::Unit::whole(text), {}};
        },
        [&answer](const Outcome<std::string> &given) {
          answer += given ? *given : "failed";
        },
        {.form = Job::Form::Batchable});
  }
  engine.waitUntilIdle();
  expected[5] = "failed";
  EXPECT_EQ(answers, expected);
}

TEST(Engine, ARaisedJobRunsFirstAndOnlyOnce) {
  Engine engine(
      serviceThat([](const CheckRequest &, Progress &) { return ""; }), 1, {});
  std::vector<std::shared_ptr<int>> owners;
  std::vector<int> order;
  for (int job = 0; job < 3; ++job)
    engine.submit<CheckRequest>(
        [] { return CheckRequest(); },
        [&order, job](const auto &) { order.push_back(job); },
        {Priority::Background, owners.emplace_back(std::make_shared<int>())});
  engine.raise(owners[2], Priority::Edit);
  engine.raise(owners[2], Priority::Run);
  engine.raise(owners[1], Priority::Request);
  engine.waitUntilIdle();
  EXPECT_THAT(order, ElementsAre(2, 1, 0));
}

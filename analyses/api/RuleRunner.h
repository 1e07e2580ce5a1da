#pragma once

#include "api/Requests.h"
#include "rules/support/Sink.h"

namespace slicewise::api {

/// The state of a worker that a request may use.
struct WorkerContext {
  mlir::MLIRContext &context;
  fixes::Upstream &upstream;
  rules::Progress &progress;
  PartSink sendPart;
};

/// Runs the rules on one unit, and holds its facts and its findings.
struct RuleRunner {
  /// `round` tells apart the texts that one request goes through.
  RuleRunner(const parse::ParsedUnit &parsed, const Analysis &request,
             rules::RuleOptions ruleOptions, const WorkerContext &bench,
             unsigned round = 0);
  RuleRunner(const RuleRunner &) = delete;
  RuleRunner &operator=(const RuleRunner &) = delete;

  /// Runs the rules into `sink`. The rules for single ops run even if they are
  /// not enabled, since a fault suppresses hints even where it is not reported.
  void run();
  /// Runs the rules, and returns the findings of those that are enabled.
  CheckResult check();

  rules::Facts facts;
  rules::Sink sink;
  const WorkerContext bench;
};

} // namespace slicewise::api

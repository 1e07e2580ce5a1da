#pragma once

#include "workers/Engine.h"

#include <deque>
#include <map>

namespace slicewise::document {

class LoweredText;

/// Sends the texts that cannot be run through the command of `--lower`, once
/// for each text. Without a command, it passes every request on as it is.
class Lowering {
public:
  using Submit = std::function<void(api::CompareRequest,
                                    api::Callback<api::CompareResult>)>;

  Lowering(workers::Engine &engine, std::string command);
  Lowering(const Lowering &) = delete;
  Lowering &operator=(const Lowering &) = delete;

  bool isOn() const { return !words.empty(); }
  /// Lowers the texts of the request, has `submit` answer it, and gives
  /// `finish` a result about the original texts. Nothing is called once the
  /// routing's owner is gone.
  void around(api::CompareRequest request, const Submit &submit,
              api::Callback<api::CompareResult> finish,
              const workers::Routing &routing = {});
  /// The same for a request that one worker answers.
  void submit(api::CompareRequest request,
              api::Callback<api::CompareResult> finish,
              const workers::Routing &routing);
  void submit(api::RunRequest request, api::Callback<api::RunResult> finish,
              const workers::Routing &routing);
  /// Makes a request run the lowered text, if its own cannot be run. It waits
  /// for the command.
  llvm::Error lowerInPlace(api::RunRequest &request);
  /// Drops the texts that are lowered, since the command may have been rebuilt.
  void forget() { trim(0); }

private:
  /// It is null for a text that can be run as it is.
  using Text = std::shared_ptr<const LoweredText>;
  struct Job;

  void lower(const std::string &text, api::Callback<Text> take);
  void startWaitingJobs();
  void start(Job &job);
  void settle(Job &job, api::Outcome<Text> outcome);
  void trim(size_t bytes);
  std::string remark() const;

  workers::Engine &engine;
  std::string command;
  std::vector<std::string> words;
  /// These are found by the hashes of their texts.
  std::map<std::uint64_t, std::shared_ptr<Job>> jobs;
  std::deque<Job *> waiting;
  size_t runningCount = 0;
  /// The hashes and sizes of the settled jobs, the oldest first.
  std::deque<std::pair<std::uint64_t, size_t>> settled;
  size_t settledBytes = 0;
};

/// Returns whether a comparison is undecided, and a lowering might change that.
inline bool lacksLowering(const api::FunctionComparison &comparison) {
  return comparison.agreement == Agreement::Undecided &&
         (comparison.hasUnsupportedOp || comparison.hasForeignOp);
}

/// The advice for a user who has met an op that cannot be run. `option` is how
/// that user names the command.
inline std::string adviceToLower(const std::string &option) {
  return option + " names a command that lowers what slicewise cannot run";
}

} // namespace slicewise::document

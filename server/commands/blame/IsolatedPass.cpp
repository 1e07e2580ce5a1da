#include "commands/blame/IsolatedPass.h"

#include "commands/blame/PassOptions.h"
#include "commands/blame/Tool.h"
#include "support/Lines.h"

#include "llvm/ADT/StringExtras.h"

namespace slicewise::commands {

using namespace text;

std::string bodyOf(const std::string &dump) {
  return dump.substr(startOfNextLine(dump, 0));
}

/// Returns the nestings that run a pass on each kind of op that the text has.
static std::vector<std::vector<std::string>> nestingsIn(llvm::StringRef text) {
  std::vector<std::vector<std::string>> nestings{{}, {"func.func"}};
  for (const char *function : {"llvm.func", "tt.func", "util.func"})
    if (text.contains(function))
      nestings.push_back({function});
  if (!text.contains("gpu.module"))
    return nestings;
  nestings.push_back({"gpu.module", "gpu.func"});
  for (size_t index = 0, count = nestings.size() - 1; index < count; ++index) {
    std::vector<std::string> nesting{"gpu.module"};
    llvm::append_range(nesting, nestings[index]);
    nestings.insert(std::prev(nestings.end()), std::move(nesting));
  }
  return nestings;
}

IsolatedPass::IsolatedPass(const FunctionVerdict &wanted,
                           const ToolCall &toolCall,
                           const BlameSettings &settings,
                           workers::Engine &engine)
    : settings{.runs = {.seed = settings.runs.seed,
                        .budget = settings.runs.budget,
                        .floats = settings.runs.floats,
                        .allowsAliases = settings.runs.allowsAliases,
                        .backend = settings.runs.backend},
               .keepsGivenText = true,
               .lowering = settings.lowering},
      wanted(wanted), toolCall(toolCall), engine(engine) {
  for (llvm::StringRef word : llvm::drop_begin(toolCall.command))
    if (llvm::StringRef flag = word.ltrim('-');
        flag.starts_with("load-") || flag.starts_with("irdl-file="))
      loading.push_back(word.str());
}

llvm::Error IsolatedPass::findFlags(const std::string &text,
                                    llvm::function_ref<bool()> showsFault) {
  // The name comes from the log, which must not be able to inject options or
  // other passes into the tool's command line.
  if (wanted.pass.empty() || !llvm::all_of(wanted.pass, [](char c) {
        return llvm::isAlnum(c) || c == '-' || c == '_';
      }))
    return llvm::createStringError(
        "the log does not give the flag of the pass " + wanted.pass);
  for (const std::string &pass :
       spellingsOf(wanted.pass, toolCall.pipeline, toolCall.wasRun))
    for (const std::vector<std::string> &nesting : nestingsIn(text))
      for (bool isForeign : {false, true}) {
        spelling = pass;
        anchors = nesting;
        allowsUnregistered = isForeign;
        if (showsFault())
          return llvm::Error::success();
      }
  if (!failure.empty())
    return llvm::createStringError(failure);
  return llvm::createStringError(
      "alone, " + wanted.pass + " of " + toolCall.command[0] +
      " does not break @" + wanted.name +
      (toolCall.wasRun ? ""
                       : "; if it lacks its options, let blame run the "
                         "pipeline, and name your own tool with --tool"));
}

std::vector<std::string> IsolatedPass::flags(const std::string &options) const {
  std::string pass = spelling;
  if (!options.empty() && pass.ends_with('}'))
    pass.insert(pass.size() - 1, " " + options);
  else if (!options.empty())
    pass += "{" + options + "}";
  for (const std::string &anchor : llvm::reverse(anchors))
    pass.insert(0, anchor + "(").append(")");
  std::vector<std::string> all = loading;
  all.insert(all.end(), allowsUnregistered, "--allow-unregistered-dialect");
  all.push_back("--pass-pipeline=builtin.module(" + pass + ")");
  return all;
}

llvm::Expected<std::vector<std::string>>
IsolatedPass::commandFor(const std::string &text,
                         const std::vector<std::string> &flags) {
  std::vector<std::string> command{toolCall.command[0]};
  if (llvm::Error error =
          scratch.write(0, "input.mlir", text).moveInto(command.emplace_back()))
    return error;
  llvm::append_range(command, flags);
  return command;
}

void IsolatedPass::run(const std::string &text,
                       const std::vector<std::string> &flags, DumpSink take) {
  llvm::Expected<std::vector<std::string>> command = commandFor(text, flags);
  failure =
      llvm::toString(command ? runWithDumps(*command, take, {}).takeError()
                             : command.takeError());
}

std::optional<FunctionVerdict>
IsolatedPass::reproduce(const std::string &text) {
  Blame blame(engine, settings);
  blame.addInput("", text);
  run(text, flags(), [&](Dump dump, double) {
    blame.add(std::move(dump));
    return true;
  });
  for (FunctionVerdict &verdict : blame.finish().functions)
    if (verdict.outcome == BlameStatus::Broken && verdict.lastGood &&
        verdict.fault == wanted.fault)
      return std::move(verdict);
  return std::nullopt;
}

} // namespace slicewise::commands

#include "document/Replays.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>

namespace slicewise::document {

using namespace api;

std::string quotedForShell(llvm::StringRef word) {
  if (!word.empty() && llvm::all_of(word, [](char c) {
        return llvm::isAlnum(c) || llvm::StringRef("_-+./@=").contains(c);
      }))
    return word.str();
  return "'" + llvm::join(llvm::split(word, '\''), "'\\''") + "'";
}

std::string replayCommand(const Replay &replay, std::string_view path,
                          double budget) {
  // A word that starts with a dash would be taken for a flag.
  auto option = [](const std::string &flag, llvm::StringRef value) {
    return " --" + flag + (value.starts_with("-") ? "=" : " ") +
           quotedForShell(value);
  };
  std::string command =
      "slicewise run " +
      std::string(path.size() > 1 && path.starts_with('-') ? "./" : "") +
      quotedForShell(path) + option("function", replay.function);
  for (const std::string &argument : replay.arguments)
    command += option("arg", argument);
  if (replay.seed != 0)
    command += option("seed", std::to_string(replay.seed));
  if (!replay.numbers.empty())
    command += option("numbers", replay.numbers);
  if (replay.callCount > 1)
    command += option("calls", std::to_string(replay.callCount));
  if (!replay.lowering.empty())
    command += option("lower", replay.lowering);
  if (budget > defaultRunBudget)
    command +=
        option("budget", std::to_string(std::llround(std::ceil(budget))));
  return replay.isOpaque ? command + " --opaque" : command;
}

std::string describeInput(const Replay &input) {
  return "(" + llvm::join(input.arguments, ", ") + "), seed " +
         std::to_string(input.seed) +
         (input.numbers.empty() ? "" : ", numbers " + input.numbers) +
         (input.callCount > 1 ? ", called twice" : "");
}

} // namespace slicewise::document

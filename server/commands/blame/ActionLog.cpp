#include "commands/blame/ActionLog.h"

#include "workers/Limits.h"

#include "llvm/ADT/StringExtras.h"

namespace slicewise::commands {

using llvm::StringRef;

ActionLog::ActionLog(StringRef log) {
  // Each action that has begun passes its driver on to those inside it.
  std::vector<Entry> open(1);
  for (StringRef line : llvm::split(log, '\n')) {
    if (!line.consume_front("[thread "))
      continue;
    line = line.split("] ").second;
    if (line.starts_with("completed ") && open.size() > 1)
      open.pop_back();
    if (!line.starts_with("begins "))
      continue;
    StringRef action = line.split(" Action ").second.ltrim('`');
    Entry entry = open.back();
    if (action.consume_front("GreedyPatternRewriteIteration("))
      action.consumeInteger(10, entry.iteration);
    entry.isInConversion |= action.starts_with("apply-conversion");
    if (action.consume_front("apply-pattern pattern: ")) {
      entry.description = action;
      attempts.push_back(entry);
    }
    open.push_back(entry);
  }
}

PatternAttempt ActionLog::operator[](size_t index) const {
  auto [description, iteration, isInConversion] = attempts[index];
  // The name is that of a C++ type, whose template arguments may have blanks
  // and parentheses.
  size_t end = 0;
  for (int depth = 0; end < description.size() &&
                      (depth > 0 || !description.substr(end).starts_with(" ("));
       ++end)
    depth += description[end] == '<' ? 1 : description[end] == '>' ? -1 : 0;
  std::string name = description.take_front(end).str();
  for (StringRef noise : {"(anonymous namespace)::", "{anonymous}::"})
    name = llvm::join(llvm::split(name, noise), "");
  StringRef op = description.substr(end + 2);
  op.consume_back(")`");
  return {name,
          op.take_front(limits::maxProgramQuoteBytes).str() +
              (op.size() > limits::maxProgramQuoteBytes ? "..." : ""),
          iteration, isInConversion};
}

} // namespace slicewise::commands

#include "commands/run/Sources.h"

#include "commands/check/Files.h"
#include "diagnostics/Encoding.h"
#include "document/Lowering.h"
#include "parse/Bytecode.h"
#include "support/Lines.h"

namespace slicewise::commands {

using namespace api;
using namespace parse;
using namespace workers;

llvm::Expected<RunSettings> RunningOptions::settings() const {
  RunSettings settings{.function = function.substr(function.starts_with('@')),
                       .seed = seed,
                       .budget = budget,
                       .numbers = numbers,
                       .callCount = callCount,
                       .allowsAliases = allowsAliases,
                       .backend = backend};
  if (isExact)
    settings.floats = {FloatRule::Kind::Exact};
  else if (relativeTolerance || absoluteTolerance)
    settings.floats = {FloatRule::Kind::Tolerance,
                       relativeTolerance.value_or(0),
                       absoluteTolerance.value_or(0)};
  for (const std::string &text : arguments) {
    llvm::Expected<std::string> npy =
        text.starts_with('@') ? readFile(text.substr(1)) : std::string();
    if (!npy)
      return npy.takeError();
    settings.arguments.push_back({text, SharedBytes::owning(std::move(*npy))});
  }
  return settings;
}

void RunningOptions::adviseToLower() const {
  if (lowering.empty() && format == Format::Text)
    llvm::errs() << "note: " << document::adviceToLower("--lower") << "\n";
}

llvm::Expected<ProgramSource> readProgram(const std::string &path,
                                          Disassembly form, Engine &engine) {
  llvm::Expected<std::string> content = readFile(path);
  if (!content)
    return content.takeError();
  ProgramSource source;
  std::string error;
  if (isBytecode(*content)) {
    source.bytecode = SharedBytes::owning(std::move(*content));
    engine.submit<DisassembleRequest>(
        [&] { return DisassembleRequest{source.bytecode, form}; },
        [&](Outcome<std::string> text) {
          if (text)
            source.text = std::move(*text);
          else
            error = text.error().message;
        });
    engine.waitUntilIdle();
    if (form == Disassembly::Usual)
      source.bytecode = {};
  } else if (std::optional<Finding> stray = checkEncoding(*content);
             stray && stray->isFault()) {
    error = stray->message;
  } else {
    source.text = std::move(*content);
  }
  if (!error.empty())
    return llvm::createStringError("cannot read " + path + ": " + error);
  if (source.text.starts_with(byteOrderMark))
    source.text.erase(0, byteOrderMark.size());
  return source;
}

} // namespace slicewise::commands

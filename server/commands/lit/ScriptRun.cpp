#include "commands/lit/ScriptRun.h"

#include "commands/check/Files.h"
#include "config/Paths.h"
#include "support/Lines.h"
#include "text/lit/script/Shell.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

namespace slicewise::commands {

using namespace config;
using namespace os;
using namespace text;

namespace path = llvm::sys::path;
using llvm::StringRef;

ScriptRun::ScriptRun(const std::string &testPath,
                     std::vector<std::string> toolFolders)
    : testPath(absolutePath(testPath)), toolFolders(std::move(toolFolders)) {}

/// Quotes text for the shell. `openQuote` is the quote that is open where the
/// result will stand, or 0.
static std::string quoted(StringRef text, char openQuote = 0) {
  std::string result = "'";
  for (char c : text)
    result += c == '\'' ? R"('\'')" : std::string(1, c);
  result += '\'';
  return openQuote ? openQuote + result + openQuote : result;
}

std::string ScriptRun::withPaths(const std::string &command) const {
  return substituted(
      command, [&](StringRef name) -> std::optional<std::string> {
        if (name == "%%")
          return "%";
        StringRef value =
            llvm::StringSwitch<StringRef>(name)
                .Cases({"%s", "%/s"}, inputPath)
                .Cases({"%S", "%/S", "%p", "%/p"}, path::parent_path(testPath))
                .Cases({"%t", "%/t"}, temporary)
                .Cases({"%T", "%/T"}, path::parent_path(temporary))
                .Cases({"%basename_t", "%{t:stem}", "%{s:basename}"},
                       path::filename(testPath))
                .Case("%{pathsep}", ":")
                .Default("");
        if (value.empty())
          return std::nullopt;
        return quoted(value,
                      quoteOpenAt(command, name.data() - command.data()));
      });
}

llvm::Error ScriptRun::makeFolder() {
  std::string script;
  if (llvm::Error error = scratch.write(0, "script", "").moveInto(script))
    return error;
  temporary =
      (path::parent_path(script) + "/" + path::filename(testPath) + ".tmp")
          .str();
  return llvm::Error::success();
}

std::string ScriptRun::preamble() const {
  // Brace expansion is turned off: lit's own shell has none, and pass options
  // are written in braces.
  std::string shell =
      "set +B -o pipefail\ncd " + quoted(path::parent_path(temporary)) + "\n";
  for (const std::string &folder : llvm::reverse(toolFolders))
    shell += "PATH=" + quoted(absolutePath(folder)) + ":$PATH\n";
  return shell;
}

llvm::Expected<std::vector<std::string>>
ScriptRun::commandFor(const std::string &pipeline,
                      std::optional<std::string_view> input) {
  if (llvm::Error error = makeFolder())
    return error;
  inputPath = testPath;
  if (input)
    if (llvm::Error error = scratch.write(1, path::filename(testPath), *input)
                                .moveInto(inputPath))
      return error;
  return std::vector<std::string>{
      "bash", "-c", preamble() + withPaths(withParenthesesAsText(pipeline))};
}

std::string ScriptRun::shellScriptOf(const Script &script) const {
  std::string shell =
      "exec >" + quoted(temporary + ".log") + " 2>&1\n" + preamble();
  for (auto [index, line] : llvm::enumerate(script.lines))
    shell += "echo " + std::to_string(index) + " >" +
             quoted(temporary + ".reached") + "\n{ :\n" +
             withPaths(withParenthesesAsText(line.command)) + "\n} || exit\n";
  return shell;
}

std::string ScriptRun::contentOf(const std::string &suffix) const {
  return llvm::expectedToOptional(readFile(temporary + suffix)).value_or("");
}

std::string adviceOn(const std::string &command, int status) {
  std::string unknown;
  substituted(command, [&](std::string_view name) {
    if (unknown.empty() && !isBuiltIn(name))
      unknown = name;
    return std::nullopt;
  });
  constexpr int notFound = 127;
  return !unknown.empty() ? "; only the project's lit knows " + unknown
         : status == notFound
             ? "; a program was not found, and --path adds a folder of tools"
             : "";
}

llvm::Expected<std::optional<ScriptRun::Failure>>
ScriptRun::run(const Script &script, std::string_view text) {
  if (!script.flaw.empty())
    return llvm::createStringError(script.flaw);
  if (script.lines.empty())
    return llvm::createStringError("it has no RUN line");
  for (const RunLine &line : script.lines)
    if (StringRef(line.command).contains("%if "))
      return llvm::createStringError(
          "only the project's lit knows the conditions of its %if");
  if (llvm::Error error = makeFolder())
    return error;
  std::vector<std::string> command = {"bash"};
  if (llvm::Error error = scratch.write(0, "script", shellScriptOf(script))
                              .moveInto(command.emplace_back()))
    return error;
  llvm::Expected<std::unique_ptr<Process>> process = Process::start(command);
  if (!process)
    return process.takeError();
  std::optional<int> status = (*process)->wait();
  if (!status)
    return llvm::createStringError("interrupted");
  if (*status == 0)
    return std::nullopt;
  size_t index = 0;
  llvm::to_integer(StringRef(contentOf(".reached")).trim(), index);
  const RunLine &line = script.lines[std::min(index, script.lines.size() - 1)];
  return Failure{LineIndex(text).lineOf(line.span.begin) + 1,
                 describeExit(*status) + adviceOn(line.command, *status)};
}

} // namespace slicewise::commands

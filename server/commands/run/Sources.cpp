#include "commands/run/Sources.h"

#include "commands/check/Files.h"
#include "commands/run/Npz.h"
#include "diagnostics/Encoding.h"
#include "document/Lowering.h"
#include "parse/Bytecode.h"
#include "report/Reports.h"
#include "support/Lines.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

namespace slicewise::commands {

using namespace api;
using namespace parse;
using namespace workers;

/// Splits "@FILE.npz:NAME" into the path and the name, which may be empty.
static std::pair<std::string, std::string>
pathAndNameOf(llvm::StringRef argument) {
  constexpr llvm::StringLiteral separator = ".npz:";
  auto [path, name] = argument.drop_front().rsplit(separator);
  return {name.empty() ? argument.drop_front().str() : path.str() + ".npz",
          name.str()};
}

/// Adds the array of a .npy file, one array of a .npz file, or all that are
/// left of its arguments.
static llvm::Error addArrays(llvm::StringRef text,
                             llvm::ArrayRef<NamedArray> arrays,
                             std::vector<GivenArgument> &given) {
  auto [path, name] = pathAndNameOf(text);
  auto add = [&](const std::string &key) {
    const auto *array = llvm::find_if(
        arrays, [&](const NamedArray &any) { return any.name == key; });
    if (array != arrays.end())
      given.push_back(
          {"@" + path + (key.empty() ? "" : ":" + key), array->npy});
    return array != arrays.end();
  };
  auto refuse = [&](const std::string &key) {
    return llvm::createStringError(
        path + " has no " + key + "; it has " +
        (arrays.empty()
             ? "nothing"
             : llvm::join(
                   llvm::map_range(arrays, std::mem_fn(&NamedArray::name)),
                   ", ")) +
        (name.empty() ? ", and @FILE.npz:NAME gives one array" : ""));
  };
  if (add(name))
    return llvm::Error::success();
  if (!name.empty())
    return refuse(name);
  size_t first = given.size();
  // NumPy names the arrays that were saved without a name "arr_0" and so on.
  while (add("arg" + std::to_string(given.size())) ||
         add("arr_" + std::to_string(given.size()))) {
  }
  bool hasGap = llvm::any_of(arrays, [&](const NamedArray &array) {
    llvm::StringRef rest = array.name;
    size_t number = 0;
    return (rest.consume_front("arg") || rest.consume_front("arr_")) &&
           llvm::to_integer(rest, number, 10) && number > given.size();
  });
  return given.size() == first || hasGap
             ? refuse("arg" + std::to_string(given.size()))
             : llvm::Error::success();
}

llvm::Expected<RunSettings> RunningOptions::settings() const {
  RunSettings settings{.function = function.substr(function.starts_with('@')),
                       .seed = seed,
                       .budget = budget,
                       .numbers = numbers,
                       .callCount = callCount,
                       .allowsAliases = allowsAliases,
                       .backend = backend,
                       .saves = !savePath.empty(),
                       .widens = widens};
  if (isExact)
    settings.floats = {FloatRule::Kind::Exact};
  else if (relativeTolerance || absoluteTolerance)
    settings.floats = {FloatRule::Kind::Tolerance,
                       relativeTolerance.value_or(0),
                       absoluteTolerance.value_or(0)};
  std::map<std::string, std::vector<NamedArray>> files;
  for (const std::string &text : arguments) {
    if (!text.starts_with('@')) {
      settings.arguments.push_back({text});
      continue;
    }
    auto [file, isNew] = files.try_emplace(pathAndNameOf(text).first);
    if (isNew)
      if (llvm::Error error = readArrays(file->first).moveInto(file->second))
        return error;
    if (llvm::Error error = addArrays(text, file->second, settings.arguments))
      return error;
  }
  return settings;
}

void RunningOptions::addInputs(Inputs &inputs) const {
  inputs.addCommand(lowering);
  for (const std::string &text : arguments)
    if (text.starts_with('@'))
      inputs.add(pathAndNameOf(text).first);
}

llvm::Error checkArrayOutput(llvm::StringRef flag, const std::string &path,
                             const Inputs &inputs) {
  if (path == "-")
    return llvm::createStringError(flag + " needs the name of a file");
  if (llvm::Error error = inputs.checkOutput(flag, path))
    return error;
  // This also protects what comes through a pipe, and the files of a folder of
  // dumps.
  if (llvm::sys::fs::is_regular_file(path))
    if (auto old = llvm::MemoryBuffer::getFile(
            path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
        old && !(*old)->getBuffer().empty() &&
        !(*old)->getBuffer().starts_with("PK"))
      return refusalToReplace(flag, path, "it is no .npz file");
  return llvm::Error::success();
}

llvm::Error saveArrays(const std::string &path, const SavedArrays &saved) {
  if (path.empty())
    return llvm::Error::success();
  if (llvm::Error error = writeArrays(path, saved))
    return error;
  llvm::errs() << report::printable(
                      "Wrote " +
                      llvm::join(
                          llvm::map_range(saved.arrays,
                                          std::mem_fn(&NamedArray::name)),
                          ", ") +
                      " to " + path)
               << ".\n";
  return llvm::Error::success();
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
    source.isDisassembled = true;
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

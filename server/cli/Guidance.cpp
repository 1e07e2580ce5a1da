#include "cli/Guidance.h"

#include "support/Nearest.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Program.h"

namespace slicewise::cli {
namespace {

struct Example {
  std::string_view command;
  std::string_view arguments;
  std::string_view effect;
  /// Whether the top-level help shows the example too.
  bool isBasic = false;
};

// clang-format off
constexpr Example examples[] = {
    {"check", "", "Check every .mlir file under this folder", true},
    {"check", "--fix a.mlir", "Apply the safe fixes", true},
    {"check", "--report-level warning", "Show only errors and warnings"},
    {"check", "--verifier build/bin/my-opt", "Take the errors from your own tool", true},
    {"check", "--write-baseline base.json", "Accept what fails today"},
    {"upgrade", "--diff test", "Show what would change under test/"},
    {"preview", "a.mlir:12", "Canonicalize the statement on line 12"},
    {"run", "a.mlir --arg '3 : index'", "Run with this first argument", true},
    {"run", "a.mlir --arg @in.npz --trace", "Show each value, on NumPy's arrays"},
    {"compare", "before.mlir after.mlir", "Run both on the same inputs"},
    {"blame", "-- my-opt a.mlir --cse --sccp", "Name the pass that breaks it", true},
    {"blame", "dumps.log", "Read a log of --mlir-print-ir-after-all"},
    {"reduce", "a.mlir -- ./still-fails.sh", "Shrink it while the script exits with 0"},
    {"test", "a.mlir", "Run its RUN lines"},
    {"audit", "test --path build/bin", "Find miscompiles in a folder of lit tests", true},
    {"update-checks", "a.mlir", "Write its CHECK lines anew", true},
    {"explain", "slice-out-of-bounds", "Print a rule's page"},
    {"explain", "adopting", "Read how to set up a project", true},
    {"server", "--verifier build/bin/my-opt", "Take the errors from your own tool"},
    {"debug-adapter", "", "Let an editor step through a function"},
    {"generate", "bash", "Print the completions for bash"},
};
// clang-format on

/// Appends the examples to the help. CLI11's own footer would run their lines
/// together.
class Formatter : public CLI::Formatter {
  std::string make_help(const CLI::App *app, std::string name,
                        CLI::AppFormatMode mode) const override {
    std::string help = CLI::Formatter::make_help(app, std::move(name), mode);
    help = llvm::StringRef(help).rtrim().str() + "\n\nExamples:\n";
    for (const auto &[command, arguments, effect, isBasic] : examples)
      if (app->get_parent() ? app->get_name() == command : isBasic)
        help += llvm::formatv(
            "  slicewise {0,-37} {1}\n",
            std::string(command) + " " + std::string(arguments), effect);
    return help;
  }
};

} // namespace

void addExamples(CLI::App &program) {
  auto formatter = std::make_shared<Formatter>();
  program.formatter(formatter);
  for (CLI::App *command : program.get_subcommands({}))
    command->formatter(formatter);
}

llvm::Error checkCommandName(const CLI::App &program,
                             llvm::ArrayRef<char *> arguments) {
  llvm::StringRef first = arguments.empty() ? "--" : arguments.front();
  if (first.starts_with("-") && first != "-")
    return llvm::Error::success();
  NearestName nearest(first, /*mostEdits=*/2);
  for (const CLI::App *command : program.get_subcommands({})) {
    if (command->get_name() == first)
      return llvm::Error::success();
    nearest.consider(command->get_name());
  }
  std::string meant = nearest.name();
  if (first == "-" || first.find_first_of("./") != llvm::StringRef::npos ||
      llvm::sys::fs::exists(first)) {
    llvm::raw_string_ostream out(meant = "check ");
    llvm::sys::printArg(out, first, /*Quote=*/false);
  }
  return llvm::createStringError(
      "'" + first + "' is no command; " +
      (meant.empty() ? "`slicewise --help` lists them"
                     : "did you mean `slicewise " + meant + "`?"));
}

} // namespace slicewise::cli

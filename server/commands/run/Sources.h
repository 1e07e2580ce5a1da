#pragma once

#include "commands/check/Inputs.h"
#include "workers/Engine.h"

namespace slicewise::commands {

/// The options that `run`, `compare`, `blame` and `audit` share.
struct RunningOptions {
  enum class Format : std::uint8_t { Text, Json };

  /// Converts the options for a worker, and reads the files that the arguments
  /// name.
  llvm::Expected<api::RunSettings> settings() const;

  /// Adds the files that these options name.
  void addInputs(Inputs &inputs) const;

  /// The lowering gets text, so that must have the weights of bytecode.
  parse::Disassembly disassembly() const {
    return lowering.empty() ? parse::Disassembly::WithoutWeights
                            : parse::Disassembly::Usual;
  }
  /// Points to `--lower` on standard error, unless that is given.
  void adviseToLower() const;

  Format format = Format::Text;
  std::string function;
  std::vector<std::string> arguments;
  std::uint64_t seed = 0;
  double budget = 0;
  std::string numbers;
  unsigned callCount = 1;
  bool isExact = false;
  std::optional<double> relativeTolerance;
  std::optional<double> absoluteTolerance;
  bool allowsAliases = false;
  Backend backend = Backend::Automatic;
  /// The command of `--lower`, or empty.
  std::string lowering;
  /// The .npz file of `--save`, or empty.
  std::string savePath;
  bool widens = false;
};

/// Fails if `flag` would write its arrays over an input, or over any file that
/// holds something else than arrays.
llvm::Error checkArrayOutput(llvm::StringRef flag, const std::string &path,
                             const Inputs &inputs);
/// Writes the arrays unless the path is empty, and says so on standard error.
llvm::Error saveArrays(const std::string &path, const api::SavedArrays &saved);

struct ProgramSource {
  std::string text;
  /// The content of the file if `text` leaves out its weights, or else empty.
  api::SharedBytes bytecode;
  bool isDisassembled = false;
};

/// Reads the text of a file, and disassembles it if it is bytecode.
llvm::Expected<ProgramSource> readProgram(const std::string &path,
                                          parse::Disassembly form,
                                          workers::Engine &engine);

} // namespace slicewise::commands

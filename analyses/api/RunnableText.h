#pragma once

#include "api/RunRequests.h"
#include "execution/inputs/Input.h"
#include "execution/translate/Program.h"
#include "parse/ParsedUnit.h"
#include "text/passlog/Definitions.h"
#include "text/syntax/ValueType.h"

#include <deque>

namespace slicewise::api {

/// Parses all chunks of a file to IR, and lists the functions that have a body.
class RunnableText {
public:
  struct ParsedChunk {
    ParsedChunk(mlir::MLIRContext &context, text::PlacedUnit unit)
        : placed(std::move(unit)), parsed(context, placed.unit) {}

    /// Hashes the definitions of all symbols that an op names, directly or not.
    std::uint64_t hashOfSymbols(mlir::Operation *op) const;

    text::PlacedUnit placed;
    parse::ParsedUnit parsed;
    /// The chunk's definitions by name. They are built on demand, since only a
    /// foreign op that names a symbol needs them.
    mutable std::optional<
        std::multimap<std::string, std::shared_ptr<const text::Definition>>>
        lazyDefinitions;
  };

  struct Function {
    Span spanOf(mlir::Operation *any) const;
    Span statement() const;
    /// Returns an error in the function or in a symbol that it reaches. If
    /// there is one, the function must not be run.
    std::optional<Note> firstError() const;
    std::unique_ptr<execution::Program>
    translate(Backend backend, execution::Typing typing = {},
              execution::Program::Calls calls = {}) const;
    /// Maps a run's notes to spans of the file. It leaves out notes
    /// without an op, and the middle of a long stack.
    std::vector<Note> notesOf(llvm::ArrayRef<execution::FaultNote> notes,
                              const execution::Program &program) const;
    /// Gives the type through which a lowered function takes the given
    /// arguments, or null for any other function; see Signatures.h.
    mlir::FunctionType signatureFor(const RunSettings &settings) const;
    /// `type` is null for the function's own.
    llvm::Expected<execution::Input> inputOf(const RunSettings &settings,
                                             mlir::FunctionType type) const;
    bool isPublic() const;
    Replay replayOf(const execution::Input &input,
                    const RunSettings &settings) const;

    /// The name is "f", or "f#2" for the second function of that name.
    std::string name;
    mutable mlir::FunctionOpInterface op;
    const ParsedChunk *chunk;
    /// Whether it is in a `gpu.module` whose kernels a function of the text
    /// launches. It is then run as a part of that function.
    bool isLaunched = false;
  };

  /// If the text is a disassembly without weights, `bytecode` must be its
  /// source, and must outlive every run.
  RunnableText(mlir::MLIRContext &context, std::string_view text,
               std::string_view bytecode = {});

  /// Returns the function of this name, or null if there is none with a body.
  const Function *find(llvm::StringRef name) const {
    return byName.lookup(name);
  }
  /// Explains why `find` fails for a name, and suggests a similar one.
  std::string describeMissing(llvm::StringRef name) const;
  /// Counts from 1.
  size_t lineOf(size_t offset) const { return lines.lineOf(offset) + 1; }
  /// Formats a note as "line 3: message".
  std::string describe(const Note &note) const;

  /// See ParsedUnit.
  bool mayClashWithContext() const {
    return llvm::any_of(chunks, [](const ParsedChunk &chunk) {
      return chunk.parsed.mayClashWithContext();
    });
  }

  /// Returns the types of all values that have a name.
  std::vector<text::ValueType> valueTypes() const;

  std::deque<Function> functions;
  /// The functions of other kinds, such as `async.func`, by their names.
  std::map<std::string, std::shared_ptr<const text::Definition>> unrunnable;
  /// The first syntax error, which may hide a function.
  std::optional<Note> syntaxError;

private:
  const ParsedChunk &parse(mlir::MLIRContext &context,
                           const text::SyntaxTree &syntax,
                           const text::Chunk &source,
                           llvm::ArrayRef<Edit> removals);
  void findUnrunnable(const text::SyntaxTree &syntax,
                      const text::UnitPlan &plan);

  LineIndex lines;
  std::deque<ParsedChunk> chunks;
  llvm::StringMap<const Function *> byName;
};

} // namespace slicewise::api

#pragma once

#include "text/syntax/Logs.h"
#include "text/units/UnitPlan.h"

#include <memory>

namespace slicewise::text {

/// One IR dump that a pass manager printed.
struct Dump {
  DumpHeader header;
  /// The file that contains the dump. Empty if it comes from no file.
  std::string path;
  /// The line of the header, counted from 1.
  size_t line = 1;
  /// The header and the IR.
  std::string text;
  /// Why the dump cannot be read. Empty if it can.
  std::string_view flaw;
  /// The first error that the tool reported next to the dump, or empty.
  std::string complaint;
};

/// An alias that is too long to be spelled out at each use. It is named after
/// its content, so that no two dumps disagree on it.
struct LongAlias {
  std::string statement;
  std::vector<std::shared_ptr<const LongAlias>> needs;
};

/// An alias that has been replaced by its text.
struct InlinedAlias {
  std::string name;
  std::string text;
  /// The aliases that have been replaced in that text.
  std::vector<std::shared_ptr<const InlinedAlias>> inner;
};

/// The attributes of a module that say how its data is laid out.
struct DataLayout {
  /// The entries of an attribute dictionary, without its braces.
  std::string attributes;
  std::vector<std::shared_ptr<const LongAlias>> aliases;
};

/// One name in a reference to a symbol. `@m::@k` has two: `m`, and `k` in `m`.
struct SymbolUse {
  auto operator<=>(const SymbolUse &) const = default;

  std::string outer;
  std::string name;
};

/// A function or a global in a form that does not depend on the rest of its
/// dump: its aliases are expanded, and its locations and outer indentation are
/// removed. A `gpu.module` is a definition too, without the symbols in it.
struct Definition {
  /// Whether it is a `gpu.module`, or the `gpu.binary` that one has become.
  bool holdsKernels() const {
    return opName == "gpu.module" || opName == "gpu.binary";
  }
  bool isOnDevice() const { return !gpuModule.empty(); }

  /// The symbol's name, without "@".
  std::string name;
  /// The names of the containers around it, each followed by "::".
  std::string qualifier;
  /// The name of the `gpu.module` that it is in, or empty.
  std::string gpuModule;
  std::string opName;
  bool hasBody = false;
  bool isPrivate = false;
  bool isInContainer = false;
  /// How many containers are around it in its dump.
  size_t depth = 0;
  /// The normalized text, with the line breaks that it has in the dump.
  std::string text;
  /// For a `gpu.module`, the text that follows its symbols.
  std::string footer;
  /// Where the definition is in the dump's text.
  Span span;
  /// A hash that ignores white space and the names of values.
  std::uint64_t hash = 0;
  /// The other symbols that it names.
  std::vector<std::string> mentions;
  /// The same names, with the containers that they are looked up in.
  std::vector<SymbolUse> uses;
  std::vector<std::shared_ptr<const LongAlias>> aliases;
  /// The names in its `dense_resource<...>`.
  std::vector<std::string> resources;
  /// The layout of the nearest `module` around it that has one, or null.
  std::shared_ptr<const DataLayout> layout;
  std::vector<std::shared_ptr<const InlinedAlias>> inlinedAliases;
};

/// The data of a `dense_resource`, which only the dump of a whole module has.
struct Resource {
  std::string name;
  /// A `{-# ... #-}` section that holds only this resource.
  std::string statement;
  std::uint64_t hash = 0;
};

/// Whether a function of this op is a part of the program. Some only tell the
/// compiler what to do, as `transform.named_sequence` does.
bool isOfProgram(std::string_view opName);
/// Whether a function-like op of this name can be run. Some, such as
/// `async.func`, have semantics that the engine lacks.
bool runsAsFunction(std::string_view opName);

std::vector<std::shared_ptr<const Resource>> resourcesIn(const Tokens &tokens);

/// Returns the functions, globals and GPU modules of a dump, in the order of
/// the text.
std::vector<std::shared_ptr<const Definition>>
definitionsIn(const SyntaxTree &syntax, const UnitPlan &plan);

} // namespace slicewise::text

#pragma once

#include "text/passlog/Definitions.h"

#include "llvm/ADT/ArrayRef.h"

namespace slicewise::text {

/// A definition, with the dump that last showed it.
struct DumpedDefinition {
  bool isFirstSighting() const { return previousStage == stage; }

  std::shared_ptr<const Definition> definition;
  std::shared_ptr<const Dump> dump;
  size_t stage = 0;
  /// The stage that showed it before, or `stage` if none did.
  size_t previousStage = 0;
  /// The last stage that showed it inside its container, such as a module.
  size_t containerStage = 0;
  /// Its position among the functions of the same name in its file, counted
  /// from 1.
  size_t ordinal = 0;
  /// Whether it differs from what `previousStage` showed.
  bool hasChanged = false;
  /// Whether a later dump showed either it or a namesake, and it is not known
  /// which.
  bool mayBeOutdated = false;
};

/// A function at one stage, with all the symbols that it transitively refers
/// to. These include the kernels that it launches, and their modules.
struct FunctionVersion {
  /// Returns a text that MLIR can parse.
  std::string text() const;
  /// Returns `text()` followed by the data of the resources.
  std::string textToRun() const;
  /// Returns the part that contains an offset of `text()`, and the line within
  /// that part, counted from 0.
  std::pair<const DumpedDefinition *, size_t> locate(size_t offset) const;
  /// Returns the offset in `text()` at which one of `parts` starts.
  size_t offsetOf(const DumpedDefinition &part) const;
  const DumpedDefinition &function() const { return parts.front(); }
  /// Returns the part that has the same name and `gpu.module`, or null.
  const DumpedDefinition *counterpartOf(const Definition &definition) const;
  bool hasKernels() const;

  std::vector<DumpedDefinition> parts;
  std::vector<std::shared_ptr<const Resource>> resources;
  std::shared_ptr<const DataLayout> layout;
  /// Whether it refers to a symbol in a module, such as a kernel, that no dump
  /// has shown.
  bool lacksNestedSymbol = false;
  std::uint64_t fingerprint = 0;
  /// The last stage that showed the function or one of its kernels.
  size_t stage = 0;
  /// The name and the stage of the `FunctionChange` that it is a side of.
  std::string changeName;
  size_t changeStage = 0;
  /// For an `llvm.func`, the last version that was not one, if there is any.
  /// Its parts have no dumps.
  std::shared_ptr<const FunctionVersion> typed;
};

/// Joins the texts of definitions, with each function of a device inside its
/// `gpu.module`, which must be among them.
std::string joinDefinitions(llvm::ArrayRef<const DumpedDefinition *> parts);

} // namespace slicewise::text

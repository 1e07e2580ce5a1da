#pragma once

#include "execution/translate/ScalarOps.h"

#include "llvm/ADT/StringSet.h"

namespace slicewise::execution {

template <typename Op, typename... Ops>
concept OneOf = llvm::is_one_of<Op, Ops...>::value;

/// What each op means, by its name. The files of dialects/ fill it.
class OpRegistry {
public:
  using Translation = void (*)(mlir::Operation *, Translator &);

  /// Has all dialects that can be run.
  static const OpRegistry &get();

  /// Adds the overloads of `translate(Op, Translator &)` for these classes.
  template <typename... Ops>
  void add() {
    ((translations[Ops::getOperationName()] =
          [](mlir::Operation *op, Translator &in) {
            translate(llvm::cast<Ops>(op), in);
          }),
     ...);
  }
  /// Adds one translation for several ops.
  template <typename... Ops>
  void add(Translation translation) {
    ((translations[Ops::getOperationName()] = translation), ...);
  }
  /// Adds ops that work on scalars, and on each element of a shaped value. The
  /// others count as the first.
  template <typename Op, typename... Others>
  void addScalar(ScalarRule rule) {
    rule.name = Op::getOperationName();
    for (llvm::StringRef name :
         {rule.name, llvm::StringRef(Others::getOperationName())...})
      scalarRules[name] = rule;
  }
  /// Adds ops that have the scalar rule of `Like`, which must be added already.
  template <typename Like, typename... Ops>
  void addAliases() {
    ScalarRule rule = scalarRules.at(Like::getOperationName());
    ((scalarRules[Ops::getOperationName()] = rule), ...);
  }
  /// Says that an external function computes what the scalar op does, if its
  /// operands are of this many floats of the result's type.
  template <typename Like>
  void addMathFunction(llvm::StringRef name, unsigned arity) {
    mathFunctions[name] = {Like::getOperationName(), arity};
  }
  /// Adds an external function. The signature has a letter for each result, a
  /// colon, and a letter for each parameter: `i` for an integer and `p` for a
  /// pointer. A final `*` allows more arguments, and `?` stands for an integer
  /// or no result.
  void addFunction(llvm::StringRef name, llvm::StringRef signature,
                   Translation translation) {
    functions[name] = {signature, translation};
  }

  /// How the body of an op is entered, if that is not as in a function.
  struct Entry {
    llvm::SmallVector<mlir::Value> (*parametersOf)(mlir::Operation *);
    /// Defines what else the body uses.
    Translation defineOthers;
  };
  template <typename Op>
  void addEntry(Entry entry) {
    entries[Op::getOperationName()] = entry;
  }

  /// Adds a translation for the ops that have an interface or a trait.
  void addFallback(bool (*applies)(mlir::Operation *),
                   Translation translation) {
    fallbacks.emplace_back(applies, translation);
  }
  /// Says that a dialect's translations heed these inherent attributes, or that
  /// they do not change what an op computes. Any other stops a run.
  void addDialect(llvm::StringRef name,
                  std::initializer_list<llvm::StringRef> attributes) {
    dialects[name].insert(attributes.begin(), attributes.end());
  }

  /// The same for a dialect of which only some ops have a translation. The
  /// others count as foreign ops.
  void
  addPartlyKnownDialect(llvm::StringRef name,
                        std::initializer_list<llvm::StringRef> attributes) {
    addDialect(name, attributes);
    partlyKnown.insert(name);
  }
  /// Names the terminators that such a dialect may use.
  template <typename... Ops>
  void addTerminators() {
    (terminators.insert(Ops::getOperationName()), ...);
  }

  /// Each gives null if there is none.
  Translation translationOf(mlir::Operation *op) const;
  const ScalarRule *scalarRuleOf(llvm::StringRef name) const;
  /// This also knows the calls of math functions, if they are external.
  const ScalarRule *scalarRuleOf(mlir::Operation *op) const;
  Translation functionOf(mlir::Operation *call) const;
  const Entry *entryOf(mlir::Operation *op) const;
  bool isKnownTerminator(mlir::Operation *op) const;
  /// Whether the op has no translation of its own, and may be taken for an
  /// unknown function.
  bool isForeign(mlir::Operation *op) const;
  /// An op of such a dialect has a meaning that an unknown function would not
  /// do justice to.
  bool isOfKnownDialect(mlir::Operation *op) const {
    return dialects.contains(op->getName().getDialectNamespace());
  }
  /// Gives the name of an inherent attribute that the op has and its dialect's
  /// translations do not know, or nothing.
  llvm::StringRef findUnknownAttribute(mlir::Operation *op) const;

private:
  llvm::StringMap<Translation> translations;
  llvm::StringMap<ScalarRule> scalarRules;
  std::vector<std::pair<bool (*)(mlir::Operation *), Translation>> fallbacks;
  llvm::StringMap<std::pair<llvm::StringRef, unsigned>> mathFunctions;
  llvm::StringMap<std::pair<llvm::StringRef, Translation>> functions;
  llvm::StringMap<Entry> entries;
  llvm::StringMap<llvm::StringSet<>> dialects;
  llvm::StringSet<> partlyKnown;
  llvm::StringSet<> terminators;
};

} // namespace slicewise::execution

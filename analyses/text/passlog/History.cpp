#include "text/passlog/History.h"

#include "support/Lines.h"
#include "text/passlog/Namesakes.h"
#include "text/passlog/Renames.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

namespace slicewise::text {

using Moment = KnownSymbols::Moment;

static bool startsWithModule(const SyntaxTree &syntax, const UnitPlan &plan) {
  for (const Chunk &chunk : plan.allChunks())
    for (const OutlineItem &item : chunk.items)
      if (item.kind != OutlineItem::Kind::Alias)
        return llvm::is_contained({"module", "builtin.module"},
                                  syntax.opName(syntax.firstStatementIn(
                                      syntax.tokens.rangeOf(item.span))));
  return false;
}

static std::string_view bodyOf(const Dump &dump) {
  return std::string_view(dump.text).substr(startOfNextLine(dump.text, 0));
}

/// Whether a function can only be in a `gpu.module`.
static bool belongsOnDevice(const Definition &function) {
  llvm::StringRef text = function.text;
  // The generic form has the attributes on the last line.
  llvm::StringRef attributes = text.starts_with('"')
                                   ? text.rtrim().rsplit('\n').second
                                   : text.split('\n').first;
  return function.opName == "gpu.func" ||
         (function.opName == "llvm.func" && attributes.contains("gpu.kernel"));
}

/// Copies a version so that it keeps no dump and no resource in memory.
static std::shared_ptr<const FunctionVersion>
withoutDumps(FunctionVersion version) {
  for (DumpedDefinition &part : version.parts)
    part.dump = nullptr;
  version.resources.clear();
  return std::make_shared<FunctionVersion>(std::move(version));
}

/// Adds one dump to the history.
class History::DumpReader {
public:
  DumpReader(History &history, std::shared_ptr<const Dump> dump, size_t stage)
      : history(history), symbols(history.symbols), dump(std::move(dump)),
        stage(stage) {}

  DumpChanges read() {
    readDefinitions();
    showDefinitions();
    removeMissing();
    if (!dump->header.title.empty()) {
      llvm::SetVector<KnownSymbol *> functions = affectedFunctions();
      findRenames(functions);
      for (KnownSymbol *function : functions)
        step.changes.push_back(changeOf(*function));
      reportGone();
    }
    symbols.endDump();
    return std::move(step);
  }

private:
  struct Predecessor {
    KnownSymbol *symbol = nullptr;
    bool isSure = true;
  };

  void parse() {
    if (!syntax)
      plan = UnitPlan(syntax.emplace(dump->text));
  }

  void readDefinitions() {
    std::shared_ptr<const Dump> last = std::exchange(history.previous, dump);
    if (!last || bodyOf(*last) != bodyOf(*dump)) {
      parse();
      history.definitions = definitionsIn(*syntax, plan);
      history.isModule = startsWithModule(*syntax, plan);
      for (const auto &resource : resourcesIn(syntax->tokens))
        symbols.show(resource);
      symbols.findDuplicateNames(history.definitions);
    } else if (size_t growth = dump->text.size() - last->text.size()) {
      for (std::shared_ptr<const Definition> &definition :
           history.definitions) {
        auto moved = std::make_shared<Definition>(*definition);
        moved->span = {moved->span.begin + growth, moved->span.end + growth};
        definition = std::move(moved);
      }
    }
    if (last && last->path != dump->path)
      history.ordinals.clear();
  }

  void showDefinitions() {
    // The symbols of a GPU module follow it.
    KnownSymbol *module = nullptr;
    for (const std::shared_ptr<const Definition> &definition :
         history.definitions) {
      DumpedDefinition sighting{definition, dump, stage};
      sighting.ordinal = history.ordinals[definition->name] +=
          definition->hasBody && runsAsFunction(definition->opName);
      called.insert_range(definition->mentions);
      if (definition->isOnDevice())
        showOnDevice(module, std::move(sighting));
      else if (definition->holdsKernels())
        module = showOnHost(std::move(sighting));
      else if (definition->isInContainer || history.definitions.size() > 1)
        showOnHost(std::move(sighting));
      else
        showAlone(std::move(sighting));
    }
  }

  KnownSymbol *showOnHost(DumpedDefinition sighting) {
    const Definition &definition = *sighting.definition;
    std::optional<std::string> key =
        symbols.keyOf(definition.qualifier, definition.name);
    if (!key ||
        (!definition.isInContainer && symbols.isDuplicate(definition.name))) {
      if (definition.hasBody)
        step.ambiguous.push_back(definition.name);
      return nullptr;
    }
    KnownSymbol &symbol = symbols.show(*key, nullptr, std::move(sighting));
    shown.insert(&symbol);
    return &symbol;
  }

  /// `module` is null if it cannot be told from another of its name.
  KnownSymbol *showOnDevice(KnownSymbol *module, DumpedDefinition sighting) {
    const Definition &definition = *sighting.definition;
    if (!module) {
      if (definition.hasBody)
        step.ambiguous.push_back(definition.name);
      return nullptr;
    }
    KnownSymbol &symbol = symbols.show(module->key + "::" + definition.name,
                                       module, std::move(sighting));
    shown.insert(&symbol);
    if (!module->isPresumed && symbol.latest.isFirstSighting())
      replacePresumed(symbol);
    return &symbol;
  }

  /// Ends the kernels that were dumped alone, now that one of them is seen in
  /// its real module.
  void replacePresumed(KnownSymbol &kernel) {
    for (KnownSymbol *namesake : symbols.onDevices(kernel.definition().name)) {
      if (namesake->module->key != unknownModule)
        continue;
      kernel.latest.previousStage = namesake->latest.stage;
      kernel.latest.hasChanged = true;
      stopFollowing(*namesake);
      replaced.insert(namesake);
    }
  }

  /// Finds out which symbol a dump shows without its container.
  void showAlone(DumpedDefinition sighting) {
    const Definition &definition = *sighting.definition;
    std::vector<KnownSymbol *> candidates = symbols.onDevices(definition.name);
    bool isKernel = belongsOnDevice(definition);
    if (KnownSymbol *onHost = symbols.find(definition.name);
        onHost && !onHost->isGone && !isKernel && !candidates.empty())
      candidates.insert(candidates.begin(), onHost);
    candidates =
        narrowDownNamesakes(std::move(candidates), definition, dump->header);
    if (candidates.size() > 1) {
      for (KnownSymbol *candidate : candidates)
        candidate->latest.mayBeOutdated = true;
      history.hasUnplacedDump = true;
      step.unplaced = definition.name;
      return;
    }
    KnownSymbol *module = !candidates.empty() ? candidates[0]->module
                          : isKernel          ? presumeModuleOf(sighting)
                                              : nullptr;
    if (!module) {
      showOnHost(std::move(sighting));
      return;
    }
    auto placed = std::make_shared<Definition>(definition);
    placed->gpuModule = module->definition().name;
    sighting.definition = std::move(placed);
    unsigned turns = ++showOnDevice(module, std::move(sighting))
                           ->loneDumps[dump->header.title];
    mayBeAnotherKernel = module->key == unknownModule && turns > 1;
  }

  /// Returns the module that a kernel's launches name, or else a made-up one.
  KnownSymbol *presumeModuleOf(const DumpedDefinition &kernel) {
    std::set<std::string> names =
        symbols.modulesExpectedToHave(kernel.definition->name);
    std::string name(names.size() == 1 ? *names.begin() : unknownModule);
    if (KnownSymbol *known = symbols.find(name);
        known && !known->isGone && known->definition().holdsKernels())
      return known;
    auto definition = std::make_shared<Definition>(
        Definition{.name = name,
                   .opName = "gpu.module",
                   .text = "gpu.module @\"" + name + "\" {\n",
                   .footer = "}\n",
                   .span = kernel.definition->span});
    KnownSymbol &module =
        symbols.show(name, nullptr, {std::move(definition), dump, stage});
    module.isPresumed = true;
    return &module;
  }

  /// Whether the dump shows the outermost module. A pass on a nested module
  /// dumps its symbols inside fewer containers than earlier dumps did.
  bool showsWholeModule() {
    bool isWhole = history.isModule;
    for (const std::shared_ptr<const Definition> &definition :
         history.definitions) {
      if (definition->isOnDevice())
        continue;
      size_t &greatest = history.greatestDepths[definition->name];
      isWhole &= definition->depth >= greatest;
      greatest = std::max(greatest, definition->depth);
    }
    return isWhole;
  }

  void removeMissing() {
    auto removeIfMissing = [&](KnownSymbol *symbol) {
      if (symbol->isGone || shown.contains(symbol))
        return;
      symbols.remove(*symbol);
      removed.push_back(symbol);
    };
    llvm::for_each(replaced, removeIfMissing);
    if (showsWholeModule())
      for (const std::unique_ptr<KnownSymbol> &symbol : symbols.all())
        removeIfMissing(symbol.get());
    for (KnownSymbol *symbol : shown)
      llvm::for_each(symbol->members, removeIfMissing);
  }

  void stopFollowing(KnownSymbol &function) {
    if (std::exchange(function.followedAt, std::nullopt))
      step.absorbed.push_back(function.key);
  }

  /// Returns the functions that the dump shows or whose kernels it shows,
  /// without those that are parts of others.
  llvm::SetVector<KnownSymbol *> affectedFunctions() {
    llvm::SetVector<KnownSymbol *> affected = shown;
    for (KnownSymbol *symbol : shown)
      if (symbol->module || symbol->definition().holdsKernels())
        affected.insert_range(symbols.usersOf(*symbol));
    affected.remove_if([&](KnownSymbol *symbol) {
      if (!symbol->definition().hasBody) {
        symbol->followedAt.reset();
        return true;
      }
      bool isReached = symbols.isReached(*symbol);
      if (isReached)
        stopFollowing(*symbol);
      return isReached;
    });
    return affected;
  }

  bool isFollowedByName(const KnownSymbol &function) const {
    return function.followedAt && isOfProgram(function.definition().opName) &&
           (function.module ||
            !symbols.isDuplicate(function.definition().name));
  }

  void findRenames(const llvm::SetVector<KnownSymbol *> &functions) {
    llvm::DenseMap<const Definition *, KnownSymbol *> symbolOf;
    std::vector<const Definition *> gone;
    std::vector<const Definition *> added;
    std::vector<const Definition *> surviving;
    for (KnownSymbol *symbol : removed) {
      if (!isFollowedByName(*symbol))
        continue;
      gone.push_back(&symbol->definition());
      symbolOf[gone.back()] = symbol;
    }
    if (gone.empty())
      return;
    for (KnownSymbol *symbol : shown) {
      const Definition *definition = &symbol->definition();
      symbolOf[definition] = symbol;
      if (!symbol->latest.isFirstSighting() || symbol->followedAt)
        surviving.push_back(definition);
      else if (functions.contains(symbol) && isOfProgram(definition->opName))
        added.push_back(definition);
    }
    for (auto [before, after, isSure] :
         pairRenamedFunctions(gone, added, surviving))
      predecessors[symbolOf[after]] = {symbolOf[before], isSure};
  }

  void reportGone() {
    for (const KnownSymbol *symbol : removed)
      if (isFollowedByName(*symbol) && !symbol->definition().isPrivate)
        step.gone.push_back(symbol->key);
  }

  std::string nameOf(const KnownSymbol &function) const {
    const std::string &name = function.definition().name;
    const KnownSymbol *onHost = symbols.find(name);
    bool isUniqueOnDevice = function.module &&
                            symbols.onDevices(name).size() == 1 &&
                            !(onHost && onHost->definition().hasBody);
    return isUniqueOnDevice ? name : function.key;
  }

  FunctionChange changeOf(KnownSymbol &function) {
    FunctionChange change{function.key, nameOf(function), dump};
    auto versionOf = [&](const KnownSymbol &symbol, Moment moment,
                         size_t lastStage) {
      FunctionVersion version = symbols.versionOf(symbol, moment);
      version.stage = lastStage;
      version.changeName = change.name;
      version.changeStage = stage;
      version.typed = symbol.typed;
      return version;
    };
    auto [former, isSure] =
        predecessors.lookup_or(&function, Predecessor{&function});
    if (std::optional<size_t> last = std::exchange(former->followedAt, {}))
      change.before = versionOf(*former, Moment::BeforeDump, *last);
    function.followedAt = stage;
    function.typed = typedVersionOf(function, *former);
    change.after = versionOf(function, Moment::AfterDump, stage);
    if (former != &function) {
      change.formerKey = former->key;
      change.isTentativeRename = !isSure;
      change.after.parts.front().previousStage = former->latest.stage;
      change.after.parts.front().hasChanged = true;
    }
    change.mayMixUpNamesakes =
        mayBeAnotherKernel ||
        llvm::any_of(change.before.parts, [&](const DumpedDefinition &part) {
          if (!part.mayBeOutdated)
            return false;
          const DumpedDefinition *now =
              change.after.counterpartOf(*part.definition);
          return !now || (now->dump == dump && now->hasChanged);
        });
    change.mayBeSpecializedToCallers =
        function.definition().isPrivate && shown.contains(&function) &&
        called.contains(function.definition().name);
    addChecks(change);
    return change;
  }

  std::shared_ptr<const FunctionVersion>
  typedVersionOf(const KnownSymbol &function, const KnownSymbol &former) const {
    if (function.definition().opName != "llvm.func")
      return nullptr;
    const Definition &earlier =
        *symbols.sightingOf(former, Moment::BeforeDump).definition;
    if (earlier.opName == "llvm.func" || !earlier.hasBody)
      return former.typed;
    return withoutDumps(symbols.versionOf(former, Moment::BeforeDump));
  }

  void addChecks(FunctionChange &change) {
    std::vector<const DumpedDefinition *> functions;
    for (const DumpedDefinition &part : change.after.parts)
      if (part.dump == dump && part.definition->hasBody &&
          (&part == &change.after.function() || part.definition->isOnDevice()))
        functions.push_back(&part);
    if (!change.hasNewText() &&
        llvm::none_of(functions,
                      std::mem_fn(&DumpedDefinition::isFirstSighting)))
      return;
    parse();
    for (const DumpedDefinition *function : functions)
      change.toCheck.push_back(
          {*function,
           plan.build(dump->text, plan.unitAt(function->definition->span.begin),
                      [](std::string_view) { return false; })});
  }

  /// The name of the module for kernels whose launches are not known.
  static constexpr std::string_view unknownModule = "unknown.module";

  History &history;
  KnownSymbols &symbols;
  std::shared_ptr<const Dump> dump;
  size_t stage;
  std::optional<SyntaxTree> syntax;
  UnitPlan plan;
  llvm::SetVector<KnownSymbol *> shown;
  /// The kernels of the unknown module that the dump shows in a real one.
  llvm::SetVector<KnownSymbol *> replaced;
  std::vector<KnownSymbol *> removed;
  llvm::DenseMap<KnownSymbol *, Predecessor> predecessors;
  llvm::StringSet<> called;
  /// Whether a pass has dumped a kernel of this name before, and no module says
  /// that there is only one.
  bool mayBeAnotherKernel = false;
  DumpChanges step;
};

History::DumpChanges History::add(const std::shared_ptr<const Dump> &dump,
                                  size_t stage) {
  return DumpReader(*this, dump, stage).read();
}

bool History::mayBeOutdated(llvm::StringRef key) const {
  const KnownSymbol *function = symbols.find(key);
  return hasUnplacedDump && function && !function->isGone &&
         llvm::any_of(symbols.versionOf(*function, Moment::AfterDump).parts,
                      std::mem_fn(&DumpedDefinition::mayBeOutdated));
}

} // namespace slicewise::text

#include "api/RunnableText.h"

#include "api/ForeignFunctions.h"
#include "execution/translate/OpRegistry.h"
#include "execution/translate/Signatures.h"
#include "parse/OpNames.h"
#include "parse/StandIns.h"
#include "parse/Weights.h"
#include "support/Limits.h"
#include "support/Nearest.h"
#include "support/NumberedNames.h"
#include "support/Plural.h"
#include "text/syntax/SourceText.h"
#include "text/units/UnitPlan.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;

namespace slicewise::api {

using namespace execution;
using namespace parse;
using namespace text;

/// A function that lacks a brace spills its statements into its module, where
/// their names clash with those of other functions. None of them is needed to
/// run one.
static std::vector<Edit> removalsOfStrays(const Chunk &chunk,
                                          std::string_view text) {
  std::vector<Edit> removals;
  for (const OutlineItem &item : chunk.items)
    if (StringRef start = StringRef(item.span.of(text)).ltrim().take_front();
        item.parent ? start.find_first_of("%#!") == 0 : start == "%")
      removals.push_back({item.span, ""});
  return removals;
}

RunnableText::RunnableText(MLIRContext &context, std::string_view text,
                           std::string_view bytecode)
    : lines(text) {
  SourceText file{std::string(text)};
  UnitPlan plan(file.tree());
  NumberedNames names;
  for (const Chunk &source : plan.allChunks()) {
    const ParsedChunk &whole = parse(context, file.tree(), source, {});
    if (const std::vector<Problem> &errors = whole.parsed.syntaxErrors();
        !errors.empty()) {
      if (!syntaxError)
        syntaxError = {errors[0].message,
                       whole.placed.origins.toOrigin(errors[0].span)};
      if (std::vector<Edit> removals = removalsOfStrays(source, text);
          !removals.empty()) {
        chunks.pop_back();
        parse(context, file.tree(), source, removals);
      }
    }
    const ParsedChunk &chunk = chunks.back();
    if (!chunk.parsed.module())
      continue;
    if (!bytecode.empty())
      restoreWeights(chunk.parsed.module(), bytecode);
    llvm::DenseSet<StringAttr> launchedModules;
    chunk.parsed.module().walk([&](gpu::LaunchFuncOp launch) {
      if (launch.getKernelAttr())
        launchedModules.insert(launch.getKernelModuleName());
    });
    chunk.parsed.module().walk<WalkOrder::PreOrder>(
        [&](FunctionOpInterface op) {
          if (!isa<func::FuncOp, gpu::GPUFuncOp, LLVM::LLVMFuncOp>(*op) ||
              op.isExternal() ||
              !op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName()))
            return;
          std::string name = names.add(op.getName().str());
          auto kernels = dyn_cast<gpu::GPUModuleOp>(op->getParentOp());
          byName[name] = &functions.emplace_back(Function{
              name, op, &chunk,
              kernels && launchedModules.contains(kernels.getSymNameAttr())});
        });
  }
  findUnrunnable(file.tree(), plan);
}

const RunnableText::ParsedChunk &RunnableText::parse(MLIRContext &context,
                                                     const SyntaxTree &syntax,
                                                     const Chunk &source,
                                                     ArrayRef<Edit> removals) {
  ForeignFunctions foreign(syntax, source.span);
  for (;; chunks.pop_back()) {
    std::vector<Edit> edits = foreign.edits();
    std::vector<Edit> all = removals;
    llvm::copy_if(edits, std::back_inserter(all), [&](const Edit &edit) {
      return llvm::none_of(removals, [&](const Edit &removal) {
        return removal.span.overlaps(edit.span);
      });
    });
    sortEdits(all);
    MappedText mapped;
    mapped.copy(syntax.tokens.text(), source.span, all);
    PlacedUnit placed{Unit::whole(std::move(mapped.text)),
                      std::move(mapped.origins)};
    placed.unit.isExcerpt = !source.dump.empty();
    const ParsedChunk &chunk = chunks.emplace_back(context, std::move(placed));
    if (edits.empty())
      return chunk;
    std::vector<Span> errors;
    for (const Problem &problem : chunk.parsed.syntaxErrors())
      errors.push_back(chunk.placed.origins.toOrigin(problem.span));
    for (const auto &[op, problem] : chunk.parsed.rejections())
      if (!problem.isDoubtful)
        errors.push_back(chunk.placed.origins.toOrigin(problem.span));
    if (!foreign.withdrawAt(std::move(errors)))
      return chunk;
  }
}

void RunnableText::findUnrunnable(const SyntaxTree &syntax,
                                  const UnitPlan &plan) {
  size_t count = 0;
  for (const Chunk &chunk : plan.allChunks())
    count +=
        llvm::count_if(chunk.items, std::mem_fn(&OutlineItem::hasFunctionBody));
  // Building the definitions takes time, and in most files every function can
  // be run.
  if (count == functions.size())
    return;
  for (std::shared_ptr<const Definition> &definition :
       definitionsIn(syntax, plan))
    if (definition->hasBody && isOfProgram(definition->opName) &&
        !find(definition->name))
      unrunnable.try_emplace(definition->name, definition);
}

std::string RunnableText::describe(const Note &note) const {
  return llvm::formatv("line {0}: {1}", lineOf(note.span.begin), note.message);
}

std::string RunnableText::describeMissing(StringRef name) const {
  if (auto other = unrunnable.find(name.str()); other != unrunnable.end())
    return "slicewise cannot run @" + name.str() + ", which is a " +
           other->second->opName;
  NearestName nearest(name, 2);
  for (const Function &function : functions)
    nearest.consider(function.name);
  std::string message = "there is no function @" + name.str() + " with a body";
  if (!nearest.name().empty())
    return message + "; did you mean @" + nearest.name() + "?";
  return syntaxError ? message + "; " + describe(*syntaxError) : message;
}

std::vector<ValueType> RunnableText::valueTypes() const {
  std::vector<ValueType> types;
  for (const ParsedChunk &chunk : chunks) {
    auto add = [&](Value value) {
      const SourceMap &map = chunk.parsed.map();
      // A stand-in's result that nothing reads has no type of its own.
      if (std::string name = map.nameOf(value);
          !name.empty() && !isa<NoneType>(value.getType()))
        types.push_back(
            {chunk.placed.origins.toOrigin(map.definitionSpan(value)).begin,
             resultNumberOf(name),
             withoutStandIns(llvm::formatv("{0}", value.getType()))});
    };
    if (chunk.parsed.module())
      chunk.parsed.module().walk([&](Block *block) {
        llvm::for_each(block->getArguments(), add);
        for (Operation &op : *block)
          llvm::for_each(op.getResults(), add);
      });
  }
  return types;
}

Span RunnableText::Function::spanOf(Operation *any) const {
  return chunk->placed.origins.toOrigin(chunk->parsed.map().nameSpan(any));
}

bool RunnableText::Function::isPublic() const {
  auto lowered = dyn_cast<LLVM::LLVMFuncOp>(*op);
  return op.isPublic() &&
         (!lowered || (lowered.getLinkage() != LLVM::Linkage::Private &&
                       lowered.getLinkage() != LLVM::Linkage::Internal));
}

Span RunnableText::Function::statement() const {
  return chunk->placed.origins.toOrigin(chunk->parsed.map().statementSpan(op));
}

/// Returns whether an op can be run although it was rejected for what may be
/// missing around it. Its foreign function may since have become a `func.func`,
/// and a run assumes nothing about a foreign op.
static bool isRunnable(Operation *op, SymbolTableCollection &symbols) {
  if (!isCoreDialect(op->getName().getDialectNamespace()) &&
      OpRegistry::get().isForeign(op))
    return true;
  // A launch is opaque where its module was not dumped.
  if (auto launch = dyn_cast<gpu::LaunchFuncOp>(op);
      launch && launch.getKernelAttr() &&
      !symbols.lookupNearestSymbolFrom(op, launch.getKernelModuleName()))
    return true;
  ScopedDiagnosticHandler silence(op->getContext(), [](Diagnostic &) {});
  auto user = dyn_cast<SymbolUserOpInterface>(op);
  return succeeded(verify(op, /*verifyRecursively=*/false)) &&
         (!user || succeeded(user.verifySymbolUses(symbols)));
}

std::optional<Note> RunnableText::Function::firstError() const {
  const ParsedUnit &parsed = chunk->parsed;
  std::vector<const Problem *> problems;
  for (const Problem &problem : parsed.syntaxErrors())
    problems.push_back(&problem);
  for (const auto &[rejected, problem] : parsed.rejections())
    if (!problem.isDoubtful)
      problems.push_back(&problem);
  if (problems.empty() && parsed.rejections().empty())
    return std::nullopt;
  llvm::sort(problems, [](const Problem *a, const Problem *b) {
    return a->span < b->span;
  });

  llvm::SetVector<Operation *> reached;
  reached.insert(op);
  SymbolTableCollection symbols;
  for (size_t next = 0; next < reached.size(); ++next) {
    Span statement = parsed.map().statementSpan(reached[next]);
    auto touching = llvm::find_if(problems, [&](const Problem *problem) {
      return statement.touches(problem->span);
    });
    const Problem *error = touching == problems.end() ? nullptr : *touching;
    reached[next]->walk([&](Operation *user) {
      if (auto rejection = parsed.rejections().find(user);
          !error && rejection != parsed.rejections().end() &&
          !isRunnable(user, symbols))
        error = &rejection->second;
      user->getAttrDictionary().walk([&](SymbolRefAttr name) {
        if (Operation *symbol = symbols.lookupNearestSymbolFrom(user, name))
          reached.insert(symbol);
      });
    });
    if (error)
      return Note{error->message, chunk->placed.origins.toOrigin(error->span)};
  }
  return std::nullopt;
}

/// Returns the text of the foreign op behind a stand-in. Values are numbered in
/// order of appearance, so that their names do not matter.
static std::string spellStandIn(Operation *op, const SourceMap &map) {
  const Tokens &tokens = map.syntax().tokens;
  Span operation = map.operationSpan(op);
  llvm::StringMap<size_t> numbers;
  std::vector<std::string> words;
  for (size_t index : map.ownTokens(op)) {
    if (!operation.contains(tokens.span(index)))
      continue;
    StringRef word = tokens.spelling(index);
    words.push_back(
        tokens.is(index, TokenKind::Value)
            ? "%" + std::to_string(
                        numbers.try_emplace(word, numbers.size()).first->second)
            : word.str());
  }
  return llvm::join(words, " ");
}

uint64_t RunnableText::ParsedChunk::hashOfSymbols(Operation *op) const {
  const SourceMap &map = parsed.map();
  const Tokens &tokens = map.syntax().tokens;
  llvm::SetVector<StringRef> names;
  if (map.isWritten(op))
    for (size_t index : map.ownTokens(op))
      if (tokens.is(index, TokenKind::Symbol))
        names.insert(withoutQuotes(tokens.spelling(index)));
  if (!names.empty() && !lazyDefinitions) {
    lazyDefinitions.emplace();
    for (auto &definition : definitionsIn(map.syntax(), UnitPlan(map.syntax())))
      lazyDefinitions->emplace(definition->name, definition);
  }
  uint64_t hash = 0;
  for (size_t next = 0; next < names.size(); ++next)
    for (const auto &[name, definition] :
         llvm::make_range(lazyDefinitions->equal_range(names[next].str()))) {
      hash += definition->hash;
      names.insert_range(definition->mentions);
    }
  return hash;
}

std::unique_ptr<Program>
RunnableText::Function::translate(Backend backend, Typing typing,
                                  Program::Calls calls) const {
  const SourceMap &map = chunk->parsed.map();
  return std::make_unique<Program>(
      op,
      Spelling{
          [&map](Value value) { return map.nameOf(value); },
          [&map](Operation *standIn) { return spellStandIn(standIn, map); },
          [text = chunk](Operation *user) { return text->hashOfSymbols(user); },
          [&map](Operation *any) { return map.isWritten(any); }},
      backend, calls, std::move(typing));
}

std::vector<Note>
RunnableText::Function::notesOf(ArrayRef<FaultNote> notes,
                                const Program &program) const {
  std::vector<Note> placed;
  for (auto [index, note] : llvm::enumerate(notes)) {
    bool isShown = index < limits::faultNotesAtEachEnd ||
                   index + limits::faultNotesAtEachEnd + 1 >= notes.size();
    if (note.op && (isShown || index == limits::faultNotesAtEachEnd))
      placed.push_back(
          {isShown ? note.message
                   : llvm::formatv("in {0} more calls and loops, from here",
                                   notes.size() -
                                       2 * limits::faultNotesAtEachEnd - 1)
                         .str(),
           spanOf(program.originalOf(note.op)), /*calleeSite=*/0,
           isShown && note.onlyPoints});
  }
  return placed;
}

/// Makes the next argument the same buffer as the one whose index is `text`.
static llvm::Expected<Attribute>
addAlias(StringRef text, ArrayRef<Type> parameters, Input &input) {
  size_t next = input.arguments.size();
  size_t earlier = 0;
  if (text.getAsInteger(10, earlier) || earlier >= next)
    return llvm::createStringError(
        "expected the number of an earlier argument, counted from 0");
  if (!isa<BaseMemRefType>(parameters[next]) ||
      parameters[next] != parameters[earlier])
    return llvm::createStringError("the two are not buffers of one type");
  input.aliases[next] = earlier;
  return input.arguments[earlier];
}

FunctionType
RunnableText::Function::signatureFor(const RunSettings &settings) const {
  if (!needsCaller(op))
    return {};
  SmallVector<Type> given;
  auto typeAt = [&](size_t number, Type element) {
    const GivenArgument &argument = settings.arguments[number];
    StringRef text = argument.text;
    size_t earlier = 0;
    if (text.consume_front("="))
      return given.emplace_back(!text.getAsInteger(10, earlier) &&
                                        earlier < given.size()
                                    ? given[earlier]
                                    : Type());
    return given.emplace_back(
        text.starts_with('@') ? typeOfNpyArgument(argument.npy.view, element)
                              : typeOfArgument(text, *op.getContext()));
  };
  return llvm::expectedToOptional(
             inferSignature(op, Symbols(), settings.arguments.size(), typeAt))
      .value_or(nullptr);
}

llvm::Expected<Input>
RunnableText::Function::inputOf(const RunSettings &settings,
                                FunctionType type) const {
  ArrayRef<Type> parameters = type ? type.getInputs() : op.getArgumentTypes();
  if (settings.arguments.size() > parameters.size())
    return llvm::createStringError(
        llvm::formatv("@{0} takes {1}, and is given {2}", name,
                      countOf(parameters.size(), "argument"),
                      settings.arguments.size())
            .str());
  Input input{.seed = settings.seed, .callCount = settings.callCount};
  if (llvm::Error error =
          parseNumbers(settings.numbers).moveInto(input.numbers))
    return llvm::createStringError("--numbers: " +
                                   llvm::toString(std::move(error)));
  for (auto [given, parameter] : llvm::zip(settings.arguments, parameters)) {
    llvm::Expected<Attribute> argument =
        given.text.starts_with('=')
            ? addAlias(given.text.substr(1), parameters, input)
        : given.text.starts_with('@')
            ? parseNpyArgument(given.npy.view, parameter)
            : parseArgument(given.text, parameter);
    if (!argument)
      return llvm::createStringError(
          llvm::formatv("cannot give '{0}' to @{1} as argument {2}: {3}",
                        StringRef(given.text).take_front(80), name,
                        input.arguments.size(),
                        llvm::toString(argument.takeError()))
              .str());
    input.arguments.push_back(*argument);
  }
  return input;
}

Replay RunnableText::Function::replayOf(const Input &input,
                                        const RunSettings &settings) const {
  Replay replay{
      .function = name, .seed = input.seed, .callCount = input.callCount};
  for (auto [number, argument] : llvm::enumerate(input.arguments)) {
    if (auto alias = input.aliases.find(number); alias != input.aliases.end())
      replay.arguments.push_back("=" + std::to_string(alias->second));
    else if (number < settings.arguments.size())
      replay.arguments.push_back(settings.arguments[number].text);
    else
      replay.arguments.push_back(spellArgument(argument));
    if (isa<TypeAttr>(argument))
      replay.numbers = spellNumbers(input.numbers);
  }
  return replay;
}

} // namespace slicewise::api

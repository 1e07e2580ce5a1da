#include "workers/Messages.h"

#include "workers/Sections.h"

#include "llvm/ADT/STLExtras.h"

#include <nlohmann/json.hpp>

namespace slicewise::workers {

namespace {
/// Converts to any type, and so can stand for one more field.
struct AnyField {
  template <typename Type>
  operator Type() const;
};
} // namespace

/// Whether fields of these types, in this order, are all that `Type` has.
template <typename Type, typename... Fields>
concept ConsistsOf = requires(Fields... fields) {
  Type{fields...};
} && !requires(Fields... fields) { Type{fields..., AnyField()}; };

} // namespace slicewise::workers

// A struct is encoded as an array of its fields. With field names, decoding the
// verdicts of a long function would take longer than an edit may.
#define WRITE_FIELD(name) fields.emplace_back(value.name);
#define READ_FIELD(name) (field++)->get_to(value.name);
#define TYPE_OF_FIELD(name) , decltype(Struct::name)
#define FOR_EACH(...) NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(__VA_ARGS__))
#define FIELDS(Type, ...)                                                      \
  template <>                                                                  \
  struct nlohmann::adl_serializer<Type> {                                      \
    using Struct = Type;                                                       \
    static_assert(                                                             \
        workers::ConsistsOf<Struct FOR_EACH(TYPE_OF_FIELD, __VA_ARGS__)>,      \
        "every field must be listed, in its order");                           \
    static void to_json(json &fields, const Struct &value) {                   \
      FOR_EACH(WRITE_FIELD, __VA_ARGS__)                                       \
    }                                                                          \
    static void from_json(const json &fields, Struct &value) {                 \
      auto field = fields.begin();                                             \
      FOR_EACH(READ_FIELD, __VA_ARGS__)                                        \
    }                                                                          \
  };

using namespace slicewise;
using namespace slicewise::api;
using namespace slicewise::text;

// A set of rules is one string, since most requests have every rule.
// NOLINTBEGIN(readability-identifier-naming)
template <>
struct nlohmann::adl_serializer<RuleSet> {
  static void to_json(nlohmann::json &bytes, const RuleSet &rules) {
    std::string ids;
    for (RuleId rule : rules)
      ids += static_cast<char>(rule);
    bytes = std::move(ids);
  }
  static void from_json(const nlohmann::json &bytes, RuleSet &rules) {
    rules.clear();
    for (char id : bytes.get_ref<const std::string &>())
      rules.insert(rules.end(), static_cast<RuleId>(id));
  }
};

// These bytes follow the fields, which have only a gap for them.
template <>
struct nlohmann::adl_serializer<SharedBytes> {
  static void to_json(nlohmann::json &, const SharedBytes &) {}
  static void from_json(const nlohmann::json &, SharedBytes &) {}
};
// NOLINTEND(readability-identifier-naming)

FIELDS(Span, begin, end)
FIELDS(Edit, span, text)
FIELDS(Note, message, span, calleeSite, onlyPoints)
FIELDS(Fix, title, safe, edits, effect)
FIELDS(MlirDiagnostic, isNote, message, place, lead)
FIELDS(DumpLabel, number, previousNumber, title, pass, function, lasting)
FIELDS(Finding, rule, severity, message, span, statement, notes, fixes,
       mlirMessage, mlirDiagnostics, needsConfirmation, dependsOnVersion, dump,
       dialect, dumpSuffixOffset)
FIELDS(CoveredRange, begin, end, extent, isDropped, step)
FIELDS(SliceVerdict, statement, verdict, dimensions, obstacle, dim, cause)
FIELDS(CalleeSummary, header, encoded)
FIELDS(PreviewStep, pattern, summary, outcome, span, diff, inputCount)
FIELDS(Unit, text, owned, isExcerpt, isAbridged)
FIELDS(GivenArgument, text, npy)
FIELDS(NamedArray, name, npy)
FIELDS(SavedArrays, arrays, error)
FIELDS(ExpectedFile, path, arrays)
FIELDS(WrongElements, count, shape, summary, picture)
FIELDS(FirstWrongValue, name, counterpart, index, before, after)
FIELDS(UnexpectedOutput, message, wrong)
FIELDS(FloatRule, kind, relative, absolute)
FIELDS(RunSettings, function, arguments, seed, budget, searchDivisor,
       leastInputs, numbers, callCount, floats, allowsAliases, backend,
       wantsOnlyAgreement, proofDivisor, explains, saves, widens)
FIELDS(Replay, function, arguments, seed, isOpaque, numbers, callCount,
       lowering)
FIELDS(RunFault, kind, message, span, notes)
FIELDS(ShownValue, name, attribute, undefinedCount, summary)
FIELDS(RunTally, steps, droppedCount, isOverBudget, longestRun)
FIELDS(ValueType, definition, number, type)
FIELDS(EmittedDiagnostic, kind, message, line)
FIELDS(ProofStatus, isProved, assumptions, reason)
FIELDS(FunctionComparison, agreement, message, inputCount, replay, afterName,
       before, after, beforeNotes, afterNotes, remarks, tally, canRunBefore,
       reliesOn, hasUnsupportedOp, hasForeignOp, proof, wrong, firstWrong,
       saved)

FIELDS(CheckRequest, unit, rules, depth, crashSites, callees, foreignSlices,
       detail, wantsSummary, focus)
FIELDS(ActionsRequest, unit, rules, depth, crashSites, callees, foreignSlices,
       cursor, wantsEdits, wantsRefactorings, hazards)
FIELDS(FixAllRequest, unit, rules, depth, crashSites, callees, foreignSlices,
       fixed, unsafelyFixed)
FIELDS(PreviewRequest, unit, rules, depth, crashSites, callees, foreignSlices,
       cursor, isStreamed)
FIELDS(HoverRequest, unit, cursor)
FIELDS(ResultTypesRequest, unit, cursor)
FIELDS(OpNamesRequest, dialect, isImplied)
FIELDS(RenameRequest, unit, edits)
FIELDS(DiagnoseRequest, unit, allowsUnregisteredDialects)
FIELDS(DisassembleRequest, content, form)
FIELDS(AssembleRequest, content)
FIELDS(ValueTypesRequest, content)
FIELDS(NeedsLoweringRequest, content)
FIELDS(NeedsLoweringRequest::Result, isNeeded)
FIELDS(RunRequest, content, settings, cursor, allowsOpaque, findsLeaks,
       bytecode, traces, savesInput, expected, mostShownElements)
FIELDS(CompareRequest, content, after, settings, pairs, first, typed, afterName,
       firstName, typedName, mayRelyOnCallees, beforeBytecode, afterBytecode,
       keepsStages, crashSites)

FIELDS(RequestError, cause, message)
FIELDS(CheckResult, findings, crashSites, isUnread, verdicts, exits, unverified,
       unproved, summary, summarySites)
FIELDS(FixAllResult, findings, crashSites, isUnread, edits, fixCount)
FIELDS(PreviewResult, findings, crashSites, isUnread, steps, edits)
FIELDS(Diagnosis, isCertain, diagnostics)
FIELDS(RunResult, outcome, replay, isGenerated, needsOpaque, span, header,
       output, results, buffers, faults, remarks, progress, hasUnsupportedOp,
       outputs, inputs, expectedCount, unexpected)
FIELDS(CompareResult, functions, onlyBefore, onlyAfter, beforeError, afterError)

namespace slicewise::workers {

template <typename Variant>
static std::string pack(const Variant &variant) {
  nlohmann::json fields;
  std::visit(
      [&]<typename Type>(const Type &value) {
        if constexpr (!std::is_empty_v<Type>)
          fields = value;
      },
      variant);
  std::string message(1, static_cast<char>(variant.index()));
  nlohmann::json::to_msgpack(fields, message);
  return message;
}

template <typename Variant, size_t index = 0>
static Variant unpack(std::string_view message) {
  if constexpr (index + 1 < std::variant_size_v<Variant>)
    if (static_cast<size_t>(message.front()) != index)
      return unpack<Variant, index + 1>(message);
  std::variant_alternative_t<index, Variant> value;
  if constexpr (!std::is_empty_v<decltype(value)>)
    nlohmann::json::from_msgpack(message.substr(1)).get_to(value);
  return value;
}

/// Returns the request's source text, or null if it has none.
static std::string *sourceTextOf(Request &any) {
  return std::visit(
      [](auto &request) -> std::string * {
        if constexpr (requires { request.unit; })
          return &request.unit.text;
        if constexpr (requires { request.content.data(); })
          return &request.content;
        return nullptr;
      },
      any);
}

static void addBytesOf(std::vector<NamedArray> &arrays,
                       std::vector<SharedBytes *> &all) {
  for (NamedArray &array : arrays)
    all.push_back(&array.npy);
}

static std::vector<SharedBytes *> sharedBytesOf(Response &any) {
  std::vector<SharedBytes *> all;
  if (auto *run = std::get_if<RunResult>(&any)) {
    addBytesOf(run->outputs.arrays, all);
    addBytesOf(run->inputs.arrays, all);
  } else if (auto *comparison = std::get_if<CompareResult>(&any)) {
    for (FunctionComparison &function : comparison->functions)
      addBytesOf(function.saved.arrays, all);
  }
  return all;
}

static std::vector<SharedBytes *> sharedBytesOf(Request &any) {
  std::vector<SharedBytes *> all;
  RunSettings *settings = nullptr;
  if (auto *disassembly = std::get_if<DisassembleRequest>(&any)) {
    all = {&disassembly->content};
  } else if (auto *run = std::get_if<RunRequest>(&any)) {
    all = {&run->bytecode};
    settings = &run->settings;
    for (ExpectedFile &file : run->expected)
      addBytesOf(file.arrays, all);
  } else if (auto *comparison = std::get_if<CompareRequest>(&any)) {
    all = {&comparison->beforeBytecode, &comparison->afterBytecode};
    settings = &comparison->settings;
  }
  if (settings)
    for (GivenArgument &argument : settings->arguments)
      all.push_back(&argument.npy);
  return all;
}

// The sections of a message are the fields, a request's source text, and the
// shared bytes. Only the first goes through the JSON library, which processes
// strings byte by byte.

static std::string joinWith(std::vector<std::string_view> sections,
                            llvm::ArrayRef<SharedBytes *> shared) {
  for (const SharedBytes *bytes : shared)
    sections.push_back(bytes->view);
  return joinSections(sections);
}

std::string encode(Request request) {
  std::string *source = sourceTextOf(request);
  std::string text = source ? std::exchange(*source, {}) : "";
  return joinWith({pack(request), text}, sharedBytesOf(request));
}

Request decodeRequest(std::string_view message) {
  std::vector<std::string_view> sections = sectionsOf(message);
  auto request = unpack<Request>(sections[0]);
  if (std::string *source = sourceTextOf(request))
    *source = sections[1];
  for (auto [bytes, section] :
       llvm::zip(sharedBytesOf(request), llvm::drop_begin(sections, 2)))
    bytes->view = section;
  return request;
}

std::string encode(Response response) {
  return joinWith({pack(response)}, sharedBytesOf(response));
}

Response decodeResponse(std::string_view message) {
  std::vector<std::string_view> sections = sectionsOf(message);
  auto response = unpack<Response>(sections[0]);
  for (auto [bytes, section] :
       llvm::zip(sharedBytesOf(response), llvm::drop_begin(sections)))
    *bytes = SharedBytes::owning(std::string(section));
  return response;
}

} // namespace slicewise::workers

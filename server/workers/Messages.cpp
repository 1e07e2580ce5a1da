#include "workers/Messages.h"

#include "workers/Sections.h"

#include "llvm/ADT/STLExtras.h"

#include <boost/preprocessor/seq/enum.hpp>
#include <boost/preprocessor/seq/transform.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>
#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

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

#define FIELD(step, data, name) value.name
#define TYPE_OF_FIELD(step, data, name) decltype(value.name)
#define FOR_EACH(macro, ...)                                                   \
  BOOST_PP_SEQ_ENUM(                                                           \
      BOOST_PP_SEQ_TRANSFORM(macro, , BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__)))
#define FIELDS(Type, ...)                                                      \
  template <typename Archive>                                                  \
  static void serialize(Archive &archive, std::type_identity_t<Type> &value) { \
    static_assert(                                                             \
        workers::ConsistsOf<Type, FOR_EACH(TYPE_OF_FIELD, __VA_ARGS__)>,       \
        "every field must be listed, in its order");                           \
    archive(FOR_EACH(FIELD, __VA_ARGS__));                                     \
  }

using namespace slicewise;
using namespace slicewise::api;
using namespace slicewise::text;

namespace cereal {

// These bytes follow the fields, in sections of their own.
template <typename Archive>
static void serialize(Archive &, SharedBytes &) {}
template <typename Archive>
static void serialize(Archive &, LoadDialectsRequest &) {}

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

} // namespace cereal

namespace slicewise::workers {

template <typename Variant>
static std::string pack(const Variant &variant) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive archive(bytes);
  archive(variant);
  return std::move(bytes).str();
}

template <typename Variant>
static Variant unpack(std::string_view message) {
  std::istringstream bytes{std::string(message)};
  cereal::BinaryInputArchive archive(bytes);
  Variant variant;
  archive(variant);
  return variant;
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
// shared bytes. Only the first goes through a stream, which would copy the
// others several times.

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

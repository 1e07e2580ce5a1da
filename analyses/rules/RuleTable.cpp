#include "rules/Rule.h"

#include "rules/Manual.h"

#include "llvm/ADT/StringRef.h"

#include <algorithm>

namespace slicewise {

RuleCheck checkAccessOutOfBounds, checkCanonicalizationHazard,
    checkCanonicalize, checkSliceOfSlice, checkImpossibleCast,
    checkParallelInsertOverlap, checkUnclampedTile, checkZeroStrideInsert,
    checkCastBeforeSlice, checkConstantSliceOperand, checkFullSizeSlice,
    checkFullSizeSubview, checkInsertSizeMismatch, checkInvalidOp,
    checkNoopGeneric, checkOverwrittenInsert, checkScalarSlice,
    checkSliceOutOfBounds, checkSliceResultType, checkUnitDimSlice;

static constexpr bool off = false;

/// A hint whose fix removes what it marks.
static constexpr Rule removal(std::string_view name, RuleCheck *check) {
  return {.name = name,
          .level = Severity::Hint,
          .check = check,
          .marksUnnecessary = true};
}

static constexpr Rule rules[] = {
    {"syntax", Severity::Error, nullptr},
    {"insert-size-mismatch", Severity::Error, checkInsertSizeMismatch},
    {"slice-out-of-bounds", Severity::Error, checkSliceOutOfBounds},
    {"slice-result-type", Severity::Error, checkSliceResultType},
    {"invalid-op", Severity::Error, checkInvalidOp},
    {"access-out-of-bounds", Severity::Warning, checkAccessOutOfBounds},
    {"zero-stride-insert", Severity::Warning, checkZeroStrideInsert},
    {"parallel-insert-overlap", Severity::Warning, checkParallelInsertOverlap},
    {"impossible-cast", Severity::Warning, checkImpossibleCast},
    {"not-analyzed", Severity::Warning, nullptr},
    {"unclamped-tile", Severity::Info, checkUnclampedTile},
    {.name = "canonicalization-hazard",
     .level = Severity::Info,
     .check = checkCanonicalizationHazard,
     .needsDryRun = true},
    {"unknown-dialect", Severity::Info, nullptr},
    {"legacy-syntax", Severity::Hint, nullptr},
    removal("unused-ignore", nullptr),
    removal("scalar-slice", checkScalarSlice),
    removal("full-size-subview", checkFullSizeSubview),
    removal("full-size-slice", checkFullSizeSlice),
    removal("overwritten-insert", checkOverwrittenInsert),
    removal("noop-generic", checkNoopGeneric),
    {"cast-before-slice", Severity::Hint, checkCastBeforeSlice},
    {"constant-slice-operand", Severity::Hint, checkConstantSliceOperand},
    {"canonicalize", Severity::Hint, checkCanonicalize},
    {"slice-of-slice", Severity::Hint, checkSliceOfSlice, off},
    {"unit-dim-slice", Severity::Hint, checkUnitDimSlice, off},
};

std::span<const Rule> allRules() { return rules; }

const Rule *findRule(std::string_view name) {
  const Rule *rule = std::ranges::find(rules, name, &Rule::name);
  return rule == std::end(rules) ? nullptr : rule;
}

std::string_view Rule::page() const { return markdownOf(name); }

std::string Rule::summary() const {
  std::string paragraph =
      llvm::StringRef(page()).split("\n\n").second.split("\n\n").first.str();
  std::ranges::replace(paragraph, '\n', ' ');
  return paragraph;
}

} // namespace slicewise

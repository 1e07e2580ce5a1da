#include "reading/StandIns.h"

#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace slicewise {
namespace {

class StandInOp
    : public Op<StandInOp, OpTrait::VariadicRegions, OpTrait::VariadicResults,
                OpTrait::VariadicOperands, OpTrait::IsIsolatedFromAbove,
                OpTrait::AffineScope, OpTrait::AutomaticAllocationScope> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(StandInOp)
  using Op::Op;

  static StringRef getOperationName() { return standInName; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }

  static ParseResult parse(OpAsmParser &parser, OperationState &state) {
    while (true) {
      auto region = std::make_unique<Region>();
      OptionalParseResult parsed =
          parser.parseOptionalRegion(*region, {}, /*enableNameShadowing=*/true);
      if (!parsed.has_value())
        return parser.parseArrowTypeList(state.types);
      if (failed(*parsed))
        return failure();
      state.addRegion(std::move(region));
    }
  }
};

struct SpellingStorage : AttributeStorage {
  using KeyTy = StringRef;

  explicit SpellingStorage(StringRef spelling) : spelling(spelling) {}
  bool operator==(StringRef key) const { return key == spelling; }
  static SpellingStorage *construct(AttributeStorageAllocator &allocator,
                                    StringRef key) {
    return new (allocator.allocate<SpellingStorage>())
        SpellingStorage(allocator.copyInto(key));
  }

  StringRef spelling;
};

class StandInAttr
    : public Attribute::AttrBase<StandInAttr, Attribute, SpellingStorage> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(StandInAttr)
  using Base::Base;
  static constexpr StringLiteral name = "slicewise.attribute";

  StringRef spelling() const { return getImpl()->spelling; }
};

class StandInDialect : public Dialect {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(StandInDialect)

  explicit StandInDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<StandInDialect>()) {
    addOperations<StandInOp>();
    addAttributes<StandInAttr>();
  }
  static StringRef getDialectNamespace() { return "slicewise"; }

  // In hexadecimal, so that no bracket or quote of the spelling needs care.
  Attribute parseAttribute(DialectAsmParser &parser, Type) const override {
    StringRef word;
    std::string spelling;
    if (parser.parseKeyword(&word) ||
        !llvm::tryGetFromHex(word.drop_front(), spelling))
      return {};
    return StandInAttr::get(getContext(), spelling);
  }
  void printAttribute(Attribute attribute,
                      DialectAsmPrinter &printer) const override {
    printer << "x" << llvm::toHex(cast<StandInAttr>(attribute).spelling());
  }
};

struct InMemRef
    : MemRefElementTypeInterface::ExternalModel<InMemRef, OpaqueType> {};
struct InVector
    : VectorElementTypeInterface::ExternalModel<InVector, OpaqueType> {};

constexpr std::string_view attributePrefix = "#slicewise.x";

template <typename AttributeOrType>
bool findForeignPart(AttributeOrType root) {
  auto stop = [](auto) { return WalkResult::interrupt(); };
  return root && root.walk([&](OpaqueType part) { return stop(part); },
                           [&](OpaqueAttr part) { return stop(part); },
                           [&](StandInAttr part) { return stop(part); })
                     .wasInterrupted();
}

} // namespace

void registerStandIns(DialectRegistry &registry) {
  registry.insert<StandInDialect>();
  registry.addExtension(+[](MLIRContext *context, BuiltinDialect *) {
    OpaqueType::attachInterface<InMemRef, InVector>(*context);
  });
}

bool isStandIn(Operation *op) { return isa_and_nonnull<StandInOp>(op); }

bool hasStandIn(Block &block) { return !block.getOps<StandInOp>().empty(); }

bool isOpaque(Operation *op) {
  return isStandIn(op) || (op && !op->getDialect());
}

std::string standInAttribute(StringRef spelling) {
  return std::string(attributePrefix) + llvm::toHex(spelling);
}

std::string withoutStandIns(std::string printed) {
  for (size_t at = 0;
       (at = printed.find(attributePrefix, at)) != std::string::npos; ++at) {
    StringRef digits = StringRef(printed)
                           .substr(at + attributePrefix.size())
                           .take_while(llvm::isHexDigit);
    printed.replace(at, attributePrefix.size() + digits.size(),
                    llvm::fromHex(digits));
  }
  return printed;
}

bool hasForeignPart(Attribute attribute) { return findForeignPart(attribute); }
bool hasForeignPart(Type type) { return findForeignPart(type); }

} // namespace slicewise

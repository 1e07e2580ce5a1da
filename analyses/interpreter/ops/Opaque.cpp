#include "interpreter/Data.h"
#include "interpreter/ops/Ops.h"
#include "reading/StandIns.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace slicewise::interpreter {
namespace {

/// Its results are a hash of its name and its operands. It writes no buffer.
class OpaqueAction {
public:
  OpaqueAction(const OpaqueOp &opaque, StringRef identity, Translator &in)
      : name(opaque.name), key(hashOf(identity)),
        operands(in(opaque.op->getOperands())),
        results(in(opaque.op->getResults())), site(in.site()) {
    if (opaque.kind == OpaqueOp::Kind::ExternalCall)
      log = &Transcript::calls;
    // Without results it is there for its effect. With them, it may have none.
    else if (results.empty() && !isMemoryEffectFree(opaque.op))
      log = &Transcript::foreignOps;
  }

  void operator()(Frame &frame) const {
    Budget::spend(100);
    Cell digest{key};
    for (Register operand : operands) {
      Shaped value = frame.get(operand);
      for (int64_t size : value.sizes)
        digest.bits = mix(digest.bits, size);
      forEachElement(value, frame, [&](Cell cell) {
        digest = {mix(digest.bits, cell.bits), std::max(digest.tag, cell.tag)};
      });
    }
    Transcript &transcript = frame.machine.transcript;
    if (!results.empty())
      transcript.opaqueDigest += digest.bits;
    if (log && transcript.keepsValues())
      record(frame, transcript.*log);
    for (auto [index, result] : llvm::enumerate(results))
      frame.set(result, resultOf(result.value.getType(),
                                 {mix(digest.bits, index), digest.tag}, frame));
  }

private:
  /// It may be a barrier, so it takes no part in races.
  template <typename Visit>
  static void forEachElement(const Shaped &value, Frame &frame, Visit visit) {
    frame.memory.checkAllocation(value);
    Budget::spend(std::min(value.count(), INT64_MAX / 4) * 2);
    forEachAddress(value, [&](int64_t address) { visit(value.get(address)); });
  }

  void record(Frame &frame, std::vector<Observation> &entries) const {
    Budget::spend(400);
    entries.push_back({name, {}, {}, site});
    for (auto [index, operand] : llvm::enumerate(operands)) {
      Shaped value = frame.get(operand);
      entries.push_back({llvm::formatv("operand {0} of {1}", index, name),
                         value.isBuffer() ? value.copied() : value,
                         Element(operand.value.getType()), site});
    }
  }

  /// An operand of the same shape tells best what a dynamic size should be.
  Indices sizesOfResult(Type type, Frame &frame) const {
    static constexpr int64_t extents[] = {8, 4, 16, 5, 64, 1};
    int64_t extent =
        extents[frame.machine.seed / dataKindCount % std::size(extents)];
    Indices sizes = sizesOf(type);
    for (Register operand : operands)
      if (operand.isShaped && sizesOf(operand.value.getType()) == sizes)
        return frame.shaped(operand).sizes;
    llvm::replace(sizes, ShapedType::kDynamic, extent);
    return sizes;
  }

  Shaped resultOf(Type type, Cell digest, Frame &frame) const {
    Indices sizes = isShaped(type) ? sizesOfResult(type, frame) : Indices();
    Shaped value =
        digest.isDefined()
            ? seededValue(Element(type), sizes, frame.machine.seed, digest.bits)
            : Shaped::splat(sizes, {0, digest.tag});
    if (!isa<BaseMemRefType>(type))
      return value;
    return bufferOf(value, type, Storage::Kind::Outside, site, frame.memory);
  }

  std::string name;
  uint64_t key;
  Registers operands;
  Registers results;
  Site site;
  std::vector<Observation> Transcript::*log = nullptr;
};

} // namespace

Action translateOpaque(Operation *op, Translator &in) {
  OpaqueOp opaque{OpaqueOp::Kind::ForeignOp, op,
                  op->getName().getStringRef().str()};
  std::string identity;
  if (auto call = dyn_cast<func::CallOp>(op)) {
    opaque.kind = OpaqueOp::Kind::ExternalCall;
    identity = opaque.name = "@" + call.getCallee().str();
  } else if (isStandIn(op)) {
    if (!in.program.spelling.ofStandIn)
      return in.lack();
    identity = in.program.spelling.ofStandIn(in.program.originalOf(op));
    opaque.name = StringRef(identity).split(' ').first;
  } else {
    identity = llvm::formatv("{0} {1}", opaque.name, op->getAttrDictionary());
    if (Attribute properties = op->getPropertiesAsAttribute();
        properties && !op->isRegistered())
      identity += llvm::formatv("{0}", properties);
  }
  opaque.signature = identity;
  for (Value value : llvm::concat<Value>(SmallVector<Value>(op->getOperands()),
                                         SmallVector<Value>(op->getResults())))
    opaque.signature +=
        llvm::formatv(" {0} {1}", spellShape(sizesOf(value.getType())),
                      Element(value.getType()).type());
  in.program.opaqueOps.push_back(opaque);
  return OpaqueAction(opaque, identity, in);
}

} // namespace slicewise::interpreter

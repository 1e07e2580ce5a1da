// Barriers, shuffles and reductions.

#include "execution/dialects/gpu/Gpu.h"

#include "mlir/Dialect/GPU/Utils/GPUUtils.h"

using namespace mlir;

namespace slicewise::execution {

static Regs emitMeeting(Translator &in, Meeting meeting, Reg lanes,
                        const Scalar &value, unsigned holder) {
  in.program.usesSubgroups |= !meeting.isOfBlock();
  Regs operands = value.parts();
  operands.push_back(lanes.isNull() ? in.emit.index(-1) : lanes);
  return in.emit.callRuntime(
      {[meeting, holder](Frame &frame, const uint64_t *words,
                         uint64_t *results) {
        Meeting own = meeting;
        own.lanes = words[3];
        const Exchange &all = frame.machine.launch->meet(
            own, Cell::join(words[0], words[1], words[2]));
        frame.holders[holder] = all.values;
        results[0] = wordOf(all.values.get());
        results[1] = all.values ? all.values->size : 0;
        results[2] = all.present;
        results[3] = all.position;
      }},
      operands,
      {RegType::storage(), RegType::index(), RegType::index(),
       RegType::index()});
}

/// Each meeting has a site of its own, also where an op has several.
static Meeting meetingOf(Meeting::Kind kind, Translator &in) {
  return {kind, in.program.sites.add(in.emit.op)};
}

void meet(Translator &in, Meeting::Kind kind, Reg lanes) {
  emitMeeting(in, meetingOf(kind, in), lanes, Scalar::of(in.emit.index(0)),
              in.emit.addHolder());
}

Exchanged exchange(Translator &in, Meeting::Kind kind, Element element,
                   const Scalar &value, Reg lanes) {
  Meeting meeting = meetingOf(kind, in);
  meeting.cellBytes = element.bytes();
  meeting.absentSite =
      in.poison("the lane that this op reads does not take part");
  Regs results = emitMeeting(in, meeting, lanes, value, in.emit.addHolder());
  return {{.element = element,
           .offset = in.emit.index(0),
           .sizes = {results[1]},
           .strides = {in.emit.index(1)},
           .storage = results[0],
           .byteShift = in.emit.index(-1)},
          results[2],
          results[3]};
}

Scalar Exchanged::at(Translator &in, Reg index) const {
  Reg isInside = lessUnsigned(index, values.sizes[0]);
  return select(isInside, loadAt(in, values, select(isInside, index, 0)),
                Scalar::of(in.emit, values.element,
                           Cell::poison(in.poison(
                               "the lane that this op reads is not valid"))));
}

/// Gives a value of the type, each of whose elements is made of that of
/// `value`.
static View mapElements(Translator &in, Value value,
                        function_ref<Scalar(const Scalar &)> compute) {
  Type type = value.getType();
  View source = in.view(value);
  if (isa<TensorType, BaseMemRefType>(type)) {
    in.lack("of this type");
    return source;
  }
  View result = allocate(in, type, source.sizes);
  forEachLane(in, sizesOf(type), 1, {}, [&](RegSpan at, RegSpan) {
    storeAt(in, result, result.addressOf(at),
            compute(loadAt(in, source, source.addressOf(at))));
    return Regs();
  });
  return result;
}

View readLane(Translator &in, Value value, Reg source, Reg isValid, Reg lanes) {
  return mapElements(in, value, [&](const Scalar &own) {
    return exchange(in, Meeting::Kind::Subgroup, Element(value.getType()), own,
                    lanes)
        .at(in, select(isValid, source, -1));
  });
}

Reg ballot(Translator &in, Value condition, Reg lanes, Reg *present) {
  Exchanged all =
      exchange(in, Meeting::Kind::Subgroup, Element(condition.getType()),
               Scalar::of(in.defined(condition, "the condition")), lanes);
  if (present)
    *present = all.present;
  // A lane that is not there has the bits 0.
  return in.emit.loop(
      all.values.sizes[0], in.emit.index(0), [&](Reg lane, RegSpan mask) {
        return Regs{mask[0] |
                    resizeUnsigned(loadAt(in, all.values, lane).bits, 64)
                        << lane};
      })[0];
}

Reg firstActiveLane(Translator &in) {
  Reg present = exchange(in, Meeting::Kind::Subgroup,
                         Element(IntegerType::get(in.emit.op->getContext(), 1)),
                         Scalar::of(in.emit.truth(true)))
                    .present;
  return convert(Opcode::CountTrailingZeros, present, RegType::index());
}

/// Combines the values from `first` up to `end`. There is at least one, and
/// `isUsed` may leave out any but the first.
static Scalar
fold(Translator &in, const View &values, Reg first, Reg end,
     function_ref<Reg(Reg)> isUsed,
     function_ref<Scalar(const Scalar &, const Scalar &)> combine) {
  Regs parts = in.emit.loop(
      end - first - 1, loadAt(in, values, first).parts(),
      [&](Reg number, RegSpan carried) {
        Reg index = first + number + 1;
        Scalar sum{carried[0], carried[1], carried[2]};
        return in.emit.ifElse(
            isUsed(index), typesOf(carried),
            [&] { return combine(sum, loadAt(in, values, index)).parts(); },
            [&] { return sum.parts(); });
      });
  return {parts[0], parts[1], parts[2]};
}

Scalar reduceLanes(Translator &in, const Combiner &combine,
                   const Exchanged &all, Reg chosen) {
  Reg lanes = (all.present & chosen) | all.position.like(1) << all.position;
  return fold(
      in, all.values,
      convert(Opcode::CountTrailingZeros, lanes, RegType::index()),
      lanes.like(64) -
          convert(Opcode::CountLeadingZeros, lanes, RegType::index()),
      [&](Reg lane) { return resizeUnsigned(lanes >> lane, 1); },
      [&](const Scalar &a, const Scalar &b) { return combine(in, a, b); });
}

static void translate(gpu::BarrierOp, Translator &in) {
  meet(in, Meeting::Kind::Barrier);
}

static Reg maskOfFirst(Reg count) {
  return select(lessUnsigned(count, 64), (count.like(1) << count) - 1, -1);
}

/// Only the first `width` lanes take part.
static void defineShuffled(Operation *op, Reg source, Reg width,
                           Translator &in) {
  Reg lane = askThread(in, ThreadFact::LaneId);
  Reg isValid = lessUnsigned(lane, width) & lessUnsigned(source, width);
  in.define(op->getResult(0), readLane(in, op->getOperand(0), source, isValid,
                                       maskOfFirst(width)));
  in.define(op->getResult(1), isValid);
}

static void translate(gpu::ShuffleOp op, Translator &in) {
  Reg lane = askThread(in, ThreadFact::LaneId);
  Reg offset = resizeSigned(in.defined(op.getOffset(), "the offset"), 64);
  using enum gpu::ShuffleMode;
  Reg source = op.getMode() == XOR    ? lane ^ offset
               : op.getMode() == UP   ? lane - offset
               : op.getMode() == DOWN ? lane + offset
                                      : offset;
  defineShuffled(op, source,
                 resizeUnsigned(in.defined(op.getWidth(), "the width"), 64),
                 in);
}

static void translate(gpu::RotateOp op, Translator &in) {
  int64_t width = op.getWidth();
  defineShuffled(
      op, (askThread(in, ThreadFact::LaneId) + op.getOffset()) & (width - 1),
      in.emit.index(width), in);
}

static void translate(gpu::SubgroupBroadcastOp op, Translator &in) {
  Reg source = op.getLane()
                   ? resizeUnsigned(in.defined(op.getLane(), "the lane"), 64)
                   : firstActiveLane(in);
  in.define(op, readLane(in, op.getSrc(), source, in.emit.truth(true), {}));
}

static void translate(gpu::SubgroupReduceOp op, Translator &in) {
  Element element(op.getType());
  Combiner combine = combinerOf(gpu::convertReductionKind(op.getOp()), element);
  Reg cluster = in.emit.index(-1);
  if (std::optional<uint32_t> size = op.getClusterSize()) {
    // The size and the stride are powers of two.
    uint64_t stride = op.getClusterStride();
    uint64_t members = 0;
    for (uint64_t lane = 0; lane < std::min<uint64_t>(*size * stride, 64);
         lane += stride)
      members |= uint64_t{1} << lane;
    cluster = in.emit.index(static_cast<int64_t>(members))
              << (askThread(in, ThreadFact::LaneId) &
                  ~static_cast<int64_t>((*size - 1) * stride));
  }
  in.define(op, mapElements(in, op.getValue(), [&](const Scalar &own) {
              return reduceLanes(
                  in, combine,
                  exchange(in, Meeting::Kind::Subgroup, element, own), cluster);
            }));
}

/// Only the first thread combines the values, and the others then get its
/// result.
static void translate(gpu::AllReduceOp op, Translator &in) {
  if (!op.getBody().empty() && !op.getBody().hasOneBlock())
    return in.lack("with several blocks");
  Element element(op.getType());
  Meeting::Kind kind = op.getUniform() ? Meeting::Kind::Barrier
                                       : Meeting::Kind::BarrierOfLiveThreads;
  Scalar own = in.scalar(op.getValue());
  Exchanged all = exchange(in, kind, element, own);
  auto combine = [&](const Scalar &a, const Scalar &b) {
    return op.getOp() ? combinerOf(gpu::convertReductionKind(*op.getOp()),
                                   element)(in, a, b)
                      : in.translateScalarRegion(op.getBody(), {a, b})[0];
  };
  Regs sum = in.emit.ifElse(
      equal(all.position, 0), typesOf(own.parts()),
      [&] {
        return fold(
                   in, all.values, in.emit.index(0), all.present,
                   [&](Reg) { return in.emit.truth(true); }, combine)
            .parts();
      },
      [&] { return own.parts(); });
  in.define(op, exchange(in, kind, element, {sum[0], sum[1], sum[2]})
                    .at(in, in.emit.index(0)));
}

void addGpuCollectives(OpRegistry &registry) {
  using namespace gpu;
  addThreadOps<BarrierOp, ShuffleOp, RotateOp, SubgroupBroadcastOp,
               SubgroupReduceOp, AllReduceOp>(registry);
}

} // namespace slicewise::execution

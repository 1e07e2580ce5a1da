#include "execution/translate/Bitcasts.h"

#include "execution/translate/Floats.h"
#include "execution/translate/Traversal.h"

#include <numeric>

namespace slicewise::execution {

void bitcastLanes(Translator &in, const View &source, const View &result) {
  unsigned from = source.element.width();
  unsigned to = result.element.width();
  if (from == 0 || to == 0)
    return in.lack("of this type");
  // Each group of this many bits has whole lanes of both sides.
  unsigned group = std::lcm(from, to);
  Mapping mapping;
  for (unsigned lane = 0; lane < group / from; ++lane)
    mapping.inputs.push_back(
        source.withOneDim().everyNthLane(lane, group / from));
  for (unsigned lane = 0; lane < group / to; ++lane)
    mapping.outputs.push_back(
        result.withOneDim().everyNthLane(lane, group / to));
  mapping.sizes = mapping.inputs[0].sizes;
  mapOver(in, mapping, [&](const Point &point) {
    Scalars lanes;
    for (unsigned start = 0; start < group; start += to) {
      Reg bits = in.emit.constant(RegType::integer(to), 0);
      Reg tag = in.emit.tag(0);
      for (unsigned at = start; at < start + to; at += from - at % from) {
        const Scalar &part = point.inputs[at / from];
        noteIfComputedNaN(source.element, part.bits);
        bits = bits | (resizeUnsigned(patternOf(part.bits) >> (at % from), to)
                       << (at - start));
        tag = maxUnsigned(tag, part.tag);
      }
      lanes.push_back(Scalar::withTag(fromPattern(result.element, bits), tag));
    }
    return lanes;
  });
}

} // namespace slicewise::execution

#include "execution/observe/Summary.h"

#include "execution/translate/Fields.h"
#include "support/Limits.h"

#include "llvm/Support/Format.h"

using namespace mlir;

namespace slicewise::execution {

static std::string spellAddress(uint64_t address) {
  if (address == 0)
    return "null";
  int64_t offset = AddressSpace::offsetOf(address);
  return llvm::formatv("byte {0} of allocation {1}", offset,
                       (address - offset) >> AddressSpace::offsetBits);
}

static std::string spellElement(const Datum &datum, const Sites &sites) {
  Element element(datum.type);
  auto spellAt = [&](IndexSpan at) {
    Cell cell = datum.value.at(at);
    return !cell.isDefined()           ? sites.describe(cell)
           : isPointer(element.type()) ? spellAddress(cell.bits)
                                       : element.spell(cell.bits);
  };
  return datum.value.rank() == 0 ? spellAt({})
                                 : "(" + spellAt(0) + ", " + spellAt(1) + ")";
}

static std::string spellElements(const Datum &datum, const Sites &sites,
                                 int64_t &allowed) {
  if (datum.shape().empty()) {
    --allowed;
    return spellElement(datum, sites);
  }
  std::vector<std::string> parts;
  int64_t size = datum.shape().front();
  allowed -= size == 0 ? 1 : 0;
  for (int64_t index = 0; index < size && allowed > 0; ++index)
    parts.push_back(spellElements(datum.part(index), sites, allowed));
  if (std::ssize(parts) < size)
    parts.emplace_back("…");
  return "[" + llvm::join(parts, ", ") + "]";
}

static std::string statisticsOf(const Datum &datum, const Sites &sites,
                                int64_t mostScanned) {
  // Each element of a splat need be seen only once.
  Shaped distinct = datum.value;
  for (auto [size, stride] : llvm::zip(distinct.sizes, distinct.strides))
    size = stride == 0 ? 1 : size;
  Element element(datum.type);
  if (distinct.count() > mostScanned || element.isForeign())
    return {};
  int64_t copies = datum.value.count() / distinct.count();
  bool isUnsigned = element.width() == 1 || element.type().isUnsignedInteger();
  std::pair<double, uint64_t> least{HUGE_VAL, 0};
  std::pair<double, uint64_t> greatest{-HUGE_VAL, 0};
  double sum = 0;
  int64_t count = 0;
  int64_t nanCount = 0;
  std::map<uint32_t, int64_t> undefinedCounts;
  forEachAddress(distinct, [&](int64_t address) {
    Cell cell = distinct.get(address);
    if (!cell.isDefined()) {
      undefinedCounts[cell.tag] += copies;
      return;
    }
    double number = element.isFloat()
                        ? element.toDouble(cell.bits)
                        : element.toInt(cell.bits).roundToDouble(!isUnsigned);
    if (std::isnan(number)) {
      nanCount += copies;
      return;
    }
    if (number < least.first || count == 0)
      least = {number, uint64_t{cell.bits}};
    if (number > greatest.first || count == 0)
      greatest = {number, uint64_t{cell.bits}};
    sum += number;
    ++count;
  });
  std::string text;
  if (count > 0 && !element.isComplexPart())
    text = llvm::formatv(", from {0} to {1}, mean {2}",
                         element.spell(least.second),
                         element.spell(greatest.second),
                         llvm::format("%g", sum / static_cast<double>(count)));
  std::map<std::string, int64_t> others{{"NaN", nanCount}};
  for (auto [tag, number] : undefinedCounts)
    others[sites.describe({0, tag})] += number;
  for (const auto &[kind, number] : others)
    if (number > 0)
      text += llvm::formatv(", {0:N} {1}{2}", number, kind,
                            element.isComplexPart() ? " parts" : "");
  return text;
}

std::string summaryOf(const Datum &datum, const Sites &sites,
                      int64_t mostScanned) {
  if (hasFields(datum.type)) {
    auto shown = ArrayRef(datum.fields).take_front(limits::maxSummaryElements);
    return "{" +
           llvm::join(llvm::map_to_vector(shown,
                                          [&](const Datum &field) {
                                            return summaryOf(field, sites,
                                                             mostScanned);
                                          }),
                      ", ") +
           (shown.size() < datum.fields.size() ? ", …}" : "}");
  }
  if (std::string_view obstacle = datum.obstacle(); !obstacle.empty())
    return "(" + std::string(obstacle) + ")";
  int64_t count = productOf(datum.shape());
  if (count == 0)
    return spellShape(datum.shape()) + " []";
  bool isSmall = count <= limits::maxSummaryElements;
  int64_t allowed = isSmall ? count : limits::maxSummaryElements / 4;
  std::string elements = spellElements(datum, sites, allowed);
  return isSmall ? elements
                 : spellShape(datum.shape()) + " " + elements +
                       statisticsOf(datum, sites, mostScanned);
}

} // namespace slicewise::execution

#include "execution/runtime/WideArithmetic.h"

#include <cfloat>
#include <cstring>

namespace slicewise::execution {

double errorOfJump(double from, double to) {
  if (from == to || (std::isnan(from) && std::isnan(to)))
    return 0;
  // With some slack, since the jump itself has to be within the tolerance.
  double error = std::abs(from - to) / (errorFactor - 0.1);
  return std::isfinite(error) ? error : HUGE_VAL;
}

Cell WideResultWriter::operator()(Estimate result) const {
  if (halfUlps > 0 && std::isfinite(result.value))
    result.error =
        addErrors(result.error, halfUlps * format.halfUlpOf(result.scale));
  if (hasOpenZero && result.value == 0)
    result.error += format.tiniest;
  return format.write(result.value, result.error,
                      countsRounding && halfUlps == 0 &&
                          std::isfinite(result.value),
                      result.isInexact);
}

namespace {

/// The error of a result that is infinite or NaN.
double errorOfNonFinite(Estimate a, Estimate b, bool isProduct) {
  auto hasOpenSign = [&](Estimate x) {
    return isProduct && x.error > 0 &&
           errorFactor * x.error >= std::abs(x.value);
  };
  bool isOpen = (std::isfinite(a.value) && std::isfinite(b.value)) ||
                std::isinf(a.error + b.error) || hasOpenSign(a) ||
                hasOpenSign(b);
  return isOpen ? HUGE_VAL : 0;
}

Estimate added(Estimate a, Estimate b) {
  double sum = a.value + b.value;
  if (!std::isfinite(sum))
    return {sum, errorOfNonFinite(a, b, /*isProduct=*/false)};
  return {sum, addErrors(a.error, b.error),
          a.isInexact || sum - a.value != b.value || sum - b.value != a.value,
          std::max({std::abs(sum), std::abs(a.value), std::abs(b.value)})};
}

Estimate subtracted(Estimate a, Estimate b) {
  return added(a, {-b.value, b.error});
}

Estimate multiplied(Estimate a, Estimate b) {
  double product = a.value * b.value;
  if (!std::isfinite(product) || std::isinf(a.error + b.error))
    return {product, errorOfNonFinite(a, b, /*isProduct=*/true)};
  double error = addErrors(a.error * (std::abs(b.value) + b.error),
                           b.error * std::abs(a.value));
  // What a double loses to underflow, another order of the factors may keep.
  if (!std::isnormal(product) && a.value != 0 && b.value != 0)
    error += 0x1p-1022;
  auto hasFewDigits = [](double x) {
    return std::bit_cast<uint64_t>(x) << 37 == 0;
  };
  return {product, error,
          !(hasFewDigits(a.value) && hasFewDigits(b.value)) &&
              std::fma(a.value, b.value, -product) != 0,
          std::abs(product)};
}

Estimate fused(Estimate a, Estimate b, Estimate c) {
  return added(multiplied(a, b), c);
}

/// Computes one lane, for any type and any operands.
template <auto compute, size_t... operand>
void computeLane(const WideResultWriter &write, const uint64_t *words,
                 uint64_t *result, size_t lanes) {
  std::array cells{Cell::join(words[3 * operand * lanes],
                              words[(3 * operand + 1) * lanes],
                              words[(3 * operand + 2) * lanes])...};
  Cell cell{0, std::max({cells[operand].tag...})};
  if (cell.isDefined())
    cell = write(compute(Estimate{write.format.read(cells[operand]),
                                  cells[operand].error()}...));
  auto [bits, tag, extra] = cell.split(write.format.type.width());
  result[0] = bits;
  result[lanes] = tag;
  result[2 * lanes] = extra;
}

/// Computes the same for some lanes of f32 at once, without a branch. It adds
/// the errors as squares, which is safe for ordinary numbers only, and returns
/// whether all were ordinary. Nearly all the time of a wide run is spent here.
template <WideOperation operation, size_t count>
[[gnu::always_inline]] inline bool
computeOrdinaryLanes(const WideResultWriter &write, const uint64_t *words,
                     uint64_t *result, size_t lanes) {
  using Words [[gnu::vector_size(8 * count)]] = int64_t;
  using Bits [[gnu::vector_size(8 * count)]] = uint64_t;
  using Doubles [[gnu::vector_size(8 * count)]] = double;
  using Halves [[gnu::vector_size(4 * count)]] = uint32_t;
  using Singles [[gnu::vector_size(4 * count)]] = float;
  constexpr size_t arity = operation == WideOperation::MultiplyAdd ? 3 : 2;
  constexpr int64_t exponent = int64_t{0x7ff} << 52;
  Words isOrdinary = ~Words{};
  Doubles values[arity];
  Doubles errors[arity];
  for (size_t operand = 0; operand < arity; ++operand) {
    Words parts[3];
    for (size_t part = 0; part < 3; ++part)
      std::memcpy(&parts[part], words + (3 * operand + part) * lanes,
                  sizeof(Words));
    isOrdinary &= parts[1] < int64_t{Cell::unwrittenTag};
    // Unlike a sum, this keeps the sign of a zero.
    values[operand] =
        __builtin_convertvector(
            Singles(__builtin_convertvector(parts[0], Halves)), Doubles) -
        (0 - Doubles(Bits(parts[2]) << 32));
    errors[operand] =
        Doubles(Words(Bits(parts[1] & (Cell::estimateTag - 1)) << 33) &
                (parts[1] >= int64_t{Cell::estimateTag}));
  }
  Doubles value = values[0];
  Doubles squares = errors[0] * errors[0];
  Words isInexact{};
  Words scale{};
  if (operation >= WideOperation::Multiply) {
    value *= values[1];
    Doubles first =
        errors[0] * (Doubles(Words(values[1]) & INT64_MAX) + errors[1]);
    Doubles second = errors[1] * values[0];
    squares = first * first + second * second;
    isInexact =
        ((Words(values[0]) | Words(values[1])) & ((1 << 27) - 1)) != 0 &&
        value != 0;
  }
  if (operation != WideOperation::Multiply) {
    Doubles left = value;
    Doubles term =
        operation == WideOperation::Subtract ? -values[1] : values[arity - 1];
    value += term;
    squares += errors[arity - 1] * errors[arity - 1];
    isInexact |= (value - left != term) | (value - term != left);
    scale = Words(left) & exponent;
    scale = scale > (Words(term) & exponent) ? scale : Words(term) & exponent;
  }
  Doubles size = Doubles(Words(value) & INT64_MAX);
  Singles rounded = __builtin_convertvector(value, Singles);
  Doubles rest = value - __builtin_convertvector(rounded, Doubles);
  Words extra = Words(Bits(rest) >> 32);
  Doubles bias =
      Doubles(Words(size * (WideFloat::biasMargin * 0x1p-53)) & isInexact);
  Words power = Words(value) & exponent;
  if (write.halfUlps > 0)
    power = scale > power ? scale : power;
  Doubles halfUlp = Doubles(power) * 0x1p-24;
  halfUlp = halfUlp > 0x1p-150 ? halfUlp : Doubles{} + 0x1p-150;
  Doubles own = Doubles(Words(halfUlp) & (isInexact | (rest != 0)));
  if (write.halfUlps > 0)
    squares += write.halfUlps * write.halfUlps * halfUlp * halfUlp;
  if (write.halfUlps > 0 || !write.countsRounding)
    own = WideFloat::biasMargin * (rest - Doubles(Bits(extra) << 32));
  squares += bias * bias + own * own;
  isOrdinary &=
      (size < FLT_MAX) & (squares < DBL_MAX) &
      ((size > 0x1p-300) | ((size == 0) & -int64_t{!write.hasOpenZero}));
  Doubles error = __builtin_elementwise_sqrt(squares);
  int64_t areAllOrdinary = __builtin_reduce_and(isOrdinary);
  Words top = Words((Bits(error) + (uint64_t{1} << 32)) >> 33);
  Words parts[] = {__builtin_convertvector(Halves(rounded), Words),
                   (top | Cell::estimateTag) & (top != 0), extra};
  for (size_t part = 0; part < 3; ++part)
    std::memcpy(result + part * lanes, &parts[part], sizeof(Words));
  return areAllOrdinary != 0;
}

template <WideOperation operation, auto compute, size_t... operand>
[[gnu::always_inline]] inline void
computeLanes(const WideResultWriter &write, const uint64_t *words,
             uint64_t *result, size_t lanes) {
  // Each lane's result depends on its own operands alone, whatever its place.
  auto computeOne = [&](size_t lane) __attribute__((always_inline)) {
    if (!write.format.isSingle ||
        !computeOrdinaryLanes<operation, 1>(write, words + lane, result + lane,
                                            lanes))
      computeLane<compute, operand...>(write, words + lane, result + lane,
                                       lanes);
  };
  size_t lane = 0;
  while (lane < lanes) {
    if (write.format.isSingle && lane + 4 <= lanes &&
        computeOrdinaryLanes<operation, 4>(write, words + lane, result + lane,
                                           lanes))
      lane += 4;
    else
      computeOne(lane++);
  }
}

#ifdef __x86_64__
[[gnu::target_clones("avx2", "default")]]
#endif
void computeOnThisProcessor(WideOperation operation,
                            const WideResultWriter &write,
                            const uint64_t *words, uint64_t *result,
                            size_t lanes) {
  using enum WideOperation;
  switch (operation) {
  case Add:
    return computeLanes<Add, added, 0, 1>(write, words, result, lanes);
  case Subtract:
    return computeLanes<Subtract, subtracted, 0, 1>(write, words, result,
                                                    lanes);
  case Multiply:
    return computeLanes<Multiply, multiplied, 0, 1>(write, words, result,
                                                    lanes);
  case MultiplyAdd:
    return computeLanes<MultiplyAdd, fused, 0, 1, 2>(write, words, result,
                                                     lanes);
  }
}

} // namespace

void computeWide(WideOperation operation, const WideResultWriter &write,
                 const uint64_t *operands, uint64_t *result, size_t lanes) {
  computeOnThisProcessor(operation, write, operands, result, lanes);
}

} // namespace slicewise::execution

// The printing functions of the C library and of GPUs. A comparison gets each
// number as a value, so that floats are judged as they are anywhere else.

#include "execution/dialects/Dialects.h"
#include "execution/runtime/GpuLaunch.h"
#include "execution/runtime/RawMemory.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/Regex.h"

using namespace mlir;

namespace slicewise::execution {

namespace {

/// Prints what one call of `printf` does.
class Formatter {
public:
  /// Gives the next argument, which has this many bytes, or nothing.
  using NextArgument = function_ref<std::optional<Cell>(unsigned bytes)>;

  explicit Formatter(Translator &in)
      : site(in.site()),
        integer(IntegerType::get(in.emit.op->getContext(), 64)),
        real(Float64Type::get(in.emit.op->getContext())) {}

  void print(Machine &machine, StringRef format, NextArgument next) const {
    // A width from an argument and `%n` are left out on purpose.
    static const llvm::Regex conversion(
        "^(%[-+ #0]*[0-9]{0,3}(\\.[0-9]{0,3})?)(hh|h|ll|l|z|j|t)?"
        "([diuoxXcsfFeEgGaA%])");
    if (machine.launch)
      machine.launch->notePrinting();
    for (SmallVector<StringRef> parts;;
         format = format.drop_front(parts[0].size())) {
      StringRef text = format.take_until([](char next) { return next == '%'; });
      machine.transcript.print(text);
      format = format.drop_front(text.size());
      if (format.empty())
        return;
      Budget::spend(4000);
      if (!conversion.match(format, &parts))
        fail(FaultKind::Unsupported,
             "slicewise cannot print the format " + format.take_front(8).str());
      convert(machine, parts[1].str(), parts[3], parts[4][0], next);
    }
  }

  Site site;

private:
  void convert(Machine &machine, const std::string &flags, StringRef length,
               char letter, NextArgument next) const {
    if (letter == '%')
      return machine.transcript.print("%");
    bool isFloat = StringRef("fFeEgGaA").contains(letter);
    unsigned width = isFloat || letter == 's' ? 64
                     : length.empty()         ? 32
                     : length[0] == 'h'       ? 32 >> length.size()
                                              : 64;
    std::optional<Cell> cell = next(std::max(width, 32U) / 8);
    if (!cell)
      fail(FaultKind::InvalidOperand, "the format needs more arguments");
    if (!cell->isDefined())
      machine.memory.sites.failAtUse(*cell, "the printed value", "");
    auto spell = [&](StringRef size, auto value) -> std::string {
      std::string format = flags + size.str() + letter;
      return llvm::formatv("{0}", llvm::format(format.c_str(), value));
    };
    if (letter == 's')
      return machine.transcript.print(
          spell("", loadString(machine.memory, cell->bits, site).c_str()));
    if (!isFloat)
      cell->bits = letter == 'd' || letter == 'i'
                       ? llvm::SignExtend64(cell->bits, width)
                       : cell->bits & llvm::maskTrailingOnes<uint64_t>(width);
    machine.transcript.print(
        Shaped::splat({}, sizeof(int64_t), *cell), isFloat ? real : integer,
        site, [&] {
          return isFloat ? spell("", real.toDouble(cell->bits))
                 : letter == 'c'
                     ? spell("", static_cast<int>(cell->bits))
                     : spell("ll", static_cast<long long>(cell->bits));
        });
  }

  Element integer;
  Element real;
};

} // namespace

static void printCells(const Formatter &formatter, Machine &machine,
                       StringRef format, ArrayRef<Cell> arguments) {
  formatter.print(machine, format, [&](unsigned) {
    return arguments.empty() ? std::nullopt
                             : std::optional(arguments.consume_front());
  });
}

/// A comparison does not make the text, so it cannot tell how long that is.
static void defineUnknownLength(Translator &in) {
  for (Value result : in.emit.op->getResults())
    in.define(
        result,
        Scalar::of(in.emit, Element(result.getType()),
                   Cell::poison(in.poison(
                       "slicewise does not count the printed characters"))));
}

void emitPrintf(Translator &in, Value format, StringRef literal,
                ValueRange arguments) {
  Views views;
  for (Value argument : arguments) {
    Type type = argument.getType();
    if (!isPointer(type) &&
        (!type.isIntOrIndexOrFloat() || Element(type).isWide()))
      return in.lack("of this type");
    Scalar value = in.scalar(argument);
    if (isa<FloatType>(type) && !type.isF64()) {
      Type wide = Float64Type::get(type.getContext());
      value = applyLike<arith::ExtFOp>(in, Element(std::exchange(type, wide)),
                                       Element(wide), value);
    }
    views.push_back(View::splat(Element(type), value, {}));
  }
  callHost(
      in, views, format ? Regs{in.defined(format, "the format")} : Regs(), {},
      [formatter = Formatter(in), literal = literal.str()](HostCall &call) {
        printCells(
            formatter, call.machine,
            call.numbers.empty()
                ? literal
                : loadString(call.memory, call.numbers[0], formatter.site),
            llvm::map_to_vector(
                call.views, [](const Shaped &value) { return value.at({}); }));
      });
  defineUnknownLength(in);
}

/// NVIDIA's form has its arguments in a struct.
static void translateVprintf(Operation *op, Translator &in) {
  callHost(in, {},
           {in.defined(op->getOperand(0), "the format"),
            in.defined(op->getOperand(1), "the pointer")},
           {}, [formatter = Formatter(in)](HostCall &call) {
             uint64_t address = call.numbers[1];
             formatter.print(
                 call.machine,
                 loadString(call.memory, call.numbers[0], formatter.site),
                 [&](unsigned bytes) {
                   address = llvm::alignTo(address, bytes) + bytes;
                   return loadBytes(call.memory, address - bytes, bytes,
                                    formatter.site);
                 });
           });
  defineUnknownLength(in);
}

/// AMD's form comes in pieces: the format, and then up to 7 arguments at a
/// time. The last operand of each says whether it is the last piece.
static void translatePrintfPiece(Operation *op, Translator &in, bool isFormat) {
  Views views;
  if (!isFormat)
    for (Value argument : op->getOperands().drop_front(2).drop_back())
      views.push_back(in.view(argument));
  callHost(in, views,
           {in.defined(op->getOperand(1), "an argument"),
            in.defined(op->getOperands().back(), "an argument")},
           {}, [formatter = Formatter(in), isFormat](HostCall &call) {
             auto &[format, arguments] =
                 call.machine.transcript.unfinishedPrintf;
             if (isFormat)
               format =
                   loadString(call.memory, call.numbers[0], formatter.site);
             for (const Shaped &value :
                  ArrayRef(call.views).take_front(call.numbers[0]))
               arguments.push_back(value.at({}));
             if (call.numbers[1] != 0)
               printCells(formatter, call.machine, format,
                          std::exchange(arguments, {}));
           });
  in.define(op->getResult(0),
            Scalar::of(in.emit, Element(op->getResult(0).getType()), {}));
}

void addPrintf(OpRegistry &registry) {
  registry.addFunction("printf", "i:p*", [](Operation *op, Translator &in) {
    emitPrintf(in, op->getOperand(0), "", op->getOperands().drop_front());
  });
  registry.addFunction("printString", ":p", [](Operation *op, Translator &in) {
    emitPrintf(in, {}, "%s", op->getOperands());
  });
  registry.addFunction("puts", "?:p", [](Operation *op, Translator &in) {
    emitPrintf(in, {}, "%s\n", op->getOperands());
  });
  registry.addFunction("vprintf", "i:pp", translateVprintf);
  registry.addFunction(
      "__ockl_printf_begin", "i:i", [](Operation *op, Translator &in) {
        in.define(op->getResult(0),
                  Scalar::of(in.emit, Element(op->getResult(0).getType()), {}));
      });
  registry.addFunction("__ockl_printf_append_string_n", "i:ipii",
                       [](Operation *op, Translator &in) {
                         translatePrintfPiece(op, in, /*isFormat=*/true);
                       });
  registry.addFunction("__ockl_printf_append_args", "i:iiiiiiiiii",
                       [](Operation *op, Translator &in) {
                         translatePrintfPiece(op, in, /*isFormat=*/false);
                       });
}

} // namespace slicewise::execution

#include "execution/inputs/Input.h"

#include "execution/inputs/Npy.h"
#include "execution/runtime/Data.h"
#include "execution/runtime/Layout.h"
#include "parse/FirstError.h"

using namespace mlir;

namespace slicewise::execution {

using namespace parse;

static Type typeOf(Attribute argument) {
  if (auto toFill = dyn_cast<TypeAttr>(argument))
    return toFill.getValue();
  return typeOfData(argument);
}

llvm::Error checkArgument(Attribute argument, Type parameter) {
  auto refuse = [&](const Twine &why) {
    return llvm::createStringError(
        llvm::formatv("{0}; the parameter is {1}", why.str(), parameter).str());
  };
  if (!isa<TypeAttr>(argument) && !hasData(argument))
    return refuse("it is not a number, an elements attribute or a type");
  Type type = typeOf(argument);
  if (isShaped(type) != isShaped(parameter) ||
      isa<ComplexType>(type) != isa<ComplexType>(parameter) ||
      Element(type).isComplexPart() != Element(parameter).isComplexPart() ||
      Element(type).type() != Element(parameter).type())
    return refuse(llvm::formatv("it is {0}", type));
  if (!isShaped(type) || !isa<ShapedType>(type))
    return llvm::Error::success();
  if (!cast<ShapedType>(type).hasStaticShape())
    return refuse("data can only be generated for a type with a static shape");
  if (!isUnranked(parameter) &&
      failed(verifyCompatibleShape(sizesOf(type), sizesOf(parameter))))
    return refuse(
        "its shape is " +
        spellShape(IndexSpan(sizesOf(type))
                       .drop_back(Element(type).isComplexPart() ? 1 : 0)));
  try {
    if (isa<MemRefType>(type) && isa<MemRefType>(parameter))
      checkType(Layout(type).viewOf(sizesOf(type), /*hasGaps=*/false),
                parameter);
  } catch (const Fault &fault) {
    return llvm::createStringError(fault.message);
  }
  return llvm::Error::success();
}

static llvm::Expected<Attribute> checked(Attribute argument, Type parameter) {
  if (llvm::Error error = checkArgument(argument, parameter))
    return error;
  return argument;
}

/// Reads a float as people type it. MLIR's parser needs digits on the left of a
/// point, and has no word for NaN. Null for anything else.
static Attribute parseFloat(StringRef text, Type type) {
  auto real = dyn_cast<FloatType>(type);
  if (!real || text.contains_insensitive('x'))
    return {};
  APFloat value(APFloat::IEEEquad());
  std::string word = text.lower();
  if (StringRef(word).ltrim("+-") == "infinity")
    word.resize(word.size() - StringRef("inity").size());
  if (llvm::errorToBool(value
                            .convertFromString(StringRef(word).ltrim('+'),
                                               APFloat::rmNearestTiesToEven)
                            .takeError()))
    return {};
  const llvm::fltSemantics &format = real.getFloatSemantics();
  if ((value.isNaN() && !APFloat::semanticsHasNaN(format)) ||
      (value.isInfinity() && !APFloat::semanticsHasInf(format)) ||
      (value.isNegative() && !APFloat::semanticsHasSignedRepr(format)))
    return {};
  bool losesInfo = false;
  value.convert(format, APFloat::rmNearestTiesToEven, &losesInfo);
  return FloatAttr::get(real, value);
}

/// Takes what is between the brackets of `[1, -2]`.
static llvm::Expected<Attribute> parseComplex(StringRef text,
                                              ComplexType type) {
  if (text.count(',') != 1)
    return llvm::createStringError(
        "a complex number has two parts, as in [1, -2]");
  SmallVector<Attribute, 2> parts;
  for (StringRef spelled : llvm::split(text, ',')) {
    llvm::Expected<Attribute> part =
        parseArgument(spelled, type.getElementType());
    if (!part)
      return part;
    parts.push_back(*part);
  }
  return checked(ArrayAttr::get(type.getContext(), parts), type);
}

llvm::Expected<Attribute> parseArgument(StringRef text, Type parameter) {
  if (StringRef parts = text.trim(); isa<ComplexType>(parameter) &&
                                     parts.consume_front("[") &&
                                     parts.consume_back("]"))
    return parseComplex(parts, cast<ComplexType>(parameter));
  auto [number, statedType] = text.split(':');
  if (statedType.empty() ||
      statedType.trim() == llvm::formatv("{0}", parameter).str())
    if (Attribute real = parseFloat(number.trim(), parameter))
      return real;
  MLIRContext &context = *parameter.getContext();
  FirstError error(context);
  std::string spelled = text.trim().ltrim('+').str();
  // A bare number has the parameter's type.
  if (parameter.isIntOrIndexOrFloat() && !text.contains(':') &&
      spelled.find_first_of("-0123456789") == 0)
    spelled += llvm::formatv(" : {0}", parameter);
  Attribute argument = parseAttribute(spelled, &context);
  if (!argument) {
    StringRef reason = error.message;
    return llvm::createStringError(
        reason.starts_with("line ") ? reason.split(": ").second : reason);
  }
  return checked(argument, parameter);
}

llvm::Expected<Attribute> parseNpyArgument(StringRef content, Type parameter) {
  Element element(parameter);
  llvm::Expected<DenseResourceElementsAttr> elements = readNpy(
      content, element.isComplexPart() ? ComplexType::get(element.type())
                                       : element.type());
  if (!elements)
    return elements.takeError();
  if ((!isShaped(parameter) || isa<ComplexType>(parameter)) &&
      elements->getType().getRank() == 0)
    return checked(attributeOf(valueOf(*elements, 0), parameter), parameter);
  return checked(*elements, parameter);
}

Type typeOfArgument(StringRef text, MLIRContext &context) {
  FirstError silence(context);
  // A type has no colon outside its brackets.
  if (Type whole = parseType(text.trim(), &context))
    return whole;
  return text.contains(':')
             ? parseType(text.rsplit(':').second.trim(), &context)
             : nullptr;
}

Type typeOfNpyArgument(StringRef content, Type element) {
  std::optional<DenseResourceElementsAttr> elements =
      llvm::expectedToOptional(readNpy(content, element));
  return elements ? elements->getType() : nullptr;
}

std::string spellArgument(Attribute argument) {
  if (auto parts = dyn_cast<ArrayAttr>(argument))
    return "[" + llvm::join(llvm::map_to_vector(parts, spellArgument), ", ") +
           "]";
  if (auto real = dyn_cast<FloatAttr>(argument)) {
    Element element(real.getType());
    std::string digits = element.spell(*element.fromAttribute(real));
    if (parseFloat(digits, real.getType()) == real)
      return llvm::formatv("{0} : {1}", digits, real.getType());
  }
  return llvm::formatv("{0}", argument);
}

std::vector<Shaped> makeArguments(const Input &input, TypeRange parameters,
                                  const llvm::SmallBitVector &isOnlyRead,
                                  Memory &memory) {
  std::vector<Shaped> values;
  for (auto [number, argument, parameter] :
       llvm::enumerate(input.arguments, parameters)) {
    if (auto alias = input.aliases.find(number); alias != input.aliases.end()) {
      values.push_back(values[alias->second]);
      continue;
    }
    Type type = typeOf(argument);
    Shaped value =
        isa<TypeAttr>(argument)
            ? sharedSeededValue(Element(type), sizesOf(type), input.seed,
                                number + 1, input.numbers)
            : valueOf(argument, 0);
    // Every third seed tries what a dynamic layout allows.
    bool isStated = isa<MemRefType>(type);
    if (isa<BaseMemRefType>(parameter))
      value = bufferOf(
          value, isStated ? type : parameter, Storage::Kind::Outside, 0, memory,
          {.hasGaps = !isStated && input.seed % 3 == 2,
           .isOnlyRead = isOnlyRead[number] && input.aliases.empty()});
    values.push_back(std::move(value));
  }
  return values;
}

} // namespace slicewise::execution

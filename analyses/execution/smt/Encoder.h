#pragma once

#include "execution/smt/Products.h"
#include "execution/smt/Terms.h"

#include <z3++.h>

namespace slicewise::execution {

/// How terms are put to Z3. Each way allows all that the core language does,
/// and may allow more, so a proof in any of them holds.
struct Encoding {
  /// Z3 reasons far better about sizes and indices if they are numbers and not
  /// bit vectors. But bitwise ops on numbers are unknown functions.
  enum class Numbers : std::uint8_t { None, Of64Bits, All };

  Numbers numbers = Numbers::None;
  /// Without this, float arithmetic is an unknown function of the bits.
  bool hasExactFloats = false;
};

/// Translates terms into Z3's expressions. An i1 is a Boolean, an integer is a
/// bit vector or its signed value, and a float is the vector of its bits.
class Encoder {
public:
  Encoder(Terms &terms, z3::context &context, Encoding encoding)
      : terms(terms), context(context), encoding(encoding), lemmas(context) {}

  z3::expr encode(Reg term);
  /// Gives what has to be asserted beside the terms that were encoded since the
  /// last call.
  z3::expr takeLemmas();
  bool hasEncoded(Reg term) const { return encoded.contains(term.id()); }
  llvm::APInt valueOf(Reg term, const z3::model &model);

  /// Whether some primitive has become an unknown function.
  bool isApproximate() const {
    return hasUnknownPrimitive || products.isUsed();
  }

private:
  using Operands = std::vector<z3::expr>;

  bool isNumber(RegType type) const;
  z3::sort sortOf(RegType type);
  z3::expr constantOf(const llvm::APInt &value, RegType type);
  z3::expr encodePart(Reg term);
  z3::expr applyUnknown(const std::string &name, Reg term,
                        const Operands &operands);

  // These are in a file each, and give nothing for what they do not cover.
  std::optional<z3::expr> encodeOnBits(Opcode opcode, Reg term, Operands bits);
  std::optional<z3::expr> encodeOnFloats(Opcode opcode, Reg term,
                                         const Operands &bits);
  std::optional<z3::expr> encodeOnNumbers(Opcode opcode, Reg term,
                                          Operands numbers);

  /// Gives a float or an f16 as a value of Z3's theory of floats.
  z3::expr floatOf(Reg term);
  /// Gives the bits of the term that has this value.
  z3::expr defineFloat(Reg term, const z3::expr &value);

  z3::expr asBits(const z3::expr &value) {
    return value.is_bool()
               ? z3::ite(value, context.bv_val(1, 1), context.bv_val(0, 1))
               : value;
  }

  Terms &terms;
  z3::context &context;
  Encoding encoding;
  // These are ordered, since Z3 numbers its expressions by the order in which
  // they are made and freed, and its search depends on those numbers.
  std::map<RegId, z3::expr> encoded;
  std::map<RegId, z3::expr> floats;
  z3::expr_vector lemmas;
  Products products{lemmas};
  bool hasUnknownPrimitive = false;
};

} // namespace slicewise::execution

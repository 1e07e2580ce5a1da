#pragma once

#include "execution/smt/Terms.h"

#include <deque>

namespace slicewise::execution {

/// A `Cell` as terms. Its tag has only the top two bits, since a proof does not
/// care which op wrote a value.
struct TermCell {
  static constexpr std::int64_t unwrittenTag = Cell::unwrittenTag >> 30;
  static constexpr std::int64_t poisonTag = Cell::poisonTag >> 30;
  static RegType tagType() { return RegType::integer(2); }

  static TermCell of(Reg bits, std::int64_t tag = 0);

  Reg isDefined() const { return lessUnsigned(tag, unwrittenTag); }
  std::array<Reg, 3> parts() const { return {bits, tag, extra}; }
  /// Whether no code can tell the two apart.
  Reg isSameAs(const TermCell &other) const;
  /// Whether none of its bits is defined.
  Reg isAllUndefined() const { return !isDefined() & equal(extra, 0); }

  Reg bits;
  Reg tag;
  Reg extra;
};

using ContentsId = std::uint32_t;

/// The elements that a map writes. Its point `p` goes to the index `first +
/// p[0] * steps[0] + p[1] * steps[1] + ...`.
struct Box {
  Regs indexAt(RegSpan point) const;

  Regs sizes;
  Regs first;
  llvm::SmallVector<Regs, 4> steps;
};

/// What storage holds at one time: a cell for each index of its shape. Each
/// write makes new contents on top of the old ones, and equal contents have one
/// id.
///
/// A read is at first only a symbol that is applied to the index. So if both
/// versions compute a tensor in the same way, nothing of that reaches the
/// solver. `unfold` looks one write deeper.
///
/// An index outside the shape may mean a cell of another row. What is read
/// there stays unknown, and so does everything after a write there.
class Contents {
public:
  explicit Contents(Terms &terms) : terms(terms), emit(terms.emit) {}

  /// Any elements, which are the same for the same key. They are defined unless
  /// `mayBeUndefined`.
  ContentsId unknown(RegType type, RegSpan shape, RegSpan key,
                     bool mayBeUndefined);
  ContentsId data(RegType type, RegSpan shape, const Shaped &value);
  /// `cell` is in terms of `Terms::point`, here and in `fill`.
  ContentsId generate(RegSpan shape, const TermCell &cell);
  ContentsId fill(ContentsId old, Reg guard, const Box &box,
                  const TermCell &cell);
  ContentsId store(ContentsId old, Reg guard, RegSpan index,
                   const TermCell &cell);
  ContentsId choose(Reg condition, ContentsId ifTrue, ContentsId ifFalse);

  const Regs &shapeOf(ContentsId id) const { return layers[id].shape; }
  RegType typeOf(ContentsId id) const { return layers[id].type; }
  /// Gives the variables that stand for any index in a shape.
  Regs anyIndexIn(RegSpan shape);
  Regs anyIndexOf(ContentsId id) { return anyIndexIn(shapeOf(id)); }
  TermCell read(ContentsId id, RegSpan index);
  /// Whether they have the same shape, and the same elements. With
  /// `onlyWhereDefined`, elements that are all undefined in `earlier` do not
  /// count.
  Reg areSame(ContentsId earlier, ContentsId later,
              bool onlyWhereDefined = false);
  /// Has the elements of `own` where `earlier` is all undefined, and otherwise
  /// those of `earlier`.
  ContentsId completed(ContentsId earlier, ContentsId own);
  /// Lists the indices at which to compare two contents of one shape. That is
  /// one arbitrary index, unless they are small, and a version has written them
  /// piece by piece.
  std::vector<Regs> indicesToCompare(ContentsId a, ContentsId b);
  /// Whether different points of the box have different indices. It may be
  /// false though they do.
  Reg isOneToOne(const Box &box);

  /// Takes a term that reads contents, and gives it in terms of the write that
  /// made them. It gives the same term if there is none. `decide` may simplify
  /// each condition, so that only one of its cases is built.
  Reg unfold(Reg read, llvm::function_ref<Reg(Reg)> decide);

  /// The contents that are made from now on are those of the version after.
  void beginSecondVersion() { firstCount = layers.size(); }
  bool isMadeByBoth(ContentsId id) const { return layers[id].isMadeByBoth; }

private:
  struct Layer {
    enum class Kind : std::uint8_t { Unknown, Data, Generate, Fill, Choice };

    Kind kind;
    RegType type;
    Regs shape;
    /// A fill or a choice has these where it has not its own, or `other`'s.
    ContentsId old = 0;
    ContentsId other = 0;
    Reg guard;
    Box box;
    TermCell cell;
    Shaped data;
    /// A part is set if it is the same in all cells.
    std::array<Reg, 3> common;
    std::array<Terms::SymbolId, 3> symbols;
    bool isMadeByBoth = false;
  };

  ContentsId intern(Layer layer, RegSpan key = {});
  bool dependsOnPoint(Reg term);
  Reg readPart(ContentsId id, size_t part, RegSpan index);
  Reg atPoint(Reg term, RegSpan point);
  /// Gives the only point that can have the index, if the box is one to one.
  Regs pointOf(const Box &box, RegSpan index);
  Reg liesInside(const Box &box, RegSpan shape);
  Reg unfoldData(const Layer &layer, RegSpan index);

  Terms &terms;
  Emitter &emit;
  std::deque<Layer> layers;
  std::map<std::vector<std::uint64_t>, ContentsId> ids;
  size_t firstCount = 0;
};

} // namespace slicewise::execution

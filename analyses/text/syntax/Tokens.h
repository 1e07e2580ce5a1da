#pragma once

#include "support/Splice.h"
#include "text/lit/script/TestInput.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace slicewise::text {

enum class TokenKind : std::uint8_t {
  Word,        // tensor.cast, f32, to
  Value,       // %x, %pair#1
  Symbol,      // @main, @"a b"
  Block,       // ^bb0
  Attribute,   // #map, #gpu.thread
  Type,        // !view, !llvm.ptr
  Number,      // 4, 4x8xf32
  String,      // "text"; an unclosed one ends with its line
  Punctuation, // one character, or ->
  Metadata,    // {-# ... #-}
  ChunkMarker, // a split marker, or text in a log or part that is not IR
  End,
};

struct Token {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  TokenKind kind = TokenKind::End;
  /// The character if the token is a single punctuation character, or else 0.
  /// It saves a lookup in the text.
  char punctuation = '\0';
  std::uint16_t startsLine : 1 = true;
  /// The indentation of the token's line, in characters.
  std::uint16_t indent : 15 = 0;

  /// A distance that wraps around moves the token back.
  Token movedBy(std::uint32_t distance) const {
    Token moved = *this;
    moved.begin += distance;
    moved.end += distance;
    return moved;
  }
  bool operator==(const Token &) const = default;
};

/// A half-open range of token indices.
struct TokenRange {
  size_t begin = 0;
  size_t end = 0;

  bool empty() const { return begin >= end; }
  bool operator==(const TokenRange &) const = default;
};

/// Describes how an edit has changed the tokens.
struct TokenPatch {
  /// Whether a token of this kind is or was on the edited lines, or next to
  /// them.
  bool isNear(TokenKind kind) const {
    return (nearKinds >> static_cast<unsigned>(kind) & 1) != 0;
  }

  Splice indices;
  unsigned nearKinds = 0;
};

/// The tokens of a text, without comments. Lexing never fails, and an index out
/// of range gives the `End` token. The text must outlive this object.
class Tokens {
public:
  /// The size is limited because offsets are stored in 32 bits.
  static constexpr size_t maxTextSize = size_t{1} << 31;

  explicit Tokens(std::string_view text, Splitting splitting = {});
  /// Reads the edited lines of the new text again. The text must not be one
  /// that `split-file` cuts, since a part's name decides how its lines are
  /// read.
  TokenPatch patch(std::string_view text, Splice change);

  std::string_view text() const { return source; }
  const Splitting &splitting() const { return chunking; }
  /// Whether the text is read as a log of dumps.
  bool isLog() const { return hasDumps; }
  size_t size() const { return tokens.size() - 1; }
  Token operator[](size_t index) const {
    index = std::min(index, size());
    return tokens[index].movedBy(shifts[index / blockSize]);
  }
  Span span(size_t index) const {
    Token token = (*this)[index];
    return {token.begin, token.end};
  }
  Span span(TokenRange range) const {
    size_t begin = (*this)[range.begin].begin;
    return {begin, range.empty() ? begin : (*this)[range.end - 1].end};
  }
  std::string_view spelling(size_t index) const {
    return span(index).of(source);
  }
  bool is(size_t index, TokenKind kind) const {
    return (*this)[index].kind == kind;
  }
  bool is(size_t index, std::string_view expected) const {
    const Token &token = tokens[std::min(index, size())];
    return token.end - token.begin == expected.size() &&
           spelling(index) == expected;
  }
  /// Whether the token is one of these punctuation characters.
  bool isOneOf(size_t index, std::string_view characters) const {
    return std::ranges::count(characters, (*this)[index].punctuation) > 0;
  }
  /// Whether the token starts with one of `%@^#!`.
  bool isName(size_t index) const {
    TokenKind kind = (*this)[index].kind;
    return kind >= TokenKind::Value && kind <= TokenKind::Type;
  }
  /// Returns the token's spelling, without the "#1" of "%pair#1".
  std::string_view plainName(size_t index) const;
  /// Returns the symbols, attributes, types, strings and chunk markers in the
  /// range. These are indexed, so that a search for one need not look at every
  /// token.
  std::span<const std::uint32_t> landmarksIn(TokenRange range) const;
  /// The first token that ends after `offset`.
  size_t indexAt(size_t offset) const;
  TokenRange rangeOf(Span span) const;
  /// The token after `<...>` if one follows the name at `index`, as in
  /// `tensor<4xf32>`; otherwise the next token.
  size_t afterParameters(size_t index) const {
    return isOneOf(index + 1, "<") ? afterAngles(index) : index + 1;
  }

private:
  static constexpr size_t blockSize = 256;

  size_t afterAngles(size_t name) const;
  void replace(Span replaced, std::vector<Token> fresh, std::uint32_t growth);

  std::string_view source;
  Splitting chunking;
  bool hasDumps;
  /// The offsets of a token lack the shift of its block, so that an edit can
  /// move the later tokens a block at a time.
  std::vector<Token> tokens;
  std::vector<std::uint32_t> shifts;
  std::vector<std::uint32_t> landmarks;
};

inline constexpr std::string_view tooLarge =
    "it is larger than the limit of 2 GiB";

/// Returns "%pair" for "%pair#1".
std::string_view withoutResultNumber(std::string_view valueName);
/// Returns 1 for "%pair#1", and 0 for a name without a number.
unsigned resultNumberOf(std::string_view valueName);
/// Strips the quotes from a string, or the `@` and any quotes from a symbol.
std::string_view withoutQuotes(std::string_view spelling);
/// Decodes the escape sequences in the content of a string literal.
std::string unescaped(std::string_view content);
/// The comments in `span`, which must start and end between tokens.
std::vector<std::string_view> commentsIn(std::string_view text, Span span);

} // namespace slicewise::text

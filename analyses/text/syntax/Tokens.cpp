#include "text/syntax/Tokens.h"

#include "support/Limits.h"
#include "support/Lines.h"
#include "text/syntax/Logs.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <algorithm>
#include <array>

namespace slicewise::text {
namespace {

constexpr auto wordCharacters = [] {
  std::array<bool, 256> table{};
  for (unsigned char c : std::string_view(
           "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$"))
    table[c] = true;
  return table;
}();

// These are lambdas, not functions, so that the loops that take them inline
// them.
constexpr auto continuesWord = [](char c) {
  return wordCharacters[static_cast<unsigned char>(c)];
};
constexpr auto continuesName = [](char c) {
  return continuesWord(c) || c == '-';
};

class Lexer {
public:
  /// `start` must be the start of a line. In a log, that line must be the first
  /// or have a chunk marker.
  Lexer(std::string_view text, size_t start, const Splitting &splitting,
        bool isLog)
      : text(text),
        at(start == 0 && text.starts_with(byteOrderMark) ? byteOrderMark.size()
                                                         : start),
        lineStart(at), splitting(splitting), isLog(isLog),
        isOutsideIr(splitting.hasParts) {
    if (isLog)
      noise = LogPiece::scan(text, at, /*isDump=*/false).noise;
  }

  [[gnu::always_inline]] Token next() {
    // Most tokens follow one space or none, which needs no call.
    at += peek() == ' ' && !noise.contains(at) ? 1 : 0;
    bool startsLine = (mayBeTrivia(peek()) && skipTrivia()) || isFirst;
    if (startsLine) {
      isFirst = false;
      indent = std::min<size_t>(at - lineStart, INT16_MAX);
    }
    auto begin = static_cast<std::uint32_t>(at);
    TokenKind kind = lex();
    if (kind == TokenKind::End)
      return {begin, begin};
    bool isSign = kind == TokenKind::Punctuation && at == begin + 1;
    return {begin,      static_cast<std::uint32_t>(at),
            kind,       isSign ? text[begin] : '\0',
            startsLine, indent};
  }

private:
  char peek(size_t ahead = 0) const {
    return at + ahead < text.size() ? text[at + ahead] : '\0';
  }

  template <typename Predicate>
  void skipWhile(Predicate holds) {
    size_t end = at;
    while (end < text.size() && holds(text[end]))
      ++end;
    at = end;
  }

  llvm::StringRef restOfLine() const {
    return Span{at, endOfLine(text, at)}.of(text);
  }

  std::optional<llvm::StringRef> partStartingHere() const {
    return splitting.hasParts && at == lineStart ? partStartedBy(restOfLine())
                                                 : std::nullopt;
  }

  bool isAtMarker() const {
    if (!splitting.isKnown)
      return startsWithChunkMarker(text.substr(at));
    const std::string &marker = splitting.marker;
    return (!marker.empty() && text.substr(at).starts_with(marker) &&
            isLastOnLine(text, at + marker.size())) ||
           partStartingHere();
  }

  /// Skips a comment, but stops at a split marker that ends it, because a tool
  /// finds its marker inside a comment too.
  void skipComment() {
    llvm::StringRef comment = restOfLine();
    bool endsInMarker = splitting.isKnown && !splitting.marker.empty() &&
                        comment.rtrim().ends_with(splitting.marker);
    at += endsInMarker ? comment.rtrim().size() - splitting.marker.size()
                       : comment.size();
  }

  static bool mayBeTrivia(char c) { return c <= ' ' || c == '/'; }

  /// Returns whether a line ended.
  bool skipTrivia() {
    bool endedLine = false;
    while (at < text.size() && !noise.contains(at)) {
      char c = text[at];
      if (isLineBreak(c)) {
        lineStart = ++at;
        endedLine = true;
      } else if (c == ' ' || c == '\t') {
        ++at;
      } else if (c == maskedByte) {
        // A masked prefix does not count as indentation.
        ++at;
        ++lineStart;
      } else if (c == '/' && peek(1) == '/' && !isAtMarker()) {
        skipComment();
      } else {
        break;
      }
    }
    return endedLine;
  }

  void skipString() {
    // Weights are strings of many megabytes, so search instead of stepping.
    size_t begin = at;
    for (size_t from = at + 1;; from = at) {
      size_t quote = std::min(text.find('"', from), text.size());
      if (quote == text.size() ||
          Span{from, quote}.of(text).find('\n') != std::string_view::npos) {
        at = endOfLine(text, begin);
        return;
      }
      at = quote + 1;
      size_t backslashes = quote - 1 - text.find_last_not_of('\\', quote - 1);
      if (backslashes % 2 == 0)
        return;
    }
  }

  [[gnu::always_inline]] TokenKind lexName(TokenKind kind) {
    if (llvm::isDigit(peek()))
      skipWhile(llvm::isDigit);
    else
      skipWhile(continuesName);
    return kind;
  }

  TokenKind lexMarker() {
    if (std::optional<llvm::StringRef> part = partStartingHere())
      isOutsideIr =
          llvm::sys::path::has_extension(*part) && !part->ends_with(".mlir");
    size_t begin = std::exchange(at, endOfLine(text, at));
    if (isLog)
      noise = LogPiece::scan(text, at,
                             findDumpHeader(text.substr(0, at), begin) < at)
                  .noise;
    return TokenKind::ChunkMarker;
  }

  [[gnu::always_inline]] TokenKind lex() {
    if (at >= text.size())
      return TokenKind::End;
    if (noise.contains(at)) {
      at = noise.end;
      return TokenKind::ChunkMarker;
    }
    char c = text[at];
    if (isOutsideIr ||
        ((c == markerStart || splitting.hasParts) && isAtMarker()))
      return lexMarker();
    if (c == '"') {
      skipString();
      return TokenKind::String;
    }
    if (continuesWord(c) && c != '.' && c != '$') {
      skipWhile(continuesWord);
      return llvm::isDigit(c) ? TokenKind::Number : TokenKind::Word;
    }
    ++at;
    switch (c) {
    case '%':
      lexName(TokenKind::Value);
      if (peek() == '#' && llvm::isDigit(peek(1))) {
        ++at;
        skipWhile(llvm::isDigit);
      }
      return TokenKind::Value;
    case '^':
      return lexName(TokenKind::Block);
    case '#':
      return lexName(TokenKind::Attribute);
    case '!':
      return lexName(TokenKind::Type);
    case '@':
      if (peek() == '"')
        skipString();
      else
        skipWhile(continuesWord);
      return TokenKind::Symbol;
    case '{':
      if (peek() != '-' || peek(1) != '#')
        return TokenKind::Punctuation;
      at = std::min(text.find("#-}", at), text.size() - 3) + 3;
      return TokenKind::Metadata;
    case '-':
      at += peek() == '>' ? 1 : 0;
      return TokenKind::Punctuation;
    default:
      skipWhile([](char byte) { return (byte & 0xC0) == 0x80; });
      return TokenKind::Punctuation;
    }
  }

  std::string_view text;
  size_t at;
  size_t lineStart;
  const Splitting &splitting;
  bool isLog;
  /// Whether the lexer is before the first part of a `split-file` test, or in a
  /// part that is not MLIR.
  bool isOutsideIr;
  const char markerStart = splitting.isKnown ? splitting.marker[0] : '/';
  Span noise;
  std::uint16_t indent = 0;
  bool isFirst = true;
};

/// Whether `Tokens::landmarksIn` lists the token.
bool isLandmark(const Token &token) {
  using enum TokenKind;
  return token.kind == Symbol || token.kind == Attribute ||
         token.kind == Type || token.kind == String ||
         token.kind == ChunkMarker;
}

/// `first` is the index of `tokens[0]` in the whole text.
std::vector<std::uint32_t> landmarksAmong(const std::vector<Token> &tokens,
                                          size_t first) {
  std::vector<std::uint32_t> found;
  for (auto [index, token] : llvm::enumerate(tokens))
    if (isLandmark(token))
      found.push_back(static_cast<std::uint32_t>(first + index));
  return found;
}

} // namespace

Tokens::Tokens(std::string_view text, Splitting splitting)
    : source(text), chunking(std::move(splitting)),
      hasDumps(!chunking.isKnown && findDumpHeader(text) < text.size()) {
  tokens.reserve(std::min(text.size() / limits::estimatedBytesPerToken + 1,
                          limits::maxReservedTokens));
  Lexer lexer(text, 0, chunking, hasDumps);
  do {
    Token token = lexer.next();
    tokens.push_back(token);
    if (isLandmark(token))
      landmarks.push_back(static_cast<std::uint32_t>(size()));
  } while (tokens.back().kind != TokenKind::End);
  shifts.resize(size() / blockSize + 1);
}

TokenPatch Tokens::patch(std::string_view text, Splice change) {
  source = text;
  // Lexing can restart at a line's start, since only metadata spans several
  // lines.
  size_t start = startOfLine(text, change.replaced.begin);
  bool wasLog = hasDumps;
  size_t searchEnd =
      wasLog ? text.size() : endOfLine(text, change.written().end);
  bool isLog = hasDumps =
      !chunking.isKnown &&
      findDumpHeader(text.substr(0, searchEnd), wasLog ? 0 : start) < searchEnd;
  // In a log, which text is IR depends on all the lines between two markers, so
  // lexing restarts at a marker.
  auto isMarker = [&](const Token &token) {
    return token.kind == TokenKind::ChunkMarker && token.startsLine &&
           startsWithChunkMarker(text.substr(token.begin));
  };
  auto isFreshStart = [&](const Token &token) {
    return token.kind == TokenKind::End ||
           (isLog ? wasLog && isMarker(token) : !wasLog && token.startsLine);
  };
  if (isLog || wasLog) {
    size_t marker = isLog == wasLog ? indexAt(start) : 0;
    while (marker > 0 &&
           ((*this)[marker].begin >= start || !isMarker((*this)[marker])))
      --marker;
    start = marker == 0 ? 0 : startOfLine(text, (*this)[marker].begin);
  }
  size_t first = indexAt(start - (start > 0 ? 1 : 0));
  while (first < size() && (*this)[first].begin < start) {
    start = startOfLine(text, (*this)[first].begin);
    first = indexAt(start - (start > 0 ? 1 : 0));
  }

  auto growth =
      static_cast<std::uint32_t>(change.inserted - change.replaced.size());
  auto isBehind = [&](const Token &old, const Token &token) {
    return old.begin >= change.replaced.end && old.movedBy(growth) == token;
  };
  std::vector<Token> fresh;
  size_t last = first;
  for (Lexer lexer(text, start, chunking, isLog);;) {
    Token token = lexer.next();
    if (isFreshStart(token) && token.begin >= change.written().end) {
      while (last < size() && (*this)[last].begin < token.begin - growth)
        ++last;
      if (isBehind((*this)[last], token))
        break;
    }
    fresh.push_back(token);
  }

  unsigned nearKinds = 0;
  for (size_t index = first - (first > 0 ? 1 : 0); index <= last; ++index)
    nearKinds |= 1U << static_cast<unsigned>((*this)[index].kind);
  for (const Token &token : fresh)
    nearKinds |= 1U << static_cast<unsigned>(token.kind);
  for (; last > first && !fresh.empty() &&
         isBehind((*this)[last - 1], fresh.back());
       --last)
    fresh.pop_back();
  auto changed = fresh.begin();
  for (; first < last && changed != fresh.end() && *changed == (*this)[first] &&
         changed->end <= change.replaced.begin;
       ++first)
    ++changed;
  fresh.erase(fresh.begin(), changed);

  TokenPatch result{{{first, last}, fresh.size()}, nearKinds};
  Span outdated{landmarksIn({0, first}).size(), landmarksIn({0, last}).size()};
  if (!result.indices.keepsOffsets())
    for (std::uint32_t &index : llvm::drop_begin(landmarks, outdated.end))
      index = static_cast<std::uint32_t>(result.indices.moved(index));
  spliceIn(landmarks, outdated, landmarksAmong(fresh, first));
  replace({first, last}, std::move(fresh), growth);
  return result;
}

void Tokens::replace(Span replaced, std::vector<Token> fresh,
                     std::uint32_t growth) {
  Span written = Splice{replaced, fresh.size()}.written();
  std::vector<std::uint32_t> oldShifts = shifts;
  spliceIn(tokens, replaced, std::move(fresh));
  shifts.resize(size() / blockSize + 1, oldShifts.back());
  for (std::uint32_t &shift : llvm::drop_begin(shifts, written.end / blockSize))
    shift += growth;
  for (size_t index = written.end / blockSize * blockSize;
       index < written.begin; ++index)
    tokens[index] = tokens[index].movedBy(-growth);
  for (size_t index = written.begin; index < written.end; ++index)
    tokens[index] = tokens[index].movedBy(-shifts[index / blockSize]);
  // Of the later tokens, only those that are now in another block can be off.
  for (size_t index = written.end, count = 0; index < tokens.size();
       index += count) {
    size_t oldIndex = index - written.end + replaced.end;
    count = std::min({blockSize - index % blockSize,
                      blockSize - oldIndex % blockSize, tokens.size() - index});
    if (std::uint32_t error = oldShifts[oldIndex / blockSize] + growth -
                              shifts[index / blockSize])
      for (Token &token : std::span(tokens).subspan(index, count))
        token = token.movedBy(error);
  }
}

std::span<const std::uint32_t> Tokens::landmarksIn(TokenRange range) const {
  auto first = llvm::lower_bound(landmarks, range.begin);
  return {first, std::lower_bound(first, landmarks.end(), range.end)};
}

std::string_view Tokens::plainName(size_t index) const {
  return is(index, TokenKind::Value) ? withoutResultNumber(spelling(index))
                                     : spelling(index);
}

size_t Tokens::indexAt(size_t offset) const {
  auto endsBefore = [&](const Token &stored) {
    return span(&stored - tokens.data()).end <= offset;
  };
  return std::partition_point(tokens.begin(), tokens.end() - 1, endsBefore) -
         tokens.begin();
}

TokenRange Tokens::rangeOf(Span span) const {
  size_t last = indexAt(span.end);
  return {indexAt(span.begin),
          (*this)[last].begin < span.end ? last + 1 : last};
}

size_t Tokens::afterAngles(size_t name) const {
  if (!is(name, TokenKind::Word) && !is(name, TokenKind::Type) &&
      !is(name, TokenKind::Attribute))
    return name + 1;
  size_t angles = 0;
  size_t brackets = 0;
  for (size_t at = name + 1; at < size(); ++at) {
    const Token &token = tokens[at];
    // No type or attribute contains a value, so reaching one means that a `>`
    // is missing.
    if (token.kind == TokenKind::Value || token.kind == TokenKind::ChunkMarker)
      break;
    char sign = token.punctuation;
    if (sign == '(' || sign == '[' || sign == '{')
      ++brackets;
    else if ((sign == ')' || sign == ']' || sign == '}') && brackets-- == 0)
      break;
    else if (brackets == 0 && sign == '<')
      ++angles;
    else if (brackets == 0 && sign == '>' && --angles == 0)
      return at + 1;
  }
  return name + 1;
}

std::string_view withoutResultNumber(std::string_view valueName) {
  return {valueName.begin(), std::ranges::find(valueName, '#')};
}

unsigned resultNumberOf(std::string_view valueName) {
  unsigned number = 0;
  return llvm::to_integer(llvm::StringRef(valueName).split('#').second, number,
                          10)
             ? number
             : 0;
}

std::string_view withoutQuotes(std::string_view spelling) {
  if (spelling.starts_with('@'))
    spelling.remove_prefix(1);
  if (spelling.size() > 1 && spelling.starts_with('"') &&
      spelling.ends_with('"'))
    return spelling.substr(1, spelling.size() - 2);
  return spelling;
}

std::string unescaped(std::string_view content) {
  std::string bytes;
  for (size_t at = 0; at < content.size(); ++at) {
    std::uint8_t byte = content[at];
    if (byte == '\\' && at + 1 < content.size()) {
      char first = content[++at];
      if (at + 1 < content.size() &&
          llvm::tryGetHexFromNibbles(first, content[at + 1], byte))
        ++at;
      else if (first == 'n')
        byte = '\n';
      else
        byte = first == 't' ? '\t' : first;
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

std::vector<std::string_view> commentsIn(std::string_view text, Span span) {
  std::string_view part = span.of(text);
  Tokens tokens(part);
  std::vector<std::string_view> comments;
  size_t at = 0;
  for (size_t index = 0; index <= tokens.size(); ++index) {
    if (tokens.is(index, TokenKind::ChunkMarker))
      continue;
    std::string_view gap = part.substr(0, tokens[index].begin);
    while ((at = gap.find("//", at)) != std::string_view::npos) {
      comments.push_back(Span{at, endOfLine(gap, at)}.of(gap));
      at += comments.back().size();
    }
    at = tokens[index].end;
  }
  return comments;
}

} // namespace slicewise::text

#include "syntax/Logs.h"

#include "support/Lines.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace slicewise {

using llvm::StringRef;

static constexpr std::string_view keyword = "IR Dump ";
/// The second is how passes headed their dumps until 2021.
static constexpr std::string_view leads[] = {"// -----// ", "// *** "};

/// mlir-opt goes on reading right behind the marker. So with more dashes or a
/// title there, it can take the line only as a comment, without splitting.
bool startsWithChunkMarker(std::string_view text) {
  constexpr std::string_view marker = "// -----";
  return text.starts_with("// *** IR Dump ") ||
         (text.starts_with(marker) && isLastOnLine(text, marker.size()));
}

size_t findDumpHeader(std::string_view text, size_t from) {
  for (size_t at = from;
       (at = text.find(keyword, at)) != std::string_view::npos; ++at) {
    for (std::string_view lead : leads) {
      std::string_view before = text.substr(0, at);
      if (!before.ends_with(lead) || at - lead.size() < from)
        continue;
      before.remove_suffix(lead.size());
      // A colour code or an unfinished line may precede it, but in a comment or
      // a string it is only quoted.
      StringRef prefix = before.substr(startOfLine(text, before.size()));
      if (!prefix.contains("//") && !prefix.contains('"'))
        return before.size();
    }
  }
  return text.size();
}

DumpHeader DumpHeader::parse(std::string_view line) {
  StringRef title = line;
  if (title.contains(keyword))
    title = title.split(keyword).second.split(" //-----").first.rtrim("* \r\n");
  DumpHeader header{title.str()};
  // With the module around it, a dump names the op that the pass ran on.
  StringRef name = title.split(" ('").first;
  header.isBefore = name.consume_front("Before ");
  name.consume_front("After ");
  header.hasFailed = name.contains(" Failed");
  // Later versions write "Name: flag{options}".
  if (name.contains(": "))
    name = name.split(": ").second.split('{').first;
  else if (name.ends_with(")"))
    name = name.drop_back().rsplit('(').second;
  name.consume_back(" Failed");
  header.pass = name;
  if (name.empty())
    header.pass = title.split(' ').second.split(" (").first;
  return header;
}

/// Of a line that is not indented.
static bool looksLikeIr(StringRef line) {
  if (line.starts_with("//") || line.starts_with("{-#") ||
      StringRef("})]^").contains(line[0]))
    return true;
  // A shell's prompt has a space there.
  if (StringRef("%#!").contains(line[0]))
    return line.size() > 1 && line[1] != ' ';
  bool isQuoted = line.consume_front("\"");
  StringRef name = line.take_while(
      [](char c) { return llvm::isAlnum(c) || StringRef("_.$").contains(c); });
  StringRef rest = line.drop_front(name.size());
  if (name.empty() || !llvm::isAlpha(name[0]) || name.ends_with("."))
    return false;
  if (isQuoted)
    return rest.starts_with("\"(");
  return (rest.empty() || StringRef(" \t({[<").contains(rest[0])) &&
         (name.contains('.') ||
          llvm::is_contained({"module", "func", "return", "call"}, name));
}

/// Such as `} a.mlir:2:1`.
static bool endsInPrettyLocation(StringRef line) {
  auto [rest, column] = line.rsplit(':');
  return line.ends_with("[unknown]") ||
         (!column.empty() && llvm::all_of(column, llvm::isDigit) &&
          !rest.empty() && llvm::isDigit(rest.back()));
}

static bool hasOpenBracket(StringRef text) {
  return text.count('{') > text.count('}') || text.count('(') > text.count(')');
}

namespace {

/// Follows the lines that are not indented, which in printed IR are the aliases
/// and the two ends of one op.
struct DumpScanner {
  /// Returns where the noise begins, once that is known.
  std::optional<size_t> take(StringRef line, size_t offset) {
    bool followsGap = std::exchange(isAfterGap, line.empty());
    hasOp |= !line.empty() && llvm::isSpace(line[0]);
    if (line.empty() || llvm::isSpace(line[0]) || line.starts_with("//"))
      return std::nullopt;
    if (!looksLikeIr(line))
      return offset;
    if (hasOp && !isOpen && followsGap && !secondPrint)
      secondPrint = offset;
    if (line[0] == '^' || (StringRef("#!").contains(line[0]) && line != "#-}"))
      return std::nullopt;
    // The tool's final output is one more module.
    if (isDump && secondPrint &&
        (line.starts_with("module") || line.starts_with("\"builtin.module\"")))
      return secondPrint;
    secondPrint.reset();
    hasOp = true;
    isOpen = line.ends_with("{") || hasOpenBracket(line);
    if (line.contains("{...}"))
      flaw =
          "it was printed with --mlir-print-skip-regions, and so has no code";
    else if (line[0] == '}' && endsInPrettyLocation(line))
      flaw = "MLIR cannot read back what --mlir-pretty-debuginfo prints; leave "
             "out that flag";
    return std::nullopt;
  }

  bool isDump;
  bool hasOp = false;
  bool isOpen = false;
  bool isAfterGap = false;
  /// Where aliases begin that belong to another op than the dumped one.
  std::optional<size_t> secondPrint;
  std::string_view flaw;
};

} // namespace

LogPiece LogPiece::scan(std::string_view text, size_t start, bool isDump) {
  DumpScanner scanner{isDump};
  std::optional<size_t> noise;
  Span written{text.size(), start};
  size_t at = start;
  for (; at < text.size(); at = startOfNextLine(text, at)) {
    StringRef line =
        StringRef(Span{at, endOfLine(text, at)}.of(text)).rtrim(" \t");
    size_t header = findDumpHeader(line);
    if (startsWithChunkMarker(line.ltrim(" \t")))
      break;
    if (!line.empty())
      written = {std::min(written.begin, at + line.find_first_not_of(" \t")),
                 at + header};
    if (!noise)
      noise = scanner.take(line.take_front(header), at);
    if (header < line.size())
      break;
  }
  if (isDump && scanner.flaw.empty() && (noise || at == text.size()) &&
      written.begin < written.end &&
      (!scanner.hasOp ||
       (scanner.isOpen &&
        hasOpenBracket(Span{start, noise.value_or(at)}.of(text)))))
    scanner.flaw = "it is cut off";
  if (isDump && !scanner.flaw.empty())
    return {written, scanner.flaw};
  return {{noise.value_or(written.end), written.end}, {}};
}

} // namespace slicewise

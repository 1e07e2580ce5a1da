#include "lint/Files.h"
#include "lint/Json.h"
#include "lint/Reports.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"

#include <pugixml.hpp>
#include <sstream>

namespace slicewise {

static Position placeOf(size_t offset, const LineIndex &lines) {
  Position position = lines.positionOf(offset, ColumnUnit::CodePoint);
  return {position.line + 1, position.column + 1};
}

/// `printable` leaves no line break to escape.
static std::string inCommand(std::string_view text, llvm::StringRef special) {
  std::string escaped;
  for (char c : printable(text))
    escaped += special.contains(c) ? "%" + llvm::toHex(llvm::StringRef(&c, 1))
                                   : std::string(1, c);
  return escaped;
}

void writeGitHubReport(Files files, llvm::raw_ostream &out) {
  static constexpr const char *commands[] = {"error", "warning", "notice",
                                             "notice"};
  for (const CheckedFile &file : files) {
    LineIndex lines(file.text);
    std::string path = pathInProject(file.path);
    for (const Finding &finding : file.findings) {
      Position start = placeOf(finding.span.begin, lines);
      Position end = placeOf(finding.span.end, lines);
      out << llvm::formatv("::{0} title=slicewise ({1}),file={2},line={3},"
                           "endLine={4}",
                           commands[static_cast<size_t>(finding.severity)],
                           finding.rule, inCommand(path, "%:,"), start.line,
                           end.line);
      if (start.line == end.line)
        out << ",col=" << start.column << ",endColumn=" << end.column;
      // The log shows the message alone.
      out << llvm::formatv("::{0}:{1}:{2}: {3}\n", inCommand(path, "%"),
                           start.line, start.column,
                           inCommand(finding.message, "%"));
    }
  }
}

void writeGitLabReport(Files files, llvm::raw_ostream &out) {
  static constexpr const char *levels[] = {"critical", "major", "minor",
                                           "info"};
  Json issues = Json::array();
  for (const CheckedFile &file : files) {
    LineIndex lines(file.text);
    std::string path = pathInProject(file.path);
    for (auto [finding, fingerprint] :
         llvm::zip(file.findings, file.fingerprints))
      issues.push_back(
          {{"description", finding.message},
           {"check_name", finding.rule},
           {"fingerprint",
            llvm::utohexstr(llvm::xxh3_64bits(path)) + ":" + fingerprint},
           {"severity", levels[static_cast<size_t>(finding.severity)]},
           {"location",
            {{"path", path},
             {"lines",
              {{"begin", placeOf(finding.span.begin, lines).line},
               {"end", placeOf(finding.span.end, lines).line}}}}}});
  }
  writeJson(issues, out);
}

static void countCases(pugi::xml_node parent) {
  for (auto [attribute, query] :
       {std::pair("tests", ".//testcase"), std::pair("failures", ".//failure"),
        std::pair("errors", ".//error")})
    parent.append_attribute(attribute) = parent.select_nodes(query).size();
}

/// XML has no way to write most control characters, hence `printable`.
static void addSuite(const CheckedFile &file, pugi::xml_node suite) {
  std::string path = printable(pathInProject(file.path));
  suite.append_attribute("name") = path.c_str();
  auto addCase = [&](const std::string &name) {
    pugi::xml_node test = suite.append_child("testcase");
    test.append_attribute("name") = name.c_str();
    test.append_attribute("classname") = path.c_str();
    test.append_attribute("file") = path.c_str();
    return test;
  };
  LineIndex lines(file.text);
  for (const Finding &finding : file.findings) {
    Position start = placeOf(finding.span.begin, lines);
    pugi::xml_node test = addCase(llvm::formatv("{0} at {1}:{2}", finding.rule,
                                                start.line, start.column));
    test.append_attribute("line") = start.line;
    std::string message = printable(finding.message);
    pugi::xml_node detail =
        test.append_child(file.fails(finding) ? "failure" : "system-out");
    if (file.fails(finding)) {
      detail.append_attribute("type") = finding.rule.c_str();
      detail.append_attribute("message") = message.c_str();
    }
    detail.text() =
        llvm::formatv("{0}:{1}:{2}: {3}: {4}", path, start.line, start.column,
                      nameOf(finding.severity), message)
            .str()
            .c_str();
  }
  if (!file.error.empty())
    addCase("slicewise").append_child("error").append_attribute("message") =
        printable(file.error).c_str();
  else if (file.findings.empty())
    addCase("slicewise");
  countCases(suite);
}

void writeJUnitReport(Files files, llvm::raw_ostream &out) {
  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites");
  suites.append_attribute("name") = "slicewise";
  for (const CheckedFile &file : files)
    addSuite(file, suites.append_child("testsuite"));
  countCases(suites);
  std::ostringstream xml;
  document.save(xml, "  ");
  out << xml.view();
}

} // namespace slicewise

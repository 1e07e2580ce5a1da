#include "lint/Baseline.h"

#include "config/Configuration.h"
#include "lint/Files.h"
#include "lint/Writing.h"
#include "report/Json.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace slicewise {

static constexpr int formatVersion = 1;

static std::string identityOf(const Finding &finding, std::string_view text,
                              Document &document) {
  // It stands wherever the dialect is first named.
  if (finding.rule == RuleId::UnknownDialect)
    return llvm::StringRef(finding.message)
        .split('\'')
        .second.split('\'')
        .first.str();
  const OutlineItem *function = document.functionAt(finding.span.begin);
  std::string identity = function ? function->name : "";
  Tokens tokens(finding.statement.of(text));
  for (size_t index = 0; index < tokens.size(); ++index) {
    std::string_view spelling = tokens.spelling(index);
    bool isNumbered = tokens.is(index, TokenKind::Value) &&
                      spelling.size() > 1 && llvm::isDigit(spelling[1]);
    identity += ' ';
    identity += isNumbered ? "%" : spelling;
  }
  return identity;
}

std::vector<std::string> Fingerprints::of(const std::vector<Finding> &findings,
                                          std::string_view text,
                                          Document &document) {
  std::vector<std::string> fingerprints;
  for (const Finding &finding : findings) {
    std::uint64_t hash = llvm::xxh3_64bits(nameOf(finding.rule) + " " +
                                           identityOf(finding, text, document));
    fingerprints.push_back(llvm::formatv("{0:x-16}:{1}", hash, ++counts[hash]));
  }
  return fingerprints;
}

static std::string folderOf(const std::string &path) {
  return llvm::sys::path::parent_path(absolutePath(path)).str();
}

/// As JSON can hold it.
static std::string storedPath(const CheckedFile &file,
                              const std::string &folder) {
  std::string path = pathFrom(folder, file.path);
  return llvm::json::isUTF8(path) ? path : llvm::json::fixUTF8(path);
}

llvm::Expected<Baseline> Baseline::read(const std::string &path) {
  llvm::Expected<std::string> text = readFile(path);
  if (!text)
    return text.takeError();
  Baseline baseline;
  baseline.folder = folderOf(path);
  try {
    Json root = Json::parse(*text);
    if (int version = root.at("version"); version != formatVersion)
      return llvm::createStringError(llvm::formatv(
          "the baseline {0} has version {1}, and this slicewise reads {2}",
          path, version, formatVersion));
    for (const Json &entry : root.at("accepted").get_ref<Json::array_t &>())
      baseline.pathsAndFingerprints.emplace(entry.at("file"),
                                            entry.at("fingerprint"));
  } catch (const Json::exception &error) {
    return llvm::createStringError(
        path + " is no baseline of --write-baseline: " +
        llvm::StringRef(error.what()).split("] ").second);
  }
  return baseline;
}

llvm::Error Baseline::write(const std::string &path,
                            llvm::ArrayRef<CheckedFile> files) {
  std::string folder = folderOf(path);
  Json accepted = Json::array();
  for (const CheckedFile &file : files)
    for (auto [finding, fingerprint] :
         llvm::zip(file.findings, file.fingerprints))
      accepted.push_back({{"file", storedPath(file, folder)},
                          {"rule", nameOf(finding.rule)},
                          {"message", finding.message},
                          {"fingerprint", fingerprint}});
  std::string text;
  llvm::raw_string_ostream out(text);
  writeJson({{"version", formatVersion}, {"accepted", accepted}}, out);
  return writeFile(path, text);
}

size_t Baseline::subtractFrom(CheckedFile &file) const {
  std::string path = storedPath(file, folder);
  std::vector<Finding> findings = std::exchange(file.findings, {});
  std::vector<std::string> fingerprints = std::exchange(file.fingerprints, {});
  for (auto [finding, fingerprint] : llvm::zip(findings, fingerprints)) {
    if (pathsAndFingerprints.contains({path, fingerprint}))
      continue;
    file.findings.push_back(std::move(finding));
    file.fingerprints.push_back(std::move(fingerprint));
  }
  return findings.size() - file.findings.size();
}

} // namespace slicewise

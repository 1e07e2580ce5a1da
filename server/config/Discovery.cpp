#include "config/Discovery.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

namespace slicewise::config {
namespace {

namespace fs = llvm::sys::fs;
using llvm::StringRef;

/// Asks git for the ignored files, since only git knows all its rules, and
/// which ignored files are tracked anyway. Without git, or outside a
/// repository, nothing is ignored.
void addIgnoredByGit(const std::string &folder, llvm::StringSet<> &ignored) {
  static const auto git = llvm::sys::findProgramByName("git");
  llvm::SmallString<128> list;
  if (!git || fs::createTemporaryFile("slicewise", "ignored", list))
    return;
  llvm::FileRemover remover(list);
  // fsmonitor is turned off, since a repository's own settings could make git
  // run any program as its monitor.
  int status = llvm::sys::ExecuteAndWait(
      *git,
      {"git", "-C", folder, "-c", "core.fsmonitor=false", "ls-files", "-z",
       "--others", "--ignored", "--exclude-standard", "--directory"},
      std::nullopt, {"", list.str(), ""});
  if (auto names = llvm::MemoryBuffer::getFile(list); status == 0 && names)
    for (StringRef name : llvm::split((*names)->getBuffer(), '\0'))
      ignored.insert(absolutePath(folder + "/" + name.str()));
}

/// Returns whether the folder is in one named `test` or `tests`. Folders above
/// the repository do not count. Outside a repository, only the path from `root`
/// on, or `root` as a relative path, counts.
bool isFolderOfTests(const std::string &folder, const std::string &root) {
  namespace path = llvm::sys::path;
  auto hasName = [](StringRef names) {
    return std::any_of(
        path::begin(names), path::end(names),
        [](StringRef name) { return name == "test" || name == "tests"; });
  };
  std::string absolute = absolutePath(folder);
  for (StringRef top = absolute; !top.empty(); top = path::parent_path(top))
    if (fs::exists(top + "/.git"))
      return hasName(StringRef(absolute).drop_front(top.size()));
  return hasName(path::filename(absolutePath(root))) ||
         hasName(pathFrom(absolutePath(root), folder)) ||
         (path::is_relative(root) && hasName(root));
}

class Walk {
public:
  Walk(Configurations &configurations, std::vector<FoundFile> &files,
       llvm::function_ref<void(llvm::Error)> complain, bool heedsExclude)
      : configurations(configurations), files(files), complain(complain),
        heedsExclude(heedsExclude) {}

  llvm::Error from(const std::string &root) {
    for (folders = {root}; !folders.empty();) {
      std::string folder = folders.pop_back_val();
      if (folder == root || fs::exists(folder + "/.git"))
        addIgnoredByGit(folder, ignored);
      llvm::Expected<const Configuration &> configuration =
          configurations.ofFolder(folder);
      if (!configuration)
        return configuration.takeError();
      list(folder, *configuration, isFolderOfTests(folder, root));
    }
    return llvm::Error::success();
  }

private:
  void list(const std::string &folder, const Configuration &configuration,
            bool hasTests) {
    std::error_code error;
    // A link to a folder is not followed, since it may lead in a circle.
    for (fs::directory_iterator entry(folder, error, /*follow_symlinks=*/false),
         end;
         !error && entry != end; entry.increment(error)) {
      std::string path =
          llvm::sys::path::remove_leading_dotslash(entry->path()).str();
      bool isFolder = entry->type() == fs::file_type::directory_file;
      if (!(isFolder ? llvm::sys::path::filename(path) != ".git"
                     : configuration.hasExtension(path)) ||
          ignored.contains(absolutePath(path)) ||
          (heedsExclude && configuration.excludes(path)))
        continue;
      if (isFolder)
        folders.push_back(path);
      else if (fs::is_regular_file(path))
        files.push_back(
            {path, &llvm::cantFail(configurations.ofFile(path)), hasTests});
    }
    if (error)
      complain(llvm::createStringError("cannot list " + folder + ": " +
                                       error.message()));
  }

  Configurations &configurations;
  std::vector<FoundFile> &files;
  llvm::function_ref<void(llvm::Error)> complain;
  bool heedsExclude;
  llvm::SmallVector<std::string> folders;
  /// The absolute paths of the files and folders that git ignores.
  llvm::StringSet<> ignored;
};

} // namespace

llvm::Expected<std::vector<FoundFile>>
findFiles(const FileSearch &search, Configurations &configurations,
          llvm::function_ref<void(llvm::Error)> complain) {
  std::vector<FoundFile> files;
  for (const std::string &path : search.paths) {
    bool isInput = path == standardInputPath;
    bool isFolder = !isInput && fs::is_directory(path);
    llvm::Expected<const Configuration &> configuration =
        isFolder ? configurations.ofFolder(path)
                 : configurations.ofFile(isInput ? search.stdinFilename : path);
    if (!configuration)
      return configuration.takeError();
    bool isExcluded = !isInput && configuration->excludes(path);
    if (isExcluded && search.forcesExclude)
      continue;
    if (!isFolder)
      files.push_back({path, &*configuration});
    else if (llvm::Error error =
                 Walk(configurations, files, complain, !isExcluded).from(path))
      return error;
  }
  std::ranges::sort(files, {}, &FoundFile::path);
  llvm::StringSet<> seen;
  std::erase_if(files, [&](const FoundFile &file) {
    llvm::SmallString<128> real;
    return !seen.insert(fs::real_path(file.path, real) ? file.path : real.str())
                .second;
  });
  return files;
}

} // namespace slicewise::config

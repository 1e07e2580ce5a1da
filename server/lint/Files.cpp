#include "lint/Files.h"

#include "config/Discovery.h"
#include "text/Tokens.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <filesystem>
#include <unistd.h>

namespace fs = llvm::sys::fs;

namespace slicewise {

static llvm::Error cannot(llvm::StringRef verb, const std::string &path,
                          const llvm::Twine &reason) {
  return llvm::createStringError("cannot " + verb + " " + path + ": " + reason);
}

std::string pathFrom(const std::string &folder, const std::string &path) {
  return std::filesystem::path(absolutePath(path)).lexically_relative(folder);
}

std::string pathInProject(const std::string &path) {
  std::string relative = pathFrom(absolutePath("."), path);
  return relative.starts_with("../") ? absolutePath(path) : relative;
}

llvm::Expected<std::string> readFile(const std::string &path) {
  uint64_t size = 0;
  if (path != standardInputPath && !fs::file_size(path, size) &&
      size > Tokens::maxTextSize)
    return cannot("read", path, tooLarge);
  llvm::Expected<fs::file_t> file = path == standardInputPath
                                        ? fs::getStdinHandle()
                                        : fs::openNativeFileForRead(path);
  if (!file)
    return cannot("read", path, llvm::toString(file.takeError()));
  llvm::scope_exit closer([&] {
    if (path != standardInputPath)
      close(*file);
  });
  // A pipe has no size to ask for, and may never end.
  std::string content;
  content.reserve(size);
  while (true) {
    char bytes[1 << 16];
    llvm::Expected<size_t> count = fs::readNativeFile(*file, bytes);
    if (!count)
      return cannot("read", path, llvm::toString(count.takeError()));
    if (*count == 0)
      return content;
    if (content.size() + *count > Tokens::maxTextSize)
      return cannot("read", path, tooLarge);
    content.append(bytes, *count);
  }
}

static std::error_code fill(int descriptor, std::string_view content,
                            const fs::file_status &like) {
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/false,
                           /*unbuffered=*/true);
  out << content;
  std::error_code error = out.error();
  out.clear_error();
  // Only root may give a file away, and the content matters more.
  std::ignore =
      fs::changeFileOwnership(descriptor, like.getUser(), like.getGroup());
  if (!error)
    error = fs::setPermissions(descriptor, like.permissions());
  if (!error && fsync(descriptor) != 0)
    error = llvm::errnoAsErrorCode();
  return error;
}

llvm::Error replaceFile(const std::string &path, std::string_view old,
                        std::string_view content) {
  llvm::SmallString<128> target;
  fs::file_status status;
  std::error_code error = fs::real_path(path, target);
  if (!error)
    error = fs::status(target, status);
  if (error)
    return cannot("write", path, error.message());
  if (!fs::is_regular_file(status))
    return cannot("write", path, "it is not a regular file");
  if (!(status.permissions() & fs::all_write) || !fs::can_write(target))
    return cannot("write", path, "it is read-only");

  llvm::Expected<fs::TempFile> draft = fs::TempFile::create(
      llvm::sys::path::parent_path(target) + "/.slicewise-%%%%%%%%",
      fs::owner_read | fs::owner_write);
  if (!draft)
    return cannot("write", path, llvm::toString(draft.takeError()));
  std::string obstacle;
  error = fill(draft->FD, content, status);
  if (error)
    obstacle = error.message();
  else if (auto now = llvm::MemoryBuffer::getFile(target);
           !now || std::string_view((*now)->getBuffer()) != old)
    obstacle = "it has changed since it was read";
  if (!obstacle.empty()) {
    llvm::consumeError(draft->discard());
    return cannot("write", path, obstacle);
  }
  if (llvm::Error failure = draft->keep(target))
    return cannot("write", path, llvm::toString(std::move(failure)));
  return llvm::Error::success();
}

} // namespace slicewise

#include "commands/run/Npz.h"

#include "commands/check/Files.h"
#include "os/Writing.h"
#include "workers/Limits.h"

#include "llvm/ADT/ScopeExit.h"

#include <zip.h>

namespace slicewise::commands {

using namespace api;

namespace {

/// A zip archive in memory.
class Archive {
public:
  Archive(std::string_view content, int flags) {
    zip_error_init(&openingError);
    source = zip_source_buffer_create(content.data(), content.size(), 0,
                                      &openingError);
    archive =
        source ? zip_open_from_source(source, flags, &openingError) : nullptr;
    if (archive)
      zip_source_keep(source);
  }
  Archive(const Archive &) = delete;
  Archive &operator=(const Archive &) = delete;
  ~Archive() {
    zip_discard(archive);
    zip_source_free(source);
    zip_error_fini(&openingError);
  }

  llvm::Expected<std::vector<NamedArray>> read() {
    if (!archive)
      return lastError();
    std::vector<zip_stat_t> entries(zip_get_num_entries(archive, 0));
    uint64_t total = 0;
    for (auto [index, entry] : llvm::enumerate(entries)) {
      if (zip_stat_index(archive, index, 0, &entry) != 0)
        return lastError();
      total += entry.size;
      if (entry.size > limits::maxArrayBytes || total > limits::maxArchiveBytes)
        return llvm::createStringError("it has more than the limit of 2 GiB in "
                                       "one array, or of 8 GiB in all");
    }
    std::vector<NamedArray> arrays;
    for (const zip_stat_t &entry : entries) {
      zip_file_t *file = zip_fopen_index(archive, entry.index, 0);
      if (!file)
        return lastError();
      llvm::scope_exit close([&] { zip_fclose(file); });
      // The checksum is checked only by a read that reaches the end.
      std::string content(entry.size, '\0');
      char more = 0;
      if (zip_fread(file, content.data(), content.size()) !=
              std::ssize(content) ||
          zip_fread(file, &more, 1) != 0)
        return llvm::createStringError(llvm::Twine(entry.name) +
                                       " in it is damaged");
      llvm::StringRef name = entry.name;
      name.consume_back(".npy");
      arrays.push_back({name.str(), SharedBytes::owning(std::move(content))});
    }
    return arrays;
  }

  llvm::Expected<std::string> write(llvm::ArrayRef<NamedArray> arrays) {
    if (!archive)
      return lastError();
    for (const NamedArray &array : arrays) {
      zip_source_t *data = zip_source_buffer(archive, array.npy.view.data(),
                                             array.npy.view.size(), 0);
      zip_int64_t index =
          data ? zip_file_add(archive, (array.name + ".npy").c_str(), data,
                              ZIP_FL_ENC_UTF_8)
               : -1;
      if (index < 0)
        zip_source_free(data);
      if (index < 0 ||
          zip_set_file_compression(archive, index, ZIP_CM_STORE, 0) != 0)
        return lastError();
    }
    if (zip_close(archive) != 0)
      return lastError();
    archive = nullptr;
    zip_stat_t status;
    if (zip_source_stat(source, &status) != 0 || zip_source_open(source) != 0)
      return lastError();
    std::string content(status.size, '\0');
    zip_source_read(source, content.data(), content.size());
    zip_source_close(source);
    return content;
  }

private:
  llvm::Error lastError() {
    return llvm::createStringError(archive ? zip_strerror(archive)
                                           : zip_error_strerror(&openingError));
  }

  zip_error_t openingError{};
  zip_source_t *source = nullptr;
  zip_t *archive = nullptr;
};

} // namespace

llvm::Expected<std::vector<NamedArray>> readArrays(const std::string &path) {
  llvm::Expected<std::string> content = readFile(path);
  if (!content)
    return content.takeError();
  if (!content->starts_with("PK"))
    return std::vector<NamedArray>{
        {"", SharedBytes::owning(std::move(*content))}};
  llvm::Expected<std::vector<NamedArray>> arrays =
      Archive(*content, ZIP_RDONLY).read();
  if (!arrays)
    return llvm::createStringError("cannot read " + path + ": " +
                                   llvm::toString(arrays.takeError()));
  return arrays;
}

llvm::Error writeArrays(const std::string &path, const SavedArrays &saved) {
  auto refuse = [&](const std::string &why) {
    return llvm::createStringError("cannot write " + path + ": " + why);
  };
  if (!saved.error.empty())
    return refuse(saved.error);
  if (saved.arrays.empty())
    return refuse("there is no value to save");
  llvm::Expected<std::string> content =
      Archive({}, ZIP_TRUNCATE).write(saved.arrays);
  if (!content)
    return refuse(llvm::toString(content.takeError()));
  return os::writeFile(path, *content);
}

} // namespace slicewise::commands

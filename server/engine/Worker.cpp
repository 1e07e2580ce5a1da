#include "engine/Worker.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace slicewise {

using llvm::sys::RetryAfterSignal;

static bool sendAll(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    ssize_t sent = RetryAfterSignal(-1, ::send, socket, bytes.data(),
                                    bytes.size(), MSG_NOSIGNAL);
    if (sent < 0)
      return false;
    bytes.remove_prefix(sent);
  }
  return true;
}

static bool receiveAll(int socket, char *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t received = RetryAfterSignal(-1, ::recv, socket, bytes + done,
                                        size - done, MSG_WAITALL);
    if (received <= 0)
      return false;
    done += received;
  }
  return true;
}

static bool sendMessage(int socket, std::string_view message) {
  size_t size = message.size();
  std::string framed(reinterpret_cast<const char *>(&size), sizeof size);
  // One write wakes the other side once, but is not worth copying a model for.
  constexpr size_t smallMessage = 1 << 16;
  if (size <= smallMessage)
    framed += std::exchange(message, {});
  return sendAll(socket, framed) && sendAll(socket, message);
}

static std::optional<std::string> receiveMessage(int socket) {
  size_t size = 0;
  if (!receiveAll(socket, reinterpret_cast<char *>(&size), sizeof size))
    return std::nullopt;
  std::string message(size, '\0');
  if (!receiveAll(socket, message.data(), size))
    return std::nullopt;
  return message;
}

static constexpr int outOfMemoryStatus = ENOMEM;

static void limitMemory(size_t bytes) {
  rlimit limit{};
  // The sanitizer reserves terabytes.
  if (LLVM_ADDRESS_SANITIZER_BUILD || getrlimit(RLIMIT_DATA, &limit) != 0)
    return;
  limit.rlim_cur = std::min<rlim_t>(bytes, limit.rlim_max);
  setrlimit(RLIMIT_DATA, &limit);
}

/// `noexcept`, so that no exception unwinds into the copy of the front.
[[noreturn]] static void serve(const Service &service, int socket, pid_t front,
                               size_t memory, Progress &progress) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != front)
    _exit(0);
  // Crashes are expected, and whatever MLIR prints must not reach the editor.
  rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  constexpr int channel = STDERR_FILENO + 1;
  dup2(socket, channel);
  int null = open("/dev/null", O_RDWR);
  for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    dup2(null, stream);
  closefrom(channel + 1);

  std::set_new_handler([] { _exit(outOfMemoryStatus); });
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { _exit(outOfMemoryStatus); });
  struct mallinfo2 inherited = mallinfo2();
  constexpr size_t memoryPerByte = 64;
  while (std::optional<std::string> message = receiveMessage(channel)) {
    limitMemory(inherited.arena + inherited.hblkhd + memory +
                memoryPerByte * message->size());
    if (!sendMessage(channel, service.answer(*message, progress)))
      break;
    limitMemory(RLIM_INFINITY);
    service.afterReply();
  }
  _exit(0);
}

Worker::Worker(const Service &service, size_t memory) {
  auto require = [](bool succeeded) {
    if (!succeeded)
      throw std::system_error(errno, std::generic_category(),
                              "cannot start a worker process");
  };
  void *shared = mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  require(shared != MAP_FAILED);
  sharedProgress = new (shared) Progress;
  int ends[2];
  require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0);
  pid_t front = getpid();
  process = fork();
  require(process >= 0);
  if (process == 0)
    serve(service, ends[1], front, memory, *sharedProgress);
  close(ends[1]);
  socket = ends[0];
}

Worker::~Worker() {
  stop();
  close(socket);
  munmap(sharedProgress, sizeof(Progress));
}

bool Worker::send(std::string_view message) {
  sharedProgress->depth = Depth::Errors;
  sharedProgress->site = Progress::noSite;
  sharedProgress->isCancelled = false;
  return sendMessage(socket, message);
}

std::optional<std::string> Worker::receive() const {
  return receiveMessage(socket);
}

std::string Worker::stop() {
  if (process < 0)
    return {};
  kill(process, SIGKILL);
  int status = 0;
  RetryAfterSignal(-1, waitpid, std::exchange(process, -1), &status, 0);
  if (WIFSIGNALED(status))
    return "crashed (" + std::string(strsignal(WTERMSIG(status))) + ")";
  return WEXITSTATUS(status) == outOfMemoryStatus
             ? "ran out of memory"
             : "crashed (exit status " + std::to_string(WEXITSTATUS(status)) +
                   ")";
}

} // namespace slicewise

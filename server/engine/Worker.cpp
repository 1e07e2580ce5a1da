#include "engine/Worker.h"

#include "llvm/Support/Errno.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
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

/// `noexcept`, so that no exception unwinds into the copy of the front.
[[noreturn]] static void serve(const Service &service, int socket, pid_t front,
                               Progress &progress) noexcept {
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

  while (std::optional<std::string> message = receiveMessage(channel))
    if (!sendMessage(channel, service(*message, progress)))
      break;
  _exit(0);
}

Worker::Worker(const Service &service) {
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
    serve(service, ends[1], front, *sharedProgress);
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
  return WIFSIGNALED(status)
             ? strsignal(WTERMSIG(status))
             : "exit status " + std::to_string(WEXITSTATUS(status));
}

} // namespace slicewise

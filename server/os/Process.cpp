#include "os/Process.h"

#include "support/Limits.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace fs = llvm::sys::fs;

namespace slicewise::os {

static_assert(Process::killedStatus == -SIGKILL);

Descriptor watchForExit(std::int64_t id) {
  if (!std::in_range<pid_t>(id))
    return {};
  return Descriptor(static_cast<int>(syscall(SYS_pidfd_open, id, 0)));
}

void ignoreBrokenPipes() { std::signal(SIGPIPE, SIG_IGN); }

static volatile std::sig_atomic_t wasInterrupted = 0;

void catchInterruptions() {
  for (int signal : {SIGINT, SIGTERM, SIGHUP})
    std::signal(signal, [](int) { wasInterrupted = 1; });
}

bool isInterrupted() { return wasInterrupted != 0; }

std::string describeExit(int status) {
  return status < 0 ? "ends with " + std::string(strsignal(-status))
                    : "exits with " + std::to_string(status);
}

llvm::Expected<std::unique_ptr<Process>>
Process::start(llvm::ArrayRef<std::string> command, int errors, int output) {
  std::vector<std::string> words = command;
  std::vector<char *> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string &word : words)
    arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  llvm::scope_exit release([&] {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  });
  for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  if (errors >= 0)
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
  if (output >= 0)
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  // The child gets its own process group, so that a script can be killed
  // together with everything that it runs.
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t id = 0;
  if (int error = posix_spawnp(&id, arguments[0], &actions, &attributes,
                               arguments.data(), environ))
    return llvm::createStringError("cannot run " + command[0] + ": " +
                                   std::strerror(error));
  return std::make_unique<Process>(id);
}

Process::Process(int id) : id(id), exit(watchForExit(id)) {}

Process::~Process() {
  kill(-id, SIGKILL);
  waitpid(id, nullptr, 0);
}

std::optional<int> Process::wait(Clock::time_point deadline) const {
  pollfd end{exit.number(), POLLIN, 0};
  // The child is not reaped here, so that its id still names its process group
  // when the destructor kills that.
  for (; !isInterrupted(); poll(&end, 1, limits::childPollMilliseconds)) {
    siginfo_t info{};
    if (waitid(P_PID, id, &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
        info.si_pid == id)
      return info.si_code == CLD_EXITED ? info.si_status : -info.si_status;
    if (Clock::now() > deadline)
      break;
  }
  return std::nullopt;
}

ScratchFolder::~ScratchFolder() {
  if (!root.empty())
    llvm::consumeError(llvm::errorCodeToError(fs::remove_directories(root)));
}

llvm::Expected<std::string> ScratchFolder::write(size_t slot,
                                                 llvm::StringRef name,
                                                 std::string_view content) {
  std::error_code error = root.empty()
                              ? fs::createUniqueDirectory("slicewise", root)
                              : std::error_code();
  std::string folder = (root + "/" + llvm::Twine(slot)).str();
  if (!error)
    error = fs::create_directory(folder);
  if (error)
    return llvm::createStringError("cannot make a temporary folder: " +
                                   error.message());
  std::string path = folder + "/" + name.str();
  llvm::raw_fd_ostream out(path, error);
  if (!error) {
    out << content;
    out.close();
    error = out.error();
    // A stream that is destroyed with an error set would abort the process.
    out.clear_error();
  }
  if (error)
    return llvm::createStringError("cannot write the temporary file " + path +
                                   ": " + error.message());
  return path;
}

} // namespace slicewise::os

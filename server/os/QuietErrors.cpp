#include "os/QuietErrors.h"

#include <fcntl.h>
#include <unistd.h>

namespace slicewise::os {

QuietErrors::QuietErrors()
    : original(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)) {
  Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  if (original.isOpen() && nowhere.isOpen())
    dup2(nowhere.number(), STDERR_FILENO);
}

QuietErrors::~QuietErrors() {
  if (original.isOpen())
    dup2(original.number(), STDERR_FILENO);
}

} // namespace slicewise::os

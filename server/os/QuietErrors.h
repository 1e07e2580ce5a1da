#pragma once

#include "os/Descriptor.h"

namespace slicewise::os {

/// Discards what is written to standard error for as long as it lives.
class QuietErrors {
public:
  QuietErrors();
  QuietErrors(const QuietErrors &) = delete;
  QuietErrors &operator=(const QuietErrors &) = delete;
  ~QuietErrors();

private:
  Descriptor original;
};

} // namespace slicewise::os

#include "Fuzzer.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  fuzz({data, size});
  return 0;
}

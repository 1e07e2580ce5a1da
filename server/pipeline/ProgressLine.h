#pragma once

#include <chrono>
#include <string>

namespace slicewise {

/// A line on standard error that shows how far long work is, if that is a
/// terminal.
class ProgressLine {
public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine &) = delete;
  ProgressLine &operator=(const ProgressLine &) = delete;
  ~ProgressLine() { clear(); }

  /// `share` is from 0 to 1.
  void show(double share, const std::string &label);
  /// Before anything else is written.
  void clear();

private:
  std::chrono::steady_clock::time_point start =
      std::chrono::steady_clock::now();
  bool isShown = false;
};

} // namespace slicewise

#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace slicewise {

/// Which elements of an output are wrong. The count is 0 for a difference that
/// is not in the elements of a tensor, a vector or a buffer.
struct WrongElements {
  /// Gives the summary and then the picture.
  std::vector<std::string> lines() const {
    std::vector<std::string> all = picture;
    if (count > 0)
      all.insert(all.begin(), summary);
    return all;
  }

  std::int64_t count = 0;
  std::vector<std::int64_t> shape;
  /// An example is "8 of 32 elements, where index 1 is 6 or 7".
  std::string summary;
  std::vector<std::string> picture;
};

/// The earliest value of the version after that departs from its counterpart.
/// The name is empty if none was found.
struct FirstWrongValue {
  std::string name;
  std::string counterpart;
  /// The first element that departs, and what it is in each version.
  std::vector<std::int64_t> index;
  std::string before;
  std::string after;
};

} // namespace slicewise

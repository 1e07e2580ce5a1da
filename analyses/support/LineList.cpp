#include "support/LineList.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace slicewise {

std::string listLines(const std::vector<size_t> &offsets,
                      const LineIndex &lines) {
  constexpr size_t mostLines = 8;
  std::vector<std::string> numbers;
  numbers.reserve(offsets.size());
  for (size_t offset : offsets)
    numbers.push_back(std::to_string(lines.lineOf(offset) + 1));
  numbers.erase(llvm::unique(numbers), numbers.end());
  if (numbers.size() == 1)
    return "line " + numbers.front();
  if (size_t count = numbers.size(); count > mostLines + 1) {
    numbers.resize(mostLines);
    numbers.push_back(std::to_string(count - mostLines) + " more");
  }
  return "lines " + llvm::join(llvm::drop_end(numbers), ", ") + " and " +
         numbers.back();
}

} // namespace slicewise

#include "any_text.hpp"

// libFuzzer's entry: see scripts/fuzz-readers.
extern "C" int LLVMFuzzerTestOneInput(char const* bytes, std::size_t count) {
  yoke::network::read_every_way({bytes, count});
  return 0;
}

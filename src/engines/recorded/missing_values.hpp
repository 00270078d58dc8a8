#pragma once

#include <vector>

namespace yoke::engines {

// The values of a column that stand for no reading: loggers' codes such as -9999, where they lie
// well outside the other values, and any rare value that lies absurdly far out. NaN is passed over.
std::vector<float> missing_value_codes(std::vector<float> values);

}  // namespace yoke::engines

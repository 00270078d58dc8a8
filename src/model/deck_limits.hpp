#pragma once

#include "model.hpp"

// Limits that the keys of several tables share.
namespace yoke::model {

constexpr int million = 1'000'000;
constexpr io::Limits<double> anywhere = {-furthest, furthest};

}  // namespace yoke::model

#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "yoke/neural/sparse.hpp"

namespace yoke::neural {

// The equations of docs/network.md, a neuron at a time. It shares only tanh with the kernels.
class SerialNetwork {
 public:
  SerialNetwork(Wiring const& wiring, SparseSettings settings, Scales scales)
      : wiring_(wiring), settings_(std::move(settings)), scales_(scales) {}

  void set_values(std::vector<float> const& given) {
    values.resize(given.size());
    std::transform(given.begin(), given.end(), values.begin(), [&](float x) { return stored(x); });
  }

  // `feed` is one step's. The outputs join those of earlier steps.
  void step(float const* feed = nullptr) {
    std::size_t const batch = settings_.batch;
    std::vector<float> drives(values.size());
    for (std::size_t i = 0; i < drives.size(); ++i) {
      drives[i] = settings_.bias[settings_.bias.size() == 1 ? 0 : i / batch];
    }
    for (std::size_t i = 0; feed != nullptr && i < settings_.inputs.size() * batch; ++i) {
      drives[settings_.inputs[i / batch] * batch + i % batch] +=
          feed[settings_.shared_feed ? i / batch : i];
    }
    std::vector<float> next(values.size());
    for (std::size_t i = 0; i < next.size(); ++i) {
      next[i] = whole() ? next_whole(i / batch, i % batch, drives[i])
                        : next_float(i / batch, i % batch, drives[i]);
    }
    values = next;
    for (int const neuron : settings_.outputs) {
      outputs.insert(outputs.end(), &values[neuron * batch], &values[neuron * batch] + batch);
    }
  }

  std::vector<float> values, outputs;

 private:
  using Exact = long double;  // Its 64 bits hold every sum.

  [[nodiscard]] bool whole() const { return settings_.values != Values::float32; }

  [[nodiscard]] double on_grid(double real, int bits) const {
    double const half_range = settings_.values == Values::int16 ? 32768 : 128;
    double const one = bits >= 0 ? 1.0 * (1 << bits) : 1.0 / (1 << -bits);
    return std::clamp(std::nearbyint(real * one), -half_range, half_range - 1) / one;
  }

  [[nodiscard]] float stored(float real) const {
    if (whole()) return static_cast<float>(on_grid(real, scales_.value_bits)) + 0.0F;
    constexpr float most = std::numeric_limits<float>::max();
    return std::isnan(real) ? -most : std::clamp(real, -most, most);
  }

  [[nodiscard]] float activated(bool positive, float total) const {
    if (settings_.activation == Activation::threshold) return positive ? 1 : 0;
    if (settings_.activation == Activation::tanh) return stored(math::tanh(total));
    return settings_.activation == Activation::linear || positive ? stored(total) : 0;
  }

  [[nodiscard]] float source_value(std::int64_t connection, std::size_t member) const {
    return values[std::size_t{1} * wiring_.sources[connection] * settings_.batch + member];
  }

  [[nodiscard]] float next_whole(std::size_t neuron, std::size_t member, float drive) const {
    Exact const one = 1 << scales_.value_bits;
    Exact total = std::nearbyint(drive * one);
    for (auto i = wiring_.starts[neuron]; i < wiring_.starts[neuron + 1]; ++i) {
      total += on_grid(wiring_.weights[i], scales_.weight_bits) * one * source_value(i, member);
    }
    return activated(total > 0, static_cast<float>(std::floor(total + 0.5L) / one));
  }

  [[nodiscard]] float next_float(std::size_t neuron, std::size_t member, float drive) const {
    std::vector<float> chains;
    auto const end = wiring_.starts[neuron + 1];
    for (auto first = wiring_.starts[neuron]; first < end; first += 64) {
      float piece = 0;
      for (auto i = first; i < std::min(first + 64, end); ++i) {
        piece = std::fma(wiring_.weights[i], source_value(i, member), piece);
      }
      std::size_t const chain = (first - wiring_.starts[neuron]) / 64 % 128;
      if (chain == chains.size()) chains.push_back(0);
      chains[chain] += piece;
    }
    float const total = std::accumulate(chains.begin(), chains.end(), 0.0F);
    return activated(total + drive > 0, total + drive);
  }

  Wiring const& wiring_;
  SparseSettings settings_;
  Scales scales_;
};

}  // namespace yoke::neural

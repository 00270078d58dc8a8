#include <algorithm>

#include "requirements.hpp"
#include "wiring_stats.hpp"

namespace yoke::neural {
namespace {

constexpr int near = 8192;  // The values of this many neurons on either side stay in the L1 cache.

struct Numbering {
  std::vector<int> order;  // Maps a new index to the original one.
  std::vector<int> place;  // Maps an original index to the new one.
};

// Cuthill-McKee ordering, following only each neuron's inputs.
Numbering breadth_first(Wiring const& wiring) {
  constexpr int unplaced = -1;
  Numbering numbering{{}, std::vector<int>(wiring.neurons(), unplaced)};
  auto const reach = [&](int neuron) {
    if (numbering.place[neuron] != unplaced) return;
    numbering.place[neuron] = static_cast<int>(numbering.order.size());
    numbering.order.push_back(neuron);
  };
  std::size_t next = 0;
  for (int root = 0; root < wiring.neurons(); ++root) {
    for (reach(root); next < numbering.order.size(); ++next) {
      int const neuron = numbering.order[next];
      for (auto i = wiring.starts[neuron]; i < wiring.starts[neuron + 1]; ++i)
        reach(wiring.sources[i]);
    }
  }
  return numbering;
}

// Estimates from a sample the fraction of connections whose ends are less than `near` apart.
template <class Place>
double share_near(Wiring const& wiring, Place const& place) {
  constexpr std::int64_t samples = 10'000;
  int count = 0;
  for (std::int64_t sample = 0; sample < samples; ++sample) {
    std::int64_t const i = wiring.starts.back() * sample / samples;
    auto const after = std::upper_bound(wiring.starts.begin(), wiring.starts.end(), i);
    auto const neuron = static_cast<int>(after - wiring.starts.begin() - 1);
    count += std::abs(place(neuron) - place(wiring.sources[i])) < near ? 1 : 0;
  }
  return 1.0 * count / samples;
}

// Each neuron's inputs keep their order, so float sums round as before.
Wiring renumbered(Wiring const& wiring, Numbering const& numbering) {
  Wiring result;
  result.sources.reserve(wiring.sources.size());
  result.weights.reserve(wiring.sources.size());
  for (int const neuron : numbering.order) {
    for (auto i = wiring.starts[neuron]; i < wiring.starts[neuron + 1]; ++i) {
      result.sources.push_back(numbering.place[wiring.sources[i]]);
      result.weights.push_back(wiring.weights[i]);
    }
    result.starts.push_back(static_cast<std::int64_t>(result.sources.size()));
  }
  return result;
}

std::vector<float> rows_in(std::vector<int> const& order, std::vector<float> const& values) {
  std::size_t const width = values.size() / order.size();
  require(width * order.size() == values.size(), "a value for each neuron and member");
  std::vector<float> result(values.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    std::copy_n(values.data() + order[i] * width, width, result.data() + i * width);
  }
  return result;
}

class Renumbered final : public SparseNetwork {
 public:
  Renumbered(Wiring const& wiring, SparseSettings settings, Numbering numbering, NetworkMaker make)
      : numbering_(std::move(numbering)) {
    if (settings.bias.size() > 1) settings.bias = rows_in(numbering_.order, settings.bias);
    for (int& neuron : settings.inputs) neuron = numbering_.place[neuron];
    for (int& neuron : settings.outputs) neuron = numbering_.place[neuron];
    inner_ = make(renumbered(wiring, numbering_), settings);
    facts_ = inner_->facts();
    facts_.renumbered = true;
  }

  [[nodiscard]] SparseFacts const& facts() const override { return facts_; }

  void set_values(std::vector<float> const& values) override {
    inner_->set_values(rows_in(numbering_.order, values));
  }

  [[nodiscard]] std::vector<float> values() const override {
    return rows_in(numbering_.place, inner_->values());
  }

  Trace advance(int steps, std::vector<float> const& feed,
                std::vector<int> const& samples) override {
    return inner_->advance(steps, feed, samples);
  }

 private:
  Numbering numbering_;
  std::unique_ptr<SparseNetwork> inner_;
  SparseFacts facts_;
};

}  // namespace

std::unique_ptr<SparseNetwork> renumber_if_nearer(Wiring const& wiring,
                                                  SparseSettings const& settings,
                                                  NetworkMaker make) {
  constexpr double least_gain = 0.3;
  if (wiring.neurons() < 4 * near || wiring.sources.empty()) return nullptr;
  double const given = share_near(wiring, [](int neuron) { return neuron; });
  if (given > 1 - least_gain) return nullptr;
  Numbering numbering = breadth_first(wiring);
  if (share_near(wiring, [&](int neuron) { return numbering.place[neuron]; }) <
      given + least_gain) {
    return nullptr;
  }
  return std::make_unique<Renumbered>(wiring, settings, std::move(numbering), make);
}

}  // namespace yoke::neural

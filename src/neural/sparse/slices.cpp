#include "slices.hpp"

#include <algorithm>
#include <array>

#include "core/huge_pages.hpp"

namespace yoke::neural {
namespace {

// Sorts pieces into slices by falling length, within windows so that neighbours stay close.
class Sorter {
 public:
  explicit Sorter(WiringStats const& stats) : lengths_(stats.lengths) {
    pieces.reserve(stats.pieces() + 2 * slice_lanes * stats.parts.size());
  }

  void add(int piece) {
    constexpr int window = 2048;
    by_length_[lengths_[piece]].push_back(piece);
    if (++waiting_ == window) flush();
  }

  void flush() {
    for (int length = piece_inputs; length >= 0; --length) {
      for (int const piece : by_length_[length]) {
        if (pieces.size() % slice_lanes == 0)
          starts.push_back(starts.back() + length * slice_lanes);
        pieces.push_back(piece);
      }
      by_length_[length].clear();
    }
    pieces.resize(slices() * std::size_t{slice_lanes}, no_piece);
    waiting_ = 0;
  }

  [[nodiscard]] int slices() const { return static_cast<int>(starts.size() - 1); }

  std::vector<Index> starts = {0};
  std::vector<int> pieces;

 private:
  std::vector<std::uint8_t> const& lengths_;
  std::array<std::vector<int>, piece_inputs + 1> by_length_;
  int waiting_ = 0;
};

template <class Value, class Source>
void sort_into(Exec const& exec, Slices<Value, Source>& slices, WiringStats const& stats,
               std::vector<int> const& boundaries) {
  Sorter sorter(stats);
  std::vector<Part> parts = {{0, 0, 0}};
  auto const long_count = static_cast<int>(stats.long_neurons.size());
  for (std::size_t i = 1; i < boundaries.size(); ++i) {
    Part const part = parts.back();
    int const end = boundaries[i];
    int next_long = part.long_neuron;
    for (int neuron = part.neuron; neuron < end; ++neuron) {
      if (next_long == long_count || stats.long_neurons[next_long] != neuron) {
        sorter.add(neuron);
        continue;
      }
      ++next_long;
      for (int piece = stats.long_starts[next_long - 1]; piece < stats.long_starts[next_long];) {
        sorter.add(piece++);
      }
    }
    sorter.flush();
    parts.push_back({end, sorter.slices(), next_long});
    slices.largest_part = std::max(slices.largest_part, end - part.neuron);
  }
  slices.parts = copied(exec, "yoke::neural::parts", parts);
  slices.starts = copied(exec, "yoke::neural::slice_starts", sorter.starts);
  slices.pieces = copied(exec, "yoke::neural::slice_pieces", sorter.pieces);
}

template <class Value, class Source>
void fill(Exec const& exec, Slices<Value, Source> const& slices, Pieces const& wiring,
          DeviceVector<int const> const& boundaries, Arithmetic<Value> const& arithmetic) {
  Kokkos::parallel_for(
      "yoke::neural::fill_slices", Range(exec, 0, slices.pieces.size()), KOKKOS_LAMBDA(Index lane) {
        if (slices.pieces(lane) == no_piece) return;
        Index const start = slices.starts(lane / slice_lanes) + lane % slice_lanes;
        int first_neuron = 0;
        wiring.for_inputs(slices.pieces(lane), [&](int input, Connection const& connection) {
          if (input == 0) first_neuron = boundaries(last_not_above(boundaries, connection.source));
          slices.sources(start + input * slice_lanes) = connection.source - first_neuron;
          slices.weights(start + input * slice_lanes) = arithmetic.weight(connection.weight);
        });
      });
  exec.fence();  // The boundaries are freed next.
}

}  // namespace

template <class Value, class Source>
Slices<Value, Source>::Slices(Exec const& exec, WiringStats const& stats, Pieces const& wiring,
                              std::vector<int> const& boundaries,
                              Arithmetic<Value> const& arithmetic) {
  sort_into(exec, *this, stats, boundaries);
  Index const size = to_host(exec, Kokkos::subview(starts, starts.size() - 1))[0];
  sources = in_huge_pages<Source>(exec, "yoke::neural::sources", size);
  weights = in_huge_pages<Value>(exec, "yoke::neural::weights", size);
  fill(exec, *this, wiring, borrowed(exec, "yoke::neural::boundaries", boundaries), arithmetic);
}

template struct Slices<float, int>;
template struct Slices<float, std::uint16_t>;
template struct Slices<std::int16_t, int>;
template struct Slices<std::int16_t, std::uint16_t>;
template struct Slices<std::int8_t, int>;
template struct Slices<std::int8_t, std::uint16_t>;

}  // namespace yoke::neural

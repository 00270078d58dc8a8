#pragma once

#include "bookkeeping.hpp"
#include "partition.hpp"
#include "yoke/io/hdf5.hpp"
#include "yoke/run/columns.hpp"

namespace yoke::tasep {

// An array on the host, which `owner` keeps alive.
template <class T>
struct Assembled {
  T const* values = nullptr;
  std::size_t count = 0;
  std::shared_ptr<void> owner;
};

// Gathers the ranks' arrays into global ones, for checkpoints and results, and splits them again.
class Assembly {
 public:
  using To = run::Ranks::To;

  Assembly(Exec const& exec, Subdomain const& subdomain, run::Ranks const& ranks)
      : exec_(exec), subdomain_(subdomain), ranks_(ranks) {}

  // Gathers the global array. It is collective.
  template <class View, class T = typename View::value_type>
  [[nodiscard]] Assembled<T> whole(View const& view, Kind kind, To to = To::leader) const {
    auto const mirror = on_host(exec_, view);
    if (ranks_.size() == 1 || view.size() == 0)
      return {mirror.data(), view.size(), std::make_shared<std::decay_t<decltype(mirror)>>(mirror)};
    auto const values = std::make_shared<std::vector<T>>();
    if (kind != Kind::sum) {
      *values = joined(mirror.data(), view.size(), kind, to);
    } else if constexpr (std::is_same_v<T, Index>) {
      *values = ranks_.allreduce_sum({mirror.data(), mirror.data() + view.size()});
    }
    return {values->data(), values->size(), values};
  }

  // Fills the view with this rank's part of a whole array, or with all of a sum.
  template <class View>
  void read(io::Hdf5Reader const& file, char const* name, View const& view, Kind kind) const {
    using T = typename View::value_type;
    if (kind == Kind::sum || ranks_.size() == 1) {
      return fill_from_host(exec_, view, [&](T* values) { file.read(name, values, view.size()); });
    }
    run::Share const held = columns(subdomain_.held(), kind);
    to_device(exec_, view,
              file.read_columns<T>(name, {static_cast<std::size_t>(width(kind)),
                                          static_cast<std::size_t>(held.first),
                                          static_cast<std::size_t>(held.size())}));
  }

  // Fills the view from what whole() has given to all ranks.
  template <class T>
  void cut(Assembled<T> const& all, DeviceVector<T> const& view, Kind kind) const {
    Index const rows = static_cast<Index>(all.count) / width(kind);
    to_device(exec_, view,
              run::columns_of(all.values, rows, width(kind), columns(subdomain_.held(), kind)));
  }

 private:
  static run::Share columns(run::Share strands, Kind kind) {
    int const each = kind == Kind::by_strand ? 1 : strand_cells;
    return {strands.first * each, strands.last * each};
  }
  [[nodiscard]] Index width(Kind kind) const {
    return columns({0, subdomain_.layout.all_strands()}, kind).last;
  }

  template <class T>
  [[nodiscard]] std::vector<T> joined(T const* values, std::size_t count, Kind kind, To to) const {
    run::Share const held = columns(subdomain_.held(), kind);
    Index const rows = static_cast<Index>(count) / held.size();
    if (kind != Kind::latest) {
      run::Share const owned = columns(subdomain_.owned(), kind);
      return run::join_columns(ranks_, to,
                               run::columns_of(values, rows, held.size(),
                                               {owned.first - held.first, owned.last - held.first}),
                               owned);
    }
    std::vector<run::Share> const shares = ranks_.allgather(held);
    std::vector<T> all;
    run::visit_shares(ranks_, to, std::vector<T>(values, values + count),
                      [&](int rank, std::vector<T> const& part) {
                        all.resize(rows * width(kind));
                        auto next = part.begin();
                        for (Index row = 0; row < rows; ++row) {
                          T* const line = &all[row * width(kind)];
                          for (Index i = shares[rank].first; i < shares[rank].last; ++i)
                            line[i] = std::max(line[i], *next++);
                        }
                      });
    return all;
  }

  Exec const& exec_;
  Subdomain const& subdomain_;
  run::Ranks const& ranks_;
};

}  // namespace yoke::tasep

#pragma once

#include "yoke/run/ranks.hpp"

// Row-major arrays of which each rank holds some columns.
namespace yoke::run {

// Collective. Calls visit(rank, values) with each rank's values in turn, on rank 0 or on all ranks.
// A rank thus never holds the values of more than one other rank.
template <class T, class Visit>
void visit_shares(Ranks const& ranks, Ranks::To to, std::vector<T> mine, Visit const& visit) {
  std::vector<T> theirs;
  for (int sender = 0; sender < ranks.size(); ++sender) {
    std::vector<T>& values = sender == ranks.rank() ? mine : theirs;
    ranks.broadcast(sender, to, values);
    if (ranks.leads() || to == Ranks::To::all) visit(sender, values);
  }
}

// Returns a copy of the given columns of an array of `rows` by `width` values.
template <class T>
std::vector<T> columns_of(T const* whole, std::int64_t rows, std::int64_t width, Share columns) {
  std::vector<T> part(rows * columns.size());
  for (std::int64_t row = 0; row < rows; ++row)
    std::copy_n(whole + row * width + columns.first, columns.size(), &part[row * columns.size()]);
  return part;
}

// Collective. Gathers the whole array on rank 0 or on all ranks; the others get an empty vector.
// The ranks' column ranges must be non-empty and follow each other in rank order.
template <class T>
std::vector<T> join_columns(Ranks const& ranks, Ranks::To to, std::vector<T> mine, Share columns) {
  if (ranks.size() == 1) return mine;
  std::vector<Share> const shares = ranks.allgather(columns);
  std::int64_t const rows = mine.size() / columns.size();
  std::int64_t const width = shares.back().last;
  std::vector<T> whole;
  visit_shares(ranks, to, std::move(mine), [&](int rank, std::vector<T> const& part) {
    Share const share = shares[rank];
    whole.resize(rows * width);
    for (std::int64_t row = 0; row < rows; ++row)
      std::copy_n(&part[row * share.size()], share.size(), &whole[row * width + share.first]);
  });
  return whole;
}

}  // namespace yoke::run

#pragma once

#include "books.hpp"
#include "simulation.hpp"

// What the host does to the books between passes.
namespace yoke::tasep {

// How the ranks' values make up an array.
enum class Kind {
  by_strand,  // Rows with a value for each strand, taken from the rank that owns it.
  by_cell,
  latest,  // Like by_cell, but ranks also write in their halos, and the largest time wins.
  sum      // Every rank has the whole array of Index, with zeros for what others count.
};

template <class View, class... Sizes>
void allocate(Exec const& exec, View& view, std::string const& name, Sizes... sizes) {
  view = View(labelled(exec, "yoke::tasep::" + name), sizes...);
}

// `model` and `layout` are those of the first lattice.
Books allocate_books(Exec const& exec, Model const& model, Layout const& layout, Index slots,
                     Index lattices);

void set_moments(Exec const& exec, Books& books, Timeline const& timeline);

// Moves what was recorded before the old end to its index in the longer timeline.
void keep_shared_moments(Exec const& exec, Books const& books, Timeline const& old,
                         Timeline const& longer, std::vector<Traffic> const& traffic,
                         run::Ranks const& ranks);

// Adds entries to `traffic` until it has one for each of the first `passed` moments. Collective.
void extend_traffic(Exec const& exec, Books const& books, Timeline const& timeline, int passed,
                    run::Ranks const& ranks, std::vector<Traffic>& traffic);

// Calls visit(name, view, kind) for each array that a checkpoint holds.
template <class Visit>
void visit_books(Books const& books, Visit const& visit) {
  visit("moment", books.moment, Kind::by_cell);
  visit("residence", books.residence, Kind::by_cell);
  visit("occupied_at_first", books.occupied_at_first, Kind::by_cell);
  visit("marks", books.marks, Kind::by_cell);
  visit("crossed", books.crossed, Kind::latest);
  visit("entry_counts", books.entry_counts, Kind::sum);
  visit("probe_counts", books.probe_counts, Kind::sum);
  visit("end_counts", books.end_counts, Kind::sum);
  if (books.watch.size() > 0) visit("watch_counts", books.watch_counts, Kind::sum);
  if (books.gains.size() == 0) return;
  visit("bond_counts", books.bond_counts, Kind::by_cell);
  visit("gains", books.gains, Kind::sum);
  visit("bin_gains", books.bin_gains, Kind::sum);
}

// keep(view, kind) must return the view's values on the host, and keep them alive.
template <class Keep>
void fill_record(Record& record, Books const& books, Keep const& keep) {
  record.moment = keep(books.moment, Kind::by_cell);
  record.occupied_at_first = keep(books.occupied_at_first, Kind::by_cell);
  record.residence = keep(books.residence, Kind::by_cell);
  record.crossed = keep(books.crossed, Kind::latest);
  record.marks = keep(books.marks, Kind::by_cell);
  record.entry_counts = keep(books.entry_counts, Kind::sum);
  record.probe_counts = keep(books.probe_counts, Kind::sum);
  if (books.watch.size() > 0) record.watch_counts = keep(books.watch_counts, Kind::sum);
  if (books.gains.size() == 0) return;
  record.bond_counts = keep(books.bond_counts, Kind::by_cell);
  record.bin_gains = keep(books.bin_gains, Kind::sum);
}

}  // namespace yoke::tasep

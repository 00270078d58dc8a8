#pragma once

#include "yoke/evolution/evolution.hpp"
#include "yoke/io/hdf5.hpp"

namespace yoke::evolve {

// The names of one seed's arrays start with `prefix`. A loaded snapshot reads its rows from the
// file.
void save_snapshot(io::Hdf5Writer& file, std::string const& prefix,
                   evolution::Evolution const& evolution);
evolution::Snapshot load_snapshot(io::Hdf5Reader const& file, std::string const& prefix,
                                  evolution::Algorithm algorithm);

void save_labels(io::Hdf5Writer& checkpoint, physics::Labels const& labels);

// The checkpoint must have been verified. Any list may be empty.
physics::Labels load_labels(io::Path const& checkpoint);

}  // namespace yoke::evolve

#pragma once

#include <functional>

#include "yoke/io/hdf5.hpp"

// A checkpoint is an HDF5 file whose user block has a header line: the format and a checksum of the
// rest. HDF5 has no checksums on its own structure, and can crash where that is damaged.
namespace yoke::io {

constexpr int checkpoint_format = 2;

// Replaces the file only once the new one is whole and on disk.
void write_checkpoint(Path const& path, std::function<void(Hdf5Writer&)> const& fill);

// Returns whether the file begins like a checkpoint. It may still be damaged.
bool is_checkpoint(Path const& path);

// Throws InputError unless the file is exactly as written, in a format that this release reads.
void verify_checkpoint(Path const& path);

}  // namespace yoke::io

#include "checkpoint.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <system_error>

#include "yoke/core/error.hpp"

namespace yoke::io {
namespace {

constexpr std::size_t seal_bytes = 512;  // HDF5's smallest user block.
constexpr std::string_view seal_start = "yoke checkpoint, format ";

std::string seal_for(Path const& path) {
  std::string seal =
      fmt::format("{}{}, checksum {}\n", seal_start, checkpoint_format, checksum(path, seal_bytes));
  seal.resize(seal_bytes);
  return seal;
}

}  // namespace

void write_checkpoint(Path const& path, std::function<void(Hdf5Writer&)> const& fill) {
  StagedFile const staged(path);
  Hdf5Writer writer(staged.path(), seal_bytes);
  writer.note("format", checkpoint_format);
  fill(writer);
  writer.close();

  std::fstream file(staged.path());
  file << seal_for(staged.path());
  file.close();
  if (!file)
    throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
  staged.commit();
}

bool is_checkpoint(Path const& path) {
  std::string start(seal_start.size(), '\0');
  if (is_regular_file(path)) std::ifstream(path).read(start.data(), seal_start.size());
  return start == seal_start;
}

void verify_checkpoint(Path const& path) {
  std::ifstream file(path);
  if (!file)
    throw InputError(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  std::string seal(seal_bytes, '\0');
  file.read(seal.data(), seal_bytes);
  if (seal == seal_for(path)) return;

  bool const sealed = seal.rfind(seal_start, 0) == 0;
  long const format = sealed ? std::strtol(seal.c_str() + seal_start.size(), nullptr, 10) : 0;
  if (format > checkpoint_format) {
    throw InputError(fmt::format("{} has format {}, and this yoke reads up to {}: use a newer one",
                                 path.string(), format, checkpoint_format));
  }
  throw InputError(fmt::format(
      "{} is damaged: {}. Restore it from a copy, or {}start again with --force", path.string(),
      sealed ? "its checksum does not match" : "it does not begin as a checkpoint does",
      sealed ? "" : "move it away and "));
}

}  // namespace yoke::io

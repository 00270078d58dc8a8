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

constexpr std::size_t header_bytes = 512;  // HDF5's smallest user block.
constexpr std::string_view header_start = "yoke checkpoint, format ";

std::string header_for(Path const& path, long format) {
  std::string header =
      fmt::format("{}{}, checksum {}\n", header_start, format, checksum(path, header_bytes));
  header.resize(header_bytes);
  return header;
}

}  // namespace

void write_checkpoint(Path const& path, std::function<void(Hdf5Writer&)> const& fill) {
  StagedFile const staged(path);
  Hdf5Writer writer(staged.path(), header_bytes);
  writer.note("format", checkpoint_format);
  fill(writer);
  writer.close();

  std::fstream file(staged.path());
  file << header_for(staged.path(), checkpoint_format);
  file.close();
  if (!file)
    throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
  staged.commit();
}

bool is_checkpoint(Path const& path) {
  std::string start(header_start.size(), '\0');
  if (is_regular_file(path)) std::ifstream(path).read(start.data(), header_start.size());
  return start == header_start;
}

void verify_checkpoint(Path const& path) {
  std::ifstream file(path);
  if (!file)
    throw InputError(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  std::string header(header_bytes, '\0');
  file.read(header.data(), header_bytes);

  bool const has_header = header.rfind(header_start, 0) == 0;
  long const format =
      has_header ? std::strtol(header.c_str() + header_start.size(), nullptr, 10) : 0;
  if (format >= 1 && format <= checkpoint_format && header == header_for(path, format)) return;
  if (format > checkpoint_format) {
    throw InputError(fmt::format("{} has format {}, and this yoke reads up to {}: use a newer one",
                                 path.string(), format, checkpoint_format));
  }
  throw InputError(fmt::format(
      "{} is damaged: {}. Restore it from a copy, or {}start again with --force", path.string(),
      has_header ? "its checksum does not match" : "it does not begin as a checkpoint does",
      has_header ? "" : "move it away and "));
}

}  // namespace yoke::io

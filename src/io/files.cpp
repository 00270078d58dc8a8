#include "yoke/io/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <memory>
#include <random>
#include <system_error>
#include <utility>

#include "descriptor.hpp"
#include "yoke/core/digest.hpp"
#include "yoke/core/error.hpp"

namespace yoke::io {
namespace {

[[noreturn]] void fail_to_write(Path const& path, int error) {
  throw std::system_error(error, std::generic_category(), "cannot write " + path.string());
}

void put_text(Path const& path, TextSource const& source, std::ios::openmode mode) {
  std::ofstream file(path, mode);
  source(file);
  file.close();
  if (!file) fail_to_write(path, errno);
}

}  // namespace

std::string read_text(Path const& path, std::size_t limit) {
  // zlib reads a file that is not compressed as it is.
  std::unique_ptr<gzFile_s, int (*)(gzFile)> const file(gzopen(path.c_str(), "re"), gzclose);
  if (!file)
    throw InputError(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  std::string text;
  auto const require_room = [&](std::uintmax_t bytes) {
    if (bytes <= limit) return;
    throw InputError(fmt::format("{}: longer than the limit of {} bytes", path.string(), limit));
  };
  std::error_code unknown;  // A pipe, for one, has no size.
  if (auto const size = file_size(path, unknown); !unknown) {
    require_room(size);
    text.reserve(size);
  }
  std::array<char, 1 << 16> block{};
  for (int count = 0; (count = gzread(file.get(), block.data(), block.size())) > 0;) {
    text.append(block.data(), count);
    require_room(text.size());
  }
  int error = Z_OK;
  char const* const reason = gzerror(file.get(), &error);  // It starts with the path.
  if (error != Z_OK) throw InputError(fmt::format("cannot read {}", reason));
  return text;
}

void write_text(Path const& path, TextSource const& source) {
  put_text(path, source, std::ios::trunc);
}

void write_text(Path const& path, std::string_view text) {
  write_text(path, [&](std::ostream& file) { file << text; });
}

void append_text(Path const& path, std::string_view text) {
  put_text(
      path, [&](std::ostream& file) { file << text; }, std::ios::app);
}

void write_within(Path const& path, std::size_t offset, std::string_view bytes) {
  int const descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) fail_to_write(path, errno);
  int error = 0;
  for (auto at = static_cast<off_t>(offset); !bytes.empty() && error == 0;) {
    ssize_t const written = pwrite(descriptor, bytes.data(), bytes.size(), at);
    if (written < 0) {
      error = errno == EINTR ? 0 : errno;
      continue;
    }
    // Without this the disk would idle until the cache is full, and the final sync would be slow.
    if (written >= 1 << 20) sync_file_range(descriptor, at, written, SYNC_FILE_RANGE_WRITE);
    bytes.remove_prefix(written);
    at += written;
  }
  if (close(descriptor) != 0 && error == 0) error = errno;
  if (error != 0) fail_to_write(path, error);
}

void sync(Path const& path) {
  Descriptor const file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  // EINVAL only means that this kind of file cannot be synced.
  if (file.get() < 0 || (fsync(file.get()) != 0 && errno != EINVAL)) fail_to_write(path, errno);
}

std::string checksum(Path const& path, std::size_t offset) {
  std::ifstream file(path);
  file.seekg(static_cast<std::streamoff>(offset));
  Digest digest;
  for (std::vector<char> block(1 << 16); file;) {
    file.read(block.data(), static_cast<std::streamsize>(block.size()));
    digest.add(block.data(), file.gcount());
  }
  return digest.hex();
}

std::string unique_token() {
  std::random_device source;
  return fmt::format("{:08x}{:08x}", source(), source());
}

StagedFile::StagedFile(Path target)
    : target_(std::move(target)),
      draft_(target_.parent_path() / fmt::format(".{}.{}{}", target_.filename().string(),
                                                 unique_token(), draft_extension)) {}

StagedFile::~StagedFile() { unlink(draft_.c_str()); }

void StagedFile::commit() const {
  sync(draft_);
  std::filesystem::rename(draft_, target_);
  sync(std::filesystem::absolute(target_).parent_path());
}

void replace_text(Path const& path, std::string_view text) try {
  StagedFile const file(path);
  write_text(file.path(), text);
  file.commit();
} catch (std::system_error const& error) {
  fail_to_write(path, error.code().value());  // The draft's name means nothing to a user.
}

}  // namespace yoke::io

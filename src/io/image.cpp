#include "image.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <stb_image_write.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <memory>
#include <set>

#include "raster.hpp"
#include "text.hpp"
#include "yoke/core/error.hpp"

namespace yoke::io {
namespace {

Raster decode_bytes(std::string_view file, Extent extent) {
  using namespace std::string_view_literals;
  auto const starts = [&](std::string_view magic) { return file.substr(0, magic.size()) == magic; };
  if (starts("\x89PNG")) return decode_png(file, extent);
  if (starts("\xff\xd8")) return decode_jpeg(file, extent);
  if (starts("II*\0"sv) || starts("MM\0*"sv) || starts("II+\0"sv) || starts("MM\0+"sv))
    return decode_tiff(file, extent);
  if (starts("BM")) return decode_bmp(file, extent);
  if (starts("P5") || starts("P6")) return decode_pnm(file, extent);
  throw BadImage{"is no PNG, JPEG, TIFF, BMP or binary PGM image"};
}

// The file is mapped, so that a header is read without the rest.
Raster decode(Path const& path, Extent extent) try {
  std::error_code error;
  std::size_t const size = file_size(path, error);
  if (error) throw BadImage{"cannot be read: " + error.message()};
  if (size == 0) throw BadImage{"is empty"};
  if (size > INT_MAX) throw BadImage{"is longer than the limit of 2 GiB"};
  int const descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  void* const start =
      descriptor < 0 ? MAP_FAILED : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  error.assign(errno, std::generic_category());
  if (descriptor >= 0) close(descriptor);
  if (start == MAP_FAILED) throw BadImage{"cannot be read: " + error.message()};
  std::shared_ptr<void> const mapping(start, [size](void* mapped) { munmap(mapped, size); });
  return decode_bytes({static_cast<char const*>(start), size}, extent);
} catch (BadImage const& bad) {
  throw InputError(path.string() + " " + bad.complaint);
}

}  // namespace

ImageSize inspect_image(Path const& path) {
  Raster const raster = decode(path, Extent::header);
  ImageSize size{raster.width, raster.height, 1.0 * raster.row_bytes() * raster.height,
                 raster.more_pages};
  if (raster.orientation >= 5 && raster.orientation <= 8) std::swap(size.width, size.height);
  return size;
}

Image read_image(Path const& path, Tone tone) {
  return displayed(decode(path, Extent::pixels), tone);
}

ImageFolder list_images(Path const& folder) {
  std::set<std::string> const endings = {".png",  ".jpg", ".jpeg", ".tif",
                                         ".tiff", ".bmp", ".pgm",  ".ppm"};
  ImageFolder found;
  std::error_code error;
  for (auto const& entry : std::filesystem::directory_iterator(folder, error)) {
    bool const hidden = entry.path().filename().string()[0] == '.';
    bool const image = !hidden && endings.count(lower_case(entry.path().extension().string())) > 0;
    (image ? found.images : found.skipped).push_back(entry.path());
  }
  if (error) throw InputError(fmt::format("cannot read {}: {}", folder.string(), error.message()));
  std::sort(found.images.begin(), found.images.end());
  std::sort(found.skipped.begin(), found.skipped.end());
  return found;
}

std::vector<std::uint8_t> encode_jpeg(Image const& image) {
  std::vector<std::uint8_t> bytes;
  auto const append = [](void* context, void* data, int size) {
    auto& all = *static_cast<std::vector<std::uint8_t>*>(context);
    all.insert(all.end(), static_cast<std::uint8_t*>(data),
               static_cast<std::uint8_t*>(data) + size);
  };
  constexpr int quality = 85;
  stbi_write_jpg_to_func(append, &bytes, image.width, image.height, 1, image.pixels.data(),
                         quality);
  return bytes;
}

}  // namespace yoke::io

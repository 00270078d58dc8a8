#include "yoke/io/image.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <memory>
#include <set>

#include "image_header.hpp"
#include "yoke/core/error.hpp"
#include "yoke/io/text.hpp"

namespace yoke::io {
namespace {

// Mapped, so that a header is read without the rest.
class ImageFile {
 public:
  explicit ImageFile(Path path) : path_(std::move(path)) {
    std::error_code error;
    std::size_t const size = file_size(path_, error);
    if (error) refuse("cannot be read: " + error.message());
    if (size == 0) refuse("is empty");
    if (size > INT_MAX) refuse("is longer than the limit of 2 GiB");
    int const descriptor = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
    void* const start =
        descriptor < 0 ? MAP_FAILED : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    error.assign(errno, std::generic_category());
    if (descriptor >= 0) close(descriptor);
    if (start == MAP_FAILED) refuse("cannot be read: " + error.message());
    mapping_.reset(start, [size](void* mapped) { munmap(mapped, size); });
    bytes_ = {static_cast<char const*>(start), size};
    inspect();
  }

  [[nodiscard]] ImageSize const& size() const { return size_; }

  [[nodiscard]] Image decode(Tone tone) const {
    if (!deep_) return decode_with(stbi_load_from_memory, tone);
    if (!header_.raw_samples) return decode_with(stbi_load_16_from_memory, tone);
    // stb 2.27 takes a PGM's 16-bit samples in the wrong byte order.
    stbi_uc const* const raw = data() + *header_.raw_samples;
    return flatten(channels_, tone,
                   [raw](std::size_t i) { return raw[2 * i] << 8U | raw[2 * i + 1]; });
  }

 private:
  [[noreturn]] void refuse(std::string const& complaint) const {
    throw InputError(path_.string() + " " + complaint);
  }
  [[nodiscard]] stbi_uc const* data() const {
    return reinterpret_cast<stbi_uc const*>(bytes_.data());
  }
  [[nodiscard]] int length() const { return static_cast<int>(bytes_.size()); }

  void inspect() {
    auto const header = read_image_header(bytes_);
    if (!header) refuse("is no PNG, JPEG, BMP or binary PGM image");
    header_ = *header;
    if (std::max(header_.width, header_.height) > ImageSize::max_side) {
      refuse(fmt::format("has {} x {} pixels; the limit is {} a side", header_.width,
                         header_.height, ImageSize::max_side));
    }
    size_ = {static_cast<int>(header_.width), static_cast<int>(header_.height),
             header_.pixel_bytes * 1.0 * header_.width * header_.height};
    if (size_.bytes > ImageSize::max_bytes) {
      refuse(fmt::format("decodes to {}; the limit is 1 GiB", format_bytes(size_.bytes)));
    }
    if (!header_.whole) refuse("is truncated: it ends before its pixels do");
    int width = 0;
    int height = 0;
    if (size_.bytes == 0 ||
        stbi_info_from_memory(data(), length(), &width, &height, &channels_) == 0 ||
        width != size_.width || std::abs(height) != size_.height) {
      refuse("has a damaged header, or is of a kind that stb does not read");
    }
    deep_ = stbi_is_16_bit_from_memory(data(), length()) != 0;
  }

  template <class Load>
  Image decode_with(Load load, Tone tone) const {
    int width = 0;
    int height = 0;
    int channels = 0;
    // Asked for a number of channels, stb gives that many even where a PNG adds a transparent
    // colour.
    auto* const samples = load(data(), length(), &width, &height, &channels, channels_);
    std::unique_ptr<void, void (*)(void*)> const owner(samples, stbi_image_free);
    if (samples == nullptr) refuse(std::string("is damaged: ") + stbi_failure_reason());
    return flatten(channels_, tone, [samples](std::size_t i) { return samples[i]; });
  }

  template <class Sample>
  [[nodiscard]] Image flatten(int channels, Tone tone, Sample const& sample) const {
    Image image{size_.width, size_.height,
                std::vector<std::uint8_t>(std::size_t{1} * size_.width * size_.height)};
    int const step = channels >= 3 ? 1 : 0;
    unsigned const shift = deep_ ? 8 : 0;
    for (std::size_t i = 0; i < image.pixels.size(); ++i) {
      unsigned const red = sample(i * channels);
      unsigned const green = sample(i * channels + step);
      unsigned const blue = sample(i * channels + 2 * step);
      image.pixels[i] = tone == Tone::mask
                            ? ((red | green | blue) != 0 ? 255 : 0)
                            : (red * 9798 + green * 19235 + blue * 3735 + 16384) >> (15 + shift);
    }
    return image;
  }

  Path path_;
  std::shared_ptr<void> mapping_;
  std::string_view bytes_;
  ImageHeader header_;
  ImageSize size_;
  int channels_ = 0;
  bool deep_ = false;
};

}  // namespace

ImageSize inspect_image(Path const& path) { return ImageFile(path).size(); }

Image read_image(Path const& path, Tone tone) { return ImageFile(path).decode(tone); }

std::vector<Path> images_in(Path const& folder) {
  std::set<std::string> const endings = {".png", ".jpg", ".jpeg", ".bmp", ".pgm", ".ppm"};
  std::vector<Path> images;
  std::error_code error;
  for (auto const& entry : std::filesystem::directory_iterator(folder, error)) {
    bool const hidden = entry.path().filename().string()[0] == '.';
    if (!hidden && endings.count(lower_case(entry.path().extension().string())) > 0) {
      images.push_back(entry.path());
    }
  }
  if (error) throw InputError(fmt::format("cannot read {}: {}", folder.string(), error.message()));
  std::sort(images.begin(), images.end());
  return images;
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

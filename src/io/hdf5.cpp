#include "yoke/io/hdf5.hpp"

#include <fmt/core.h>
#include <hdf5.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <utility>

namespace yoke::io {
namespace {

template <class T>
hid_t native_type() {
  if constexpr (std::is_same_v<T, float>) return H5T_NATIVE_FLOAT;
  if constexpr (std::is_same_v<T, double>) return H5T_NATIVE_DOUBLE;
  if constexpr (std::is_same_v<T, std::int64_t>) return H5T_NATIVE_INT64;
  if constexpr (std::is_same_v<T, std::uint8_t>) return H5T_NATIVE_UINT8;
  if constexpr (std::is_same_v<T, std::uint16_t>) return H5T_NATIVE_UINT16;
  return H5T_NATIVE_INT;
}

// After a write has failed, HDF5's exit handler crashes on the file that it could not close.
void start_library() {
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

void require_filled(bool filled, Path const& path) {
  if (!filled) throw std::length_error("the values do not fill their axes in " + path.string());
}

// A run of calls on one file. It turns failures into exceptions, and closes what it was handed.
class Calls {
 public:
  Calls(char const* verb, Path const& path) : verb_(verb), path_(path) { errno = 0; }
  ~Calls() {
    for (; !held_.empty(); held_.pop_back()) H5Idec_ref(held_.back());
  }
  Calls(Calls const&) = delete;
  Calls& operator=(Calls const&) = delete;

  hid_t check(hid_t status) const {  // NOLINT(modernize-use-nodiscard): most give only a status.
    if (status >= 0) return status;
    throw std::runtime_error(fmt::format("cannot {} {}: {}", verb_, path_.string(),
                                         errno != 0 ? std::strerror(errno) : "unexpected content"));
  }

  hid_t hold(hid_t id) { return held_.emplace_back(check(id)); }

  // Closing can write, and so can fail.
  void finish() {
    while (!held_.empty()) {
      hid_t const id = held_.back();
      held_.pop_back();
      check(H5Idec_ref(id));
    }
  }

  hid_t space(std::vector<hsize_t> const& sizes) {
    return hold(H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr));
  }

  hid_t text_type() {
    hid_t const type = hold(H5Tcopy(H5T_C_S1));
    check(H5Tset_size(type, H5T_VARIABLE));
    check(H5Tset_cset(type, H5T_CSET_UTF8));
    return type;
  }

  void attach(hid_t owner, char const* name, hid_t type, hid_t shape, void const* values) {
    check(H5Awrite(hold(H5Acreate2(owner, name, type, shape, H5P_DEFAULT, H5P_DEFAULT)), type,
                   values));
  }

  void attach(hid_t owner, char const* name, std::string const& text) {
    char const* const characters = text.c_str();
    attach(owner, name, text_type(), space({}), &characters);
  }

  hid_t space_of(Array const& array) {
    std::vector<hsize_t> sizes;
    for (Axis const& axis : array.axes) sizes.push_back(axis.size);
    return space(sizes);
  }

  hid_t create(hid_t file, Array const& array, hid_t type, hid_t creation = H5P_DEFAULT) {
    std::vector<char const*> labels;
    for (Axis const& axis : array.axes) labels.push_back(axis.name.c_str());
    hid_t const dataset = hold(H5Dcreate2(file, array.name.c_str(), type, space_of(array),
                                          H5P_DEFAULT, creation, H5P_DEFAULT));
    attach(dataset, "DIMENSION_LABELS", text_type(), space({labels.size()}), labels.data());
    attach(dataset, "units", array.units);
    return dataset;
  }

  // The dataset's space with some rows selected.
  hid_t select_rows(hid_t dataset, hsize_t first, hsize_t rows) {
    return narrow_to_rows(hold(H5Dget_space(dataset)), first, rows);
  }

  [[nodiscard]] hid_t narrow_to_rows(hid_t selection, hsize_t first, hsize_t rows) const {
    std::array<hsize_t, H5S_MAX_RANK> count{};
    check(H5Sget_simple_extent_dims(selection, count.data(), nullptr));
    count[0] = rows;
    std::array<hsize_t, H5S_MAX_RANK> const start = {first};
    check(H5Sselect_hyperslab(selection, H5S_SELECT_SET, start.data(), nullptr, count.data(),
                              nullptr));
    return selection;
  }

  template <class T>
  std::vector<T> read(hid_t dataset, hid_t selection) {
    std::vector<T> values(check(H5Sget_select_npoints(selection)));
    read(dataset, selection, values.data(), values.size());
    return values;
  }

  template <class T>
  void read(hid_t dataset, hid_t selection, T* values, std::size_t count) {
    check(static_cast<hssize_t>(count) == H5Sget_select_npoints(selection) ? 0 : -1);
    if (count == 0) return;
    check(H5Dread(dataset, native_type<T>(), space({count}), selection, H5P_DEFAULT, values));
  }

  template <class T>
  void write(hid_t dataset, hid_t selection, T const* values, std::size_t count) {
    require_filled(static_cast<hssize_t>(count) == H5Sget_select_npoints(selection), path_);
    if (count == 0) return;
    check(H5Dwrite(dataset, native_type<T>(), space({count}), selection, H5P_DEFAULT, values));
  }

 private:
  char const* verb_;
  Path const& path_;
  std::vector<hid_t> held_;
};

// Drafts are private and folders are locked already, and cluster file systems may have no locks.
hid_t access_without_locks(Calls& calls) {
  hid_t const access = calls.hold(H5Pcreate(H5P_FILE_ACCESS));
  calls.check(H5Pset_file_locking(access, false, true));
  return access;
}

hid_t access_in_memory(Calls& calls) {
  hid_t const access = calls.hold(H5Pcreate(H5P_FILE_ACCESS));
  calls.check(H5Pset_fapl_core(access, 1 << 20, false));
  return access;
}

// HDF5 first tries to open a file of this name, and there can be none.
constexpr char const* no_file = "/dev/null/image";

}  // namespace

Hdf5Writer::Hdf5Writer() : path_("a file in memory") {
  start_library();
  Calls calls("write", path_);
  file_ = calls.check(H5Fcreate(no_file, H5F_ACC_TRUNC, H5P_DEFAULT, access_in_memory(calls)));
}

std::vector<char> Hdf5Writer::image(std::function<void(Hdf5Writer&)> const& fill) {
  Hdf5Writer writer;
  fill(writer);
  Calls const calls("write", writer.path_);
  calls.check(H5Fflush(writer.file_, H5F_SCOPE_LOCAL));
  std::vector<char> bytes(calls.check(H5Fget_file_image(writer.file_, nullptr, 0)));
  calls.check(H5Fget_file_image(writer.file_, bytes.data(), bytes.size()));
  return bytes;
}

void Hdf5Writer::adopt(std::string const& group, std::vector<char> const& image) {
  Calls calls("write", path_);
  hid_t const access = access_in_memory(calls);
  calls.check(H5Pset_file_image(access, const_cast<char*>(image.data()), image.size()));  // Copies.
  hid_t const source = calls.hold(H5Fopen(no_file, H5F_ACC_RDONLY, access));
  calls.check(H5Ocopy(source, "/", file_, group.c_str(), H5P_DEFAULT, H5P_DEFAULT));
  calls.finish();
}

Hdf5Writer::Hdf5Writer(Path path, std::size_t reserved) : path_(std::move(path)) {
  start_library();
  Calls calls("write", path_);
  hid_t const creation = calls.hold(H5Pcreate(H5P_FILE_CREATE));
  calls.check(H5Pset_userblock(creation, reserved));
  file_ =
      calls.check(H5Fcreate(path_.c_str(), H5F_ACC_TRUNC, creation, access_without_locks(calls)));
}

Hdf5Writer::~Hdf5Writer() {
  if (file_ >= 0) H5Fclose(file_);
}

template <class T>
void Hdf5Writer::write(Array const& array, T const* values, std::size_t count) {
  Calls calls("write", path_);
  hid_t const dataset = calls.create(file_, array, native_type<T>());
  calls.write(dataset, calls.hold(H5Dget_space(dataset)), values, count);
  calls.finish();
}

template <class T>
void Hdf5Writer::write_rows(Array const& array,
                            std::function<std::vector<T>(std::size_t)> const& row) {
  write_pieces<T>(array, [&](Append<T> const& append) {
    for (std::size_t i = 0; i < array.axes.at(0).size; ++i) {
      std::vector<T> const values = row(i);
      append(values.data(), values.size());
    }
  });
}

template <class T>
void Hdf5Writer::write_pieces(Array const& array,
                              std::function<void(Append<T> const&)> const& produce) {
  Calls calls("write", path_);
  hid_t const dataset = calls.create(file_, array, native_type<T>());
  std::size_t width = 1;
  for (std::size_t i = 1; i < array.axes.size(); ++i) width *= array.axes[i].size;
  std::size_t written = 0;
  produce([&](T const* values, std::size_t count) {
    if (count == 0) return;
    Calls piece("write", path_);
    piece.write(dataset, piece.select_rows(dataset, written / width, count / width), values, count);
    written += count;
  });
  require_filled(written == array.axes.at(0).size * width, path_);
  calls.finish();
}

template <class T>
std::size_t Hdf5Writer::reserve(Array const& array) {
  Calls calls("write", path_);
  hid_t const creation = calls.hold(H5Pcreate(H5P_DATASET_CREATE));
  calls.check(H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY));
  calls.check(H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER));
  haddr_t const offset = H5Dget_offset(calls.create(file_, array, native_type<T>(), creation));
  calls.check(offset == HADDR_UNDEF ? -1 : 0);
  calls.finish();
  return offset;
}

template <class T>
void Hdf5Writer::join(Array const& array, std::vector<Source> const& sources) {
  Calls calls("write", path_);
  hid_t const creation = calls.hold(H5Pcreate(H5P_DATASET_CREATE));
  double const lost = std::numeric_limits<double>::quiet_NaN();
  calls.check(H5Pset_fill_value(creation, H5T_NATIVE_DOUBLE, &lost));
  std::size_t first = 0;
  for (Source const& source : sources) {
    std::size_t const rows = std::min(source.rows, array.axes.at(0).size - first);
    Array whole = array;
    whole.axes[0].size = source.rows;
    calls.check(H5Pset_virtual(creation, calls.narrow_to_rows(calls.space_of(array), first, rows),
                               source.file.c_str(), source.name.c_str(),
                               calls.narrow_to_rows(calls.space_of(whole), 0, rows)));
    first += rows;
  }
  require_filled(first == array.axes.at(0).size, path_);
  calls.create(file_, array, native_type<T>(), creation);
  calls.finish();
}

void Hdf5Writer::note(std::string const& name, std::string const& text) {
  Calls("write", path_).attach(file_, name.c_str(), text);
}

void Hdf5Writer::note(std::string const& name, double number) {
  Calls calls("write", path_);
  calls.attach(file_, name.c_str(), H5T_NATIVE_DOUBLE, calls.space({}), &number);
}

void Hdf5Writer::note(std::string const& name, int number) {
  Calls calls("write", path_);
  calls.attach(file_, name.c_str(), H5T_NATIVE_INT, calls.space({}), &number);
}

void Hdf5Writer::close() {
  Calls const calls("write", path_);
  calls.check(H5Fclose(std::exchange(file_, -1)));
}

Hdf5Reader::Hdf5Reader(Path path) : path_(std::move(path)) {
  start_library();
  Calls calls("read", path_);
  file_ = calls.check(H5Fopen(path_.c_str(), H5F_ACC_RDONLY, access_without_locks(calls)));
}

Hdf5Reader::Hdf5Reader(Hdf5Reader const& parent, std::string const& group)
    : path_(parent.path_),
      file_(Calls("read", path_).check(H5Gopen2(parent.file_, group.c_str(), H5P_DEFAULT))) {}

Hdf5Reader::~Hdf5Reader() { H5Idec_ref(file_); }

template <class T>
std::vector<T> Hdf5Reader::read(std::string const& name) const {
  Calls calls("read", path_);
  hid_t const dataset = calls.hold(H5Dopen2(file_, name.c_str(), H5P_DEFAULT));
  return calls.read<T>(dataset, calls.hold(H5Dget_space(dataset)));
}

template <class T>
void Hdf5Reader::read(std::string const& name, T* values, std::size_t count) const {
  Calls calls("read", path_);
  hid_t const dataset = calls.hold(H5Dopen2(file_, name.c_str(), H5P_DEFAULT));
  calls.read(dataset, calls.hold(H5Dget_space(dataset)), values, count);
}

template <class T>
std::vector<T> Hdf5Reader::read_columns(std::string const& name, Columns columns) const {
  if (columns.count == columns.width) return read<T>(name);
  Calls calls("read", path_);
  hid_t const dataset = calls.hold(H5Dopen2(file_, name.c_str(), H5P_DEFAULT));
  hid_t const selection = calls.hold(H5Dget_space(dataset));
  calls.check(H5Sget_simple_extent_ndims(selection) == 1 ? 0 : -1);
  hsize_t const rows = calls.check(H5Sget_select_npoints(selection)) / columns.width;
  if (rows == 0) return {};
  auto const [width, first, count] =
      std::array<hsize_t, 3>{columns.width, columns.first, columns.count};
  calls.check(H5Sselect_hyperslab(selection, H5S_SELECT_SET, &first, &width, &rows, &count));
  return calls.read<T>(dataset, selection);
}

std::vector<float> Hdf5Reader::read_row(std::string const& name, std::size_t row) const {
  Calls calls("read", path_);
  hid_t const dataset = calls.hold(H5Dopen2(file_, name.c_str(), H5P_DEFAULT));
  return calls.read<float>(dataset, calls.select_rows(dataset, row, 1));
}

std::size_t Hdf5Reader::offset_of(std::string const& name, std::size_t bytes) const {
  Calls calls("read", path_);
  hid_t const dataset = calls.hold(H5Dopen2(file_, name.c_str(), H5P_DEFAULT));
  haddr_t const offset = H5Dget_offset(dataset);
  calls.check(offset != HADDR_UNDEF && H5Dget_storage_size(dataset) == bytes ? 0 : -1);
  return offset;
}

std::string Hdf5Reader::text(std::string const& name) const {
  Calls calls("read", path_);
  char* characters = nullptr;
  calls.check(H5Aread(calls.hold(H5Aopen(file_, name.c_str(), H5P_DEFAULT)), calls.text_type(),
                      &characters));
  std::string text = characters != nullptr ? characters : "";
  H5free_memory(characters);
  return text;
}

double Hdf5Reader::number(std::string const& name) const {
  Calls calls("read", path_);
  double number = 0;
  calls.check(
      H5Aread(calls.hold(H5Aopen(file_, name.c_str(), H5P_DEFAULT)), H5T_NATIVE_DOUBLE, &number));
  return number;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define YOKE_STORED_TYPE(T)                                                                \
  template void Hdf5Writer::write(Array const&, T const*, std::size_t);                    \
  template void Hdf5Writer::write_rows(Array const&,                                       \
                                       std::function<std::vector<T>(std::size_t)> const&); \
  template void Hdf5Writer::write_pieces<T>(Array const&,                                  \
                                            std::function<void(Append<T> const&)> const&); \
  template std::vector<T> Hdf5Reader::read(std::string const&) const;                      \
  template std::vector<T> Hdf5Reader::read_columns(std::string const&, Columns) const;     \
  template void Hdf5Reader::read(std::string const&, T*, std::size_t) const;
// NOLINTEND(bugprone-macro-parentheses)
YOKE_STORED_TYPE(float)
YOKE_STORED_TYPE(double)
YOKE_STORED_TYPE(int)
YOKE_STORED_TYPE(std::int64_t)
YOKE_STORED_TYPE(std::uint8_t)
YOKE_STORED_TYPE(std::uint16_t)
template std::size_t Hdf5Writer::reserve<float>(Array const&);
template std::size_t Hdf5Writer::reserve<double>(Array const&);
template void Hdf5Writer::join<float>(Array const&, std::vector<Source> const&);
template void Hdf5Writer::join<double>(Array const&, std::vector<Source> const&);

}  // namespace yoke::io

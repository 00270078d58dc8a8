#include <algorithm>
#include <limits>
#include <utility>

#include "hdf5_calls.hpp"

namespace yoke::io {
namespace {

hid_t access_in_memory(Calls& calls) {
  hid_t const access = calls.hold(H5Pcreate(H5P_FILE_ACCESS));
  calls.check(H5Pset_fapl_core(access, 1 << 20, false));
  return access;
}

// HDF5 first tries to open an in-memory file's name on disk, so this name must never exist.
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

void Hdf5Writer::close() { Calls("write", path_).check(H5Fclose(std::exchange(file_, -1))); }

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define YOKE_INSTANTIATE(T)                                                                \
  template void Hdf5Writer::write(Array const&, T const*, std::size_t);                    \
  template void Hdf5Writer::write_rows(Array const&,                                       \
                                       std::function<std::vector<T>(std::size_t)> const&); \
  template void Hdf5Writer::write_pieces<T>(Array const&,                                  \
                                            std::function<void(Append<T> const&)> const&);
// NOLINTEND(bugprone-macro-parentheses)
YOKE_EACH_STORED_TYPE(YOKE_INSTANTIATE)
template std::size_t Hdf5Writer::reserve<float>(Array const&);
template std::size_t Hdf5Writer::reserve<double>(Array const&);
template void Hdf5Writer::join<float>(Array const&, std::vector<Source> const&);
template void Hdf5Writer::join<double>(Array const&, std::vector<Source> const&);

}  // namespace yoke::io

#include <utility>

#include "hdf5_calls.hpp"

namespace yoke::io {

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

bool Hdf5Reader::has_note(std::string const& name) const {
  return Calls("read", path_).check(H5Aexists(file_, name.c_str())) > 0;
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
#define YOKE_INSTANTIATE(T)                                                            \
  template std::vector<T> Hdf5Reader::read(std::string const&) const;                  \
  template std::vector<T> Hdf5Reader::read_columns(std::string const&, Columns) const; \
  template void Hdf5Reader::read(std::string const&, T*, std::size_t) const;
// NOLINTEND(bugprone-macro-parentheses)
YOKE_EACH_STORED_TYPE(YOKE_INSTANTIATE)

}  // namespace yoke::io

#pragma once

#include <fmt/format.h>
#include <hdf5.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <stdexcept>

#include "yoke/io/hdf5.hpp"

// Wrappers of HDF5's C interface that the writer and the reader share.
namespace yoke::io {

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
inline void start_library() {
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

inline void require_filled(bool filled, Path const& path) {
  if (!filled) throw std::length_error("the values do not fill their axes in " + path.string());
}

// A scope for HDF5 calls on one file. It throws on failures, and closes the ids passed to hold().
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

// HDF5's locks are needless, as drafts are private and folders locked, and clusters may lack them.
inline hid_t access_without_locks(Calls& calls) {
  hid_t const access = calls.hold(H5Pcreate(H5P_FILE_ACCESS));
  calls.check(H5Pset_file_locking(access, false, true));
  return access;
}

#define YOKE_EACH_STORED_TYPE(DO) \
  DO(float) DO(double) DO(int) DO(std::int64_t) DO(std::uint8_t) DO(std::uint16_t)

}  // namespace yoke::io

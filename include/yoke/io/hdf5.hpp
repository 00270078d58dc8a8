#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "yoke/io/files.hpp"

// Reads and writes row-major arrays of float, double, int, int64_t, uint8_t or uint16_t in the root
// group of an HDF5 file. Every call throws std::runtime_error if HDF5 fails or a name is not found.
namespace yoke::io {

struct Axis {
  std::string name;
  std::size_t size;
};

struct Array {
  std::string name;
  std::vector<Axis> axes;
  std::string units = "1";
};

// A dataset in another file, whose path is relative to the folder of the file that refers to it.
struct Source {
  Path file;
  std::string name;
  std::size_t rows;
};

class Hdf5Writer {
 public:
  // Creates or truncates the file. `reserved` sizes its user block: 0, or a power of two from 512.
  explicit Hdf5Writer(Path path, std::size_t reserved = 0);
  ~Hdf5Writer();
  Hdf5Writer(Hdf5Writer const&) = delete;
  Hdf5Writer& operator=(Hdf5Writer const&) = delete;

  // These write a whole array. They throw std::length_error unless the values fill its axes.
  template <class T>
  void write(Array const& array, T const* values, std::size_t count);

  template <class T>
  void write(Array const& array, std::vector<T> const& values) {
    write(array, values.data(), values.size());
  }

  template <class T>
  void write_values(std::string const& name, std::vector<T> const& values) {
    write({name, {{"value", values.size()}}}, values);
  }

  // Writes an array too large to copy: row(i) returns the values with index i on the first axis.
  template <class T>
  void write_rows(Array const& array, std::function<std::vector<T>(std::size_t)> const& row);

  // Writes an array in pieces: `produce` must append whole rows, in order, until the array is full.
  template <class T>
  using Append = std::function<void(T const* values, std::size_t count)>;
  template <class T>
  void write_pieces(Array const& array, std::function<void(Append<T> const&)> const& produce);

  // Allocates a float or double array and returns its file offset, for raw writes after close().
  template <class T>
  std::size_t reserve(Array const& array);

  // Writes a virtual dataset of float or double: the sources' rows in order, cut to the array's
  // length. The rows of a missing source file read as NaN.
  template <class T>
  void join(Array const& array, std::vector<Source> const& sources);

  // These write an attribute of the root group.
  void note(std::string const& name, std::string const& text);
  void note(std::string const& name, double number);
  void note(std::string const& name, int number);

  // Returns the bytes of a file that `fill` writes in memory, so that another process can get them.
  static std::vector<char> image(std::function<void(Hdf5Writer&)> const& fill);

  // Copies the contents of such an image into a new group.
  void adopt(std::string const& group, std::vector<char> const& image);

  // Closes the file, which is complete only once this has returned.
  void close();

 private:
  Hdf5Writer();  // Creates a file in memory.

  Path path_;
  std::int64_t file_;
};

class Hdf5Reader {
 public:
  // These open a file, or a group of an open file, for reading.
  explicit Hdf5Reader(Path path);
  Hdf5Reader(Hdf5Reader const& parent, std::string const& group);
  ~Hdf5Reader();
  Hdf5Reader(Hdf5Reader const&) = delete;
  Hdf5Reader& operator=(Hdf5Reader const&) = delete;

  // Returns a whole array, converted to T.
  template <class T>
  [[nodiscard]] std::vector<T> read(std::string const& name) const;

  // Reads a whole array into `values`. Throws unless it has exactly `count` values.
  template <class T>
  void read(std::string const& name, T* values, std::size_t count) const;

  // Reads `count` columns from `first` on, viewing a one-axis array as rows of `width` values.
  struct Columns {
    std::size_t width, first, count;
  };
  template <class T>
  [[nodiscard]] std::vector<T> read_columns(std::string const& name, Columns columns) const;

  // Returns the values with index `row` on the first axis.
  [[nodiscard]] std::vector<float> read_row(std::string const& name, std::size_t row) const;

  // Returns the file offset of a contiguous array. Throws unless it takes exactly `bytes` there.
  [[nodiscard]] std::size_t offset_of(std::string const& name, std::size_t bytes) const;

  // These test for and read the attributes that Hdf5Writer::note() writes.
  [[nodiscard]] bool has_note(std::string const& name) const;
  [[nodiscard]] std::string text(std::string const& name) const;
  [[nodiscard]] double number(std::string const& name) const;

 private:
  Path path_;
  std::int64_t file_;
};

}  // namespace yoke::io

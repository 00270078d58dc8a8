#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "yoke/io/files.hpp"

// Arrays in the root group of an HDF5 file, in row-major order. Their values are float, double,
// int, int64_t, uint8_t or uint16_t.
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

// An array in another file, whose path starts at the folder of the file that refers to it.
struct Source {
  Path file;
  std::string name;
  std::size_t rows;
};

class Hdf5Writer {
 public:
  // HDF5 leaves the first `reserved` bytes alone: 0, or a power of two from 512.
  explicit Hdf5Writer(Path path, std::size_t reserved = 0);
  ~Hdf5Writer();
  Hdf5Writer(Hdf5Writer const&) = delete;
  Hdf5Writer& operator=(Hdf5Writer const&) = delete;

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

  // An array too large to hold twice: row(i) gives all that has index i on the first axis.
  template <class T>
  void write_rows(Array const& array, std::function<std::vector<T>(std::size_t)> const& row);

  // An array that arrives in pieces: `produce` appends whole rows, in order, until it is full.
  template <class T>
  using Append = std::function<void(T const* values, std::size_t count)>;
  template <class T>
  void write_pieces(Array const& array, std::function<void(Append<T> const&)> const& produce);

  // An array whose values the caller writes once the file is closed, from the returned offset on.
  template <class T>
  std::size_t reserve(Array const& array);

  // An array whose rows are the first of the sources' rows. Those of a lost source read as NaN.
  template <class T>
  void join(Array const& array, std::vector<Source> const& sources);

  // Attributes of the root group.
  void note(std::string const& name, std::string const& text);
  void note(std::string const& name, double number);
  void note(std::string const& name, int number);

  // The bytes of a file that `fill` writes in memory, so that they can go to another process.
  static std::vector<char> image(std::function<void(Hdf5Writer&)> const& fill);

  // Adds all that an image holds, as a group.
  void adopt(std::string const& group, std::vector<char> const& image);

  // The file is whole only once this has returned.
  void close();

 private:
  Hdf5Writer();  // In memory.

  Path path_;
  std::int64_t file_;
};

class Hdf5Reader {
 public:
  explicit Hdf5Reader(Path path);
  Hdf5Reader(Hdf5Reader const& parent, std::string const& group);
  ~Hdf5Reader();
  Hdf5Reader(Hdf5Reader const&) = delete;
  Hdf5Reader& operator=(Hdf5Reader const&) = delete;

  template <class T>
  [[nodiscard]] std::vector<T> read(std::string const& name) const;

  // Throws unless the array has exactly `count` values.
  template <class T>
  void read(std::string const& name, T* values, std::size_t count) const;

  // Some columns of an array that has one axis, taken as rows of `width` values.
  struct Columns {
    std::size_t width, first, count;
  };
  template <class T>
  [[nodiscard]] std::vector<T> read_columns(std::string const& name, Columns columns) const;

  [[nodiscard]] std::vector<float> read_row(std::string const& name, std::size_t row) const;

  // Where its values start in the file. Throws unless they take `bytes` there.
  [[nodiscard]] std::size_t offset_of(std::string const& name, std::size_t bytes) const;

  [[nodiscard]] bool has_note(std::string const& name) const;
  [[nodiscard]] std::string text(std::string const& name) const;
  [[nodiscard]] double number(std::string const& name) const;

 private:
  Path path_;
  std::int64_t file_;
};

}  // namespace yoke::io

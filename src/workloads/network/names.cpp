#include "names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "io/csv.hpp"
#include "io/text.hpp"

namespace yoke::network {

Names::Names(std::vector<std::string> names)
    : count_(static_cast<int>(names.size())), names_(std::move(names)) {}

std::string Names::sort_key(std::string_view name) {
  constexpr std::size_t after_numbers = 100;
  bool const number = name.find_first_not_of("0123456789") == std::string_view::npos;
  auto const rank =
      static_cast<char>(number ? std::min(name.size(), after_numbers) : after_numbers);
  return rank + io::lower_case(name);
}

std::string Names::operator[](int neuron) const {
  return numbered() ? std::to_string(first_number_ + neuron) : names_[neuron];
}

std::string Names::csv_cell(int neuron) const {
  std::string const name = (*this)[neuron];
  auto const plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return std::all_of(name.begin(), name.end(), plain) ? name : io::csv_text(name);
}

std::optional<int> Names::find(std::string_view name) const {
  name = io::trim(name);
  if (numbered()) {
    auto const number = io::parse_whole_number(name);
    if (!number || *number < first_number_ || *number - first_number_ >= count_) return {};
    return static_cast<int>(*number - first_number_);
  }
  // Also try without a leading ', which csv_cell() adds to a name that looks like a formula.
  for (auto const text : {name, name.substr(name.substr(0, 1) == "'" ? 1 : 0)}) {
    std::string const key = sort_key(text);
    auto const found = std::partition_point(
        names_.begin(), names_.end(), [&](auto const& other) { return sort_key(other) < key; });
    if (found != names_.end() && sort_key(*found) == key)
      return static_cast<int>(found - names_.begin());
  }
  return {};
}

std::string Names::unknown(std::string_view name) const {
  std::string const start = io::excerpt(name) + " is no neuron of the network";
  if (numbered()) {
    return fmt::format("{}, which numbers them from {} to {}", start, first_number_,
                       first_number_ + count_ - 1);
  }
  auto const near = io::nearest(name, names_, 2);
  return near ? fmt::format("{}; did you mean {}?", start, io::excerpt(*near)) : start;
}

}  // namespace yoke::network

#include "names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "yoke/io/csv.hpp"
#include "yoke/io/text.hpp"

namespace yoke::network {

Names::Names(std::vector<std::string> names)
    : count_(static_cast<int>(names.size())), names_(std::move(names)) {}

bool Names::sorts_before(std::string_view one, std::string_view other) {
  auto const digits = [](std::string_view name) {
    bool const number =
        std::all_of(name.begin(), name.end(), [](char c) { return c >= '0' && c <= '9'; });
    return number ? name.size() : std::string_view::npos;
  };
  if (digits(one) != digits(other)) return digits(one) < digits(other);
  return std::lexicographical_compare(
      one.begin(), one.end(), other.begin(), other.end(),
      [](unsigned char a, unsigned char b) { return std::tolower(a) < std::tolower(b); });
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
  // The second is as csv_cell() writes what a spreadsheet would take for a formula.
  for (auto const text : {name, name.substr(name.substr(0, 1) == "'" ? 1 : 0)}) {
    auto const found = std::lower_bound(names_.begin(), names_.end(), text, sorts_before);
    if (found != names_.end() && !sorts_before(text, *found))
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

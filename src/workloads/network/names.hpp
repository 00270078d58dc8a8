#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::network {

// Neurons as the user's wiring calls them: by a run of numbers, or by names in any letter case.
class Names {
 public:
  Names(int count, int first_number) : count_(count), first_number_(first_number) {}

  // They must be in the order of their keys.
  explicit Names(std::vector<std::string> names);

  // Shorter numbers first, and then names as in a dictionary.
  static std::string sort_key(std::string_view name);

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] bool numbered() const { return names_.empty(); }
  [[nodiscard]] int first_number() const { return first_number_; }

  [[nodiscard]] std::string operator[](int neuron) const;
  [[nodiscard]] std::string csv_cell(int neuron) const;
  [[nodiscard]] std::optional<int> find(std::string_view name) const;

  // The complaint about a name that find() does not know.
  [[nodiscard]] std::string unknown(std::string_view name) const;

 private:
  int count_;
  int first_number_ = 0;
  std::vector<std::string> names_;
};

}  // namespace yoke::network

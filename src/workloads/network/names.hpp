#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::network {

// Maps neuron indices to what the wiring calls them: consecutive numbers or case-insensitive names.
class Names {
 public:
  Names(int count, int first_number) : count_(count), first_number_(first_number) {}

  // The names must be sorted by sort_key().
  explicit Names(std::vector<std::string> names);

  // Returns a key that sorts numbers first, shorter before longer, and then names alphabetically.
  static std::string sort_key(std::string_view name);

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] bool numbered() const { return names_.empty(); }
  [[nodiscard]] int first_number() const { return first_number_; }

  [[nodiscard]] std::string operator[](int neuron) const;
  [[nodiscard]] std::string csv_cell(int neuron) const;
  [[nodiscard]] std::optional<int> find(std::string_view name) const;

  // Returns the error message for a name that find() does not know.
  [[nodiscard]] std::string unknown(std::string_view name) const;

 private:
  int count_;
  int first_number_ = 0;
  std::vector<std::string> names_;
};

}  // namespace yoke::network

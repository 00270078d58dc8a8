#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::neural {

// The first line of a record, up to its format's number.
constexpr std::string_view record_mark = "# yoke drive record, format ";
constexpr int record_format = 1;

// Parses observations from the lines that a logger, a spreadsheet or a person writes.
class SensorLines {
 public:
  enum class Kind { nothing, observation, reset, hold, broken };

  // A header line selects the columns by name: the user's `columns`, or else `policy_names`.
  SensorLines(int inputs, std::vector<std::string> const& policy_names,
              std::vector<std::string> const& columns);

  // Classifies and parses a line. Throws InputError for a fault that no later line could repair.
  Kind read(std::string_view line, std::int64_t number);

  // Reads a first line that may be truncated. Returns true if it is a header or empty, so not lost.
  bool read_only_header(std::string_view line);

  // Call this at the end of the input. Throws InputError if every line was skipped as a title.
  void end() const;

  [[nodiscard]] std::vector<float> const& observation() const { return observation_; }
  [[nodiscard]] std::string const& complaint() const { return complaint_; }

 private:
  void split(std::string_view line);
  bool take_header(std::string_view line);
  [[nodiscard]] bool looks_like_data() const;
  void pass_over_title();
  void begin_data();
  Kind read_numbers();
  Kind broken(std::string const& cause);

  std::vector<std::string> names_;
  bool names_required_ = false;
  std::vector<std::size_t> picked_;  // Each input's column. If empty, all columns in order.
  std::size_t width_ = 0;            // The number of columns in the header.
  char separator_ = 0;               // The header's separator, or 0 to detect it on each line.
  bool began_ = false;

  // The skipped line that matched the most names, and the first name that it lacked.
  struct {
    std::size_t names = 0, width = 0;
    std::int64_t line = 0;
    std::string lacks;
  } near_header_;
  int titles_ = 0;
  std::string first_title_;  // The error to report if no data follow the titles.

  std::int64_t number_ = 0;
  std::vector<std::string_view> cells_;
  std::vector<float> observation_;
  std::string complaint_;
};

}  // namespace yoke::neural

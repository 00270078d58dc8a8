#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::neural {

// The first line of a record, up to its format's number.
constexpr std::string_view record_mark = "# yoke drive record, format ";
constexpr int record_format = 1;

// Makes observations of the lines that a logger, a spreadsheet or a person writes.
class SensorLines {
 public:
  enum class Kind { nothing, observation, reset, hold, broken };

  // A header picks the columns that have the names: the user's `columns`, or else the policy's.
  SensorLines(int inputs, std::vector<std::string> const& policy_names,
              std::vector<std::string> const& columns);

  // Throws InputError where no later line could mend matters.
  Kind read(std::string_view line, std::int64_t number);

  // For a first line that may be cut. Returns whether it is a header or empty, and so not lost.
  bool read_only_header(std::string_view line);

  // Throws InputError if all that came was passed over as titles.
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
  std::vector<std::size_t> picked_;  // A column for each input. None: all, in order.
  std::size_t width_ = 0;            // Of the header.
  char separator_ = 0;               // The header's. Without one, each line has its own.
  bool began_ = false;

  // The title that had the most of the names, and the first that it lacked.
  struct {
    std::size_t names = 0, width = 0;
    std::int64_t line = 0;
    std::string lacks;
  } near_header_;
  int titles_ = 0;
  std::string first_title_;  // As a complaint.

  std::int64_t number_ = 0;
  std::vector<std::string_view> cells_;
  std::vector<float> observation_;
  std::string complaint_;
};

}  // namespace yoke::neural

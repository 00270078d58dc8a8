#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <istream>
#include <ostream>

#include "yoke/core/error.hpp"
#include "yoke/io/text.hpp"
#include "yoke/workloads/evolve.hpp"

namespace yoke::evolve {
namespace {

constexpr std::size_t max_line_bytes = 1 << 20;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view padding = " \t\r\"";

// Commas separate, unless semicolons or bare tabs do: then a comma is a decimal mark.
char separator_of(std::string_view line) {
  auto const has = [&](char const* text) { return line.find(text) != std::string_view::npos; };
  if (has(";")) return ';';
  if (has("\t") && !has(",\t")) return '\t';
  return has(",") ? ',' : ' ';
}

// Spreadsheets pad short rows with empty cells, and people align columns with spaces.
std::vector<std::string_view> cells_of(std::string_view line) {
  line = io::trim(line, " \r");
  char const separator = separator_of(io::trim(line));
  std::vector<std::string_view> cells;
  for (std::string_view const part : io::split(line, {&separator, 1})) {
    std::string_view const cell = io::trim(part, padding);
    if (!cell.empty() || separator != ' ') cells.push_back(cell);
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

[[noreturn]] void refuse(std::int64_t line, std::string const& cause) {
  throw InputError(fmt::format("input line {}: {}", line, cause));
}

void read_numbers(std::vector<std::string_view> const& cells, std::int64_t line,
                  std::vector<float>& numbers) {
  std::string const allowed =
      fmt::format("a line is {} numbers, or the word reset", numbers.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    std::string text(cells[i]);
    std::replace(text.begin(), text.end(), ',', '.');
    char* end = nullptr;
    float const value = std::strtof(text.c_str(), &end);
    if (text.empty() || end != text.c_str() + text.size() || !std::isfinite(value)) {
      refuse(line, fmt::format("value {} is {}, not a finite number; {}", i + 1,
                               io::excerpt(cells[i]), allowed));
    }
    if (i < numbers.size()) numbers[i] = value;
  }
  if (cells.size() != numbers.size()) {
    refuse(line, fmt::format("found {} values; {}", cells.size(), allowed));
  }
}

}  // namespace

void drive(neural::Policy policy, std::istream& observations, std::ostream& actions) {
  neural::Controller controller(std::move(policy));
  std::vector<float> observation(controller.shape().inputs);
  std::vector<char> buffer(max_line_bytes + 1);
  std::int64_t number = 1;
  for (; observations.getline(buffer.data(), max_line_bytes + 1); ++number) {
    std::string_view line(buffer.data(), observations.gcount() - (observations.eof() ? 0 : 1));
    if (line.rfind(byte_order_mark, 0) == 0) line.remove_prefix(byte_order_mark.size());
    auto const cells = cells_of(line);
    if (cells.empty()) continue;
    if (cells.size() == 1 && io::lower_case(cells[0]) == "reset") {
      controller.reset();
      continue;
    }
    read_numbers(cells, number, observation);
    actions << fmt::format("{}\n", fmt::join(controller.act(observation), ",")) << std::flush;
    if (!actions) throw std::runtime_error("cannot write the actions");
  }
  if (observations.bad()) refuse(number, "cannot be read");
  if (!observations.eof()) {
    refuse(number, fmt::format("longer than the limit of {} bytes", max_line_bytes));
  }
}

}  // namespace yoke::evolve

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "folder.hpp"
#include "io/text.hpp"

namespace yoke::run {
namespace {

struct Run {
  explicit Run(io::Path const& folder)
      : name(folder.string()),
        summary(read_summary(folder)),
        history(io::read_text(folder / file::history, 1U << 30U)),
        lines(io::split(io::trim(history), "\n")) {}

  [[nodiscard]] std::vector<std::string_view> cells(std::size_t line) const {
    return io::split(io::trim(lines[line]), ",");
  }

  [[nodiscard]] std::string timing() {
    return fmt::format("{}: {:.3f} s, backend {}, threads {}\n", name,
                       summary["seconds"].get<double>(), summary["backend"].dump(),
                       summary["threads"].dump());
  }

  std::string name;
  Json summary;
  std::string history;
  std::vector<std::string_view> lines;
};

// Describes the first difference between the histories, or returns an empty string.
std::string first_difference(Run const& a, Run const& b) {
  auto const header = a.cells(0);
  if (header != b.cells(0)) return "history.csv has other columns";
  std::size_t const shared = std::min(a.lines.size(), b.lines.size());
  for (std::size_t row = 1; row < shared; ++row) {
    auto const left = a.cells(row);
    auto const right = b.cells(row);
    if (left == right) continue;
    std::string const place = fmt::format("history.csv first differs in row {} ({} {}, line {})",
                                          row, header[0], left[0], row + 1);
    if (left.size() != header.size() || right.size() != header.size()) {
      return place + ": a value is missing";
    }
    auto const column = std::mismatch(left.begin(), left.end(), right.begin()).first - left.begin();
    return fmt::format("{}: {} is {} against {}", place, header[column], left[column],
                       right[column]);
  }
  if (a.lines.size() == b.lines.size()) return {};
  return fmt::format("history.csv first differs in row {} (line {}), which only {} has", shared,
                     shared + 1, a.lines.size() > shared ? a.name : b.name);
}

}  // namespace

bool compare(io::Path const& first, io::Path const& second) {
  Run a(first);
  Run b(second);
  std::string const digest = a.summary["digest"];
  std::string const other_digest = b.summary["digest"];
  std::string const difference = first_difference(a, b);

  bool const agree = digest == other_digest && difference.empty();
  std::string const verdict =
      agree ? fmt::format("The results agree: digest {}\n", digest)
            : fmt::format("The results differ: digests {} and {}\n{}\n", digest, other_digest,
                          difference.empty()
                              ? "history.csv is the same: the difference comes after it"
                              : difference);
  fmt::print("{}{}{}Speed ratio: {} is {:.2f} times as fast as {}\n", verdict, a.timing(),
             b.timing(), b.name,
             a.summary["seconds"].get<double>() / b.summary["seconds"].get<double>(), a.name);
  return agree;
}

}  // namespace yoke::run

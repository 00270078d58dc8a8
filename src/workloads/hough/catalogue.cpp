#include "catalogue.hpp"

namespace yoke::hough {
namespace {

constexpr std::array<std::pair<char const*, io::Table Catalogue::*>, 4> tables = {
    {{"history", &Catalogue::history},
     {"lines", &Catalogue::lines},
     {"segments", &Catalogue::segments},
     {"circles", &Catalogue::circles}}};

}  // namespace

Catalogue::Catalogue()
    : history{{{"image"},
               {"width", "pixels"},
               {"height", "pixels"},
               {"edge_pixels"},
               {"lines"},
               {"segments"},
               {"circles"},
               {"failed"}},
              {}},
      lines{{{"rho"}, {"theta"}, {"votes"}, {"image"}}, {}},
      segments{{{"x1"}, {"y1"}, {"x2"}, {"y2"}, {"votes"}, {"image"}}, {}},
      circles{{{"x"}, {"y"}, {"radius"}, {"votes"}, {"coverage"}, {"image"}}, {}} {}

void Catalogue::add(int index, io::Image const& image, Detection const& found) {
  double const number = index + 1;
  auto const add_row = [](io::Table& table, auto... values) {
    table.add_row({static_cast<double>(values)...});
  };
  for (auto const& [rho, theta, votes] : found.lines) add_row(lines, rho, theta, votes, number);
  for (auto const& [x1, y1, x2, y2, votes] : found.segments)
    add_row(segments, x1, y1, x2, y2, votes, number);
  for (auto const& [x, y, radius, votes, coverage] : found.circles)
    add_row(circles, x, y, radius, votes, coverage, number);
  add_row(history, number, image.width, image.height, found.edge_pixels, found.lines.size(),
          found.segments.size(), found.circles.size(), 0);
}

void Catalogue::add_failure(int index, std::string const& message) {
  add(index, {}, {});
  history.values.back() = 1;
  failures.push_back(message);
}

void Catalogue::add_round(Catalogue const& mine, run::Ranks const& ranks) {
  for (auto const& [name, table] : tables) {
    std::vector<double> const rows = ranks.allgatherv((mine.*table).values);
    (this->*table).values.insert((this->*table).values.end(), rows.begin(), rows.end());
  }
  for (std::string const& failure :
       ranks.allgather_text(mine.failures.empty() ? "" : mine.failures[0])) {
    if (!failure.empty()) failures.push_back(failure);
  }
}

std::optional<int> Catalogue::first_readable_image() const {
  for (int image = 0; image < images(); ++image) {
    if (history.at(image, history.columns.size() - 1) == 0) return image;
  }
  return std::nullopt;
}

void Catalogue::save(io::Hdf5Writer& checkpoint) const {
  for (auto const& [name, member] : tables) {
    io::Table const& table = this->*member;
    checkpoint.write({name, {{"row", table.rows()}, {"column", table.columns.size()}}},
                     table.values);
  }
  std::vector<std::uint8_t> messages;  // Each message ends in a null byte.
  for (auto const& failure : failures)
    messages.insert(messages.end(), failure.c_str(), failure.c_str() + failure.size() + 1);
  checkpoint.write({"failures", {{"byte", messages.size()}}}, messages);
}

void Catalogue::load(io::Hdf5Reader const& checkpoint) {
  for (auto const& [name, table] : tables) (this->*table).values = checkpoint.read<double>(name);
  auto const messages = checkpoint.read<std::uint8_t>("failures");
  for (std::size_t at = 0; at < messages.size(); at += failures.back().size() + 1) {
    failures.emplace_back(reinterpret_cast<char const*>(&messages[at]));
  }
}

}  // namespace yoke::hough

#include "manifest.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>

#include "folder.hpp"
#include "io/checkpoint.hpp"
#include "io/frame_store.hpp"
#include "io/text.hpp"
#include "yoke/core/digest.hpp"
#include "yoke/core/error.hpp"

namespace yoke::run {
namespace {

constexpr std::string_view heading = "# yoke manifest, format ";
constexpr char const* no_checksum = "-";
constexpr std::size_t most_bytes = 1 << 24;

bool names_segment(std::string const& name) {
  static auto const names = io::FrameStore::segment_names();
  return std::count(names.begin(), names.end(), name) > 0;
}

std::string first_line_checksum(io::Path const& path) {
  std::string line(1000, '\0');
  std::ifstream(path).get(line.data(), static_cast<std::streamsize>(line.size()));
  Digest digest;
  digest.add(line.data(), line.size());
  return "header:" + digest.hex();
}

}  // namespace

Manifest::Manifest(io::Path const& folder) {
  exists(folder / file_name) ? read(folder / file_name) : infer(folder);
}

void Manifest::read(io::Path const& path) {
  std::string const text = io::read_text(path, most_bytes);
  auto const lines = io::split(io::trim(text), "\n");
  if (lines[0] != fmt::format("{}{}", heading, format)) {
    throw InputError(fmt::format(
        "{} is damaged, or is a newer yoke's. Use that yoke, or remove the file", path.string()));
  }
  for (std::string_view const line : lines) {
    std::size_t const space = line.find(' ');
    if (line.rfind('#', 0) == 0 || space == std::string_view::npos) continue;
    std::string const name(line.substr(space + 1));
    // A manifest is untrusted input, and must not name files outside its folder.
    if (name.find('/') == std::string::npos || names_segment(name))
      checksums_[name] = line.substr(0, space);
  }
}

void Manifest::infer(io::Path const& folder) {
  Json const summary = try_read_summary(folder);
  bool const finished = summary.contains("workload");
  if (!finished && !io::is_checkpoint(folder / file::checkpoint)) return;
  std::vector<std::string> names = {file::deck, file::history};
  if (finished) names = files_of_run(summary);
  for (std::string const& name : names) {
    if (!is_regular_file(folder / name)) continue;
    if (name != file::deck || !has_comments(folder / name)) enter(folder, name, finished);
  }
}

bool Manifest::owns(io::Path const& folder, std::string const& name) const {
  io::Path const path = folder / name;
  if (!is_regular_file(path)) return false;
  if (name == file::checkpoint) return io::is_checkpoint(path);
  if (names_segment(name)) return io::FrameStore::is_segment(path);
  auto const entry = checksums_.find(name);
  return entry != checksums_.end() &&
         (entry->second == first_line_checksum(path) || entry->second == io::checksum(path));
}

std::vector<std::string> Manifest::candidates() const {
  std::vector<std::string> names = file::all;
  for (std::string const& name : io::FrameStore::segment_names()) names.push_back(name);
  for (auto const& entry : checksums_) {
    if (std::count(names.begin(), names.end(), entry.first) == 0) names.push_back(entry.first);
  }
  return names;
}

void Manifest::enter(io::Path const& folder, std::string const& name, bool finished) {
  checksums_[name] = name == file::checkpoint || names_segment(name) ? no_checksum
                     : name == file::history && !finished ? first_line_checksum(folder / name)
                                                          : io::checksum(folder / name);
}

void Manifest::copy_entry(Manifest const& other, std::string const& name) {
  checksums_[name] = other.lists(name) ? other.checksums_.at(name) : no_checksum;
}

void Manifest::write(io::Path const& folder) const {
  std::string text = fmt::format("{}{}\n", heading, format);
  for (auto const& [name, checksum] : checksums_) text += fmt::format("{} {}\n", checksum, name);
  io::replace_text(folder / file_name, text);
}

bool has_comments(io::Path const& deck) {
  bool quoted = false;
  bool escaped = false;
  for (char const c : io::read_text(deck, most_bytes)) {
    if (c == '#' && !quoted) return true;
    if (c == '"' && !escaped) quoted = !quoted;
    escaped = c == '\\' && !escaped;
  }
  return false;
}

}  // namespace yoke::run

#include "folder.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "yoke/core/error.hpp"
#include "yoke/io/frame_store.hpp"

namespace yoke::run {
namespace {

// The summary comes first: without it, a half-cleared folder does not pass for a finished run.
std::vector<io::Path> files_of(Folder const& folder) {
  return {folder.summary, folder.checkpoint, folder.results,
          folder.report,  folder.history,    folder.deck};
}

}  // namespace

bool Folder::holds_run() const {
  auto const files = files_of(*this);
  return std::any_of(files.begin(), files.end(), [](io::Path const& file) { return exists(file); });
}

void Folder::clear() const {
  for (auto const& file : files_of(*this)) {
    if (file != deck) remove(file);  // The deck may be the user's input, and is replaced whole.
  }
  io::FrameStore::remove(path);
}

std::vector<io::Path> Folder::further_files() const {
  std::vector<io::Path> files;
  try {
    for (Json const& name : read_summary().value("files", Json::array())) {
      if (name.is_string()) files.push_back(path / io::Path(name.get<std::string>()).filename());
    }
  } catch (InputError const&) {
    return {};  // Then nothing tells them from the user's.
  }
  return files;
}

Json Folder::read_summary() const {
  if (!exists(summary)) {
    throw InputError(path.string() + " holds no finished run: it has no summary.json");
  }
  Json json = Json::parse(io::read_text(summary, 1 << 24), nullptr, false);
  bool const known = json.is_object() && json["format"].is_number_integer();
  if (known && json["format"] > summary_format) {
    throw InputError(fmt::format("{} has format {}, and this yoke reads up to {}: use a newer one",
                                 summary.string(), json["format"].dump(), summary_format));
  }
  if (!known || !json["digest"].is_string() || !json["seconds"].is_number()) {
    throw InputError(summary.string() + " is damaged, or is not a run's summary");
  }
  return json;
}

}  // namespace yoke::run

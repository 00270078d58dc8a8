#include "folder.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace yoke::run {

Json read_summary(io::Path const& folder) {
  io::Path const path = folder / file::summary;
  if (!exists(path))
    throw InputError(folder.string() + " holds no finished run: it has no summary.json");
  // The JSON library parses any depth, but copies and prints recursively, which can overflow.
  auto const limit_depth = [&](int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) {
    constexpr int deepest = 32;
    if (depth <= deepest) return true;
    throw InputError(fmt::format("{} is not a run's summary: it is nested over {} levels deep",
                                 path.string(), deepest));
  };
  Json json = Json::parse(io::read_text(path, 1 << 24), limit_depth, false);
  bool const known = json.is_object() && json["format"].is_number_integer();
  if (known && json["format"] > summary_format) {
    throw InputError(fmt::format("{} has format {}, and this yoke reads up to {}: use a newer one",
                                 path.string(), json["format"].dump(), summary_format));
  }
  if (!known || !json["digest"].is_string() || !json["seconds"].is_number()) {
    throw InputError(path.string() + " is damaged, or is not a run's summary");
  }
  return json;
}

Json try_read_summary(io::Path const& folder) {
  try {
    return read_summary(folder);
  } catch (InputError const&) {
    return {};
  }
}

std::vector<std::string> files_of_run(Json const& summary) {
  std::vector<std::string> names;
  if (!summary.contains("files")) return file::all;
  for (Json const& name : summary["files"]) {
    if (name.is_string()) names.push_back(io::Path(name.get<std::string>()).filename().string());
  }
  names.insert(names.end(), file::all.begin(), file::all.end());
  return names;
}

}  // namespace yoke::run

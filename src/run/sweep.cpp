#include "sweep.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "driver.hpp"
#include "folder.hpp"
#include "folder_writer.hpp"
#include "io/text.hpp"
#include "progress_line.hpp"
#include "renewal.hpp"
#include "transfer/device.hpp"

namespace yoke::run {
namespace {

using Status = PointState::Status;

// The innermost message is the cause. The outer ones are advice for a single run.
std::string cause_of(std::exception const& error) try {
  std::rethrow_if_nested(error);
  return dynamic_cast<std::bad_alloc const*>(&error) != nullptr ? "out of memory" : error.what();
} catch (std::exception const& inner) {
  return cause_of(inner);
}

std::string why_unused(io::Deck const& deck, std::string const& key) {
  for (std::string const& warning : deck.warnings()) {
    if (warning.rfind(key + " has no effect", 0) == 0) return warning;
  }
  return {};
}

// A seed that two points shared would count twice, and narrow the bands.
void require_own_seeds(Job const& job, Grid const& grid) {
  if (job.plan.seeds == 1) return;
  for (std::string const& value : grid.values("seed")) {
    std::uint64_t const other = io::parse_whole_number(value).value_or(0);
    if (other <= job.seed || other - job.seed >= static_cast<std::uint64_t>(job.plan.seeds))
      continue;
    throw InputError(
        fmt::format("its repeats use seed {}, as another point does. Keep the seeds {} apart, or "
                    "have one repeat",
                    other, job.plan.seeds));
  }
}

struct Sweep {
  [[nodiscard]] io::Path folder_of(std::size_t point) const { return folder / grid.name_of(point); }

  void require_own_folder() const {
    if (writer->owns(file::deck) || writer->owns(file::checkpoint) || writer->owns(file::summary))
      throw InputError(folder.string() + " holds a single run. Give the sweep another --out");
    writer->require_writable({file::sweep, file::report});
  }

  [[nodiscard]] Job checked_job(std::size_t point) const {
    io::Deck const given = grid.deck_of(point, deck);
    try {
      Job job = rehearse(given, types, folder_of(point), existing);
      // A resume would keep these, and so the point would differ from a new one in secret.
      if (auto const kept = job.deck.stored_departures(); !kept.empty()) {
        throw InputError(fmt::format(
            "it was run with {}. Set that again, or use another --out, or --force to start again",
            fmt::join(kept, "; ")));
      }
      require_own_seeds(job, grid);
      return job;
    } catch (InputError const& error) {
      throw InputError(fmt::format("point {}: {}", grid.name_of(point), error.what()));
    }
  }

  // Collective. A key that has no effect at any point would pass for one that does not matter.
  void check_points() const {
    auto const settings = grid.settings(0);
    std::vector<std::int64_t> effects(settings.size());
    std::vector<std::string> reasons(settings.size());
    auto const [first, last] = ranks.share(static_cast<std::int64_t>(grid.points()), ranks.rank());
    for (std::int64_t point = first; point < last; ++point) {
      throw_if_stopped();
      Job const job = checked_job(point);
      for (std::size_t i = 0; i < settings.size(); ++i) {
        reasons[i] = why_unused(job.deck, settings[i].key);
        effects[i] += reasons[i].empty() ? 1 : 0;
      }
    }
    effects = ranks.allreduce_sum(effects);
    for (std::size_t i = 0; i < settings.size(); ++i) {
      if (effects[i] == 0 && first < last) throw InputError("--over: " + reasons[i]);
    }
  }

  void run(std::size_t point, Deadline& deadline) {
    std::string const name = grid.name_of(point);
    say(fmt::format("Point {} of {}: {}", point + 1, grid.points(), name));
    try {
      execute(grid.deck_of(point, deck), types, folder_of(point), existing, {}, deadline, monitor);
      states[point] = {Status::done};
    } catch (Interrupted const&) {
      throw;
    } catch (std::exception const& error) {
      std::string cause = cause_of(error);
      say(fmt::format("Point {} has failed: {}", name, cause));
      // The table must not depend on where the sweep lies.
      std::string const place = folder_of(point).string();
      for (std::size_t at = 0; (at = cause.find(place, at)) != std::string::npos; at += name.size())
        cause.replace(at, place.size(), name);
      states[point] = {Status::failed, cause};
    }
  }

  // Nodes take points in turn, and a node's ranks each draw its next one as they come free.
  void run_share(Deadline& deadline) {
    std::vector<int> const& node = ranks.on_this_node();
    std::vector<std::size_t> share;
    for (std::size_t point = 0; point < grid.points(); ++point) {
      if (std::binary_search(node.begin(), node.end(), static_cast<int>(point % ranks.size())))
        share.push_back(point);
    }
    std::atomic<int> own{0};
    std::atomic<int>& drawn = ranks.size() == 1 ? own : ranks.node_counter();
    Renewal renewal;
    for (std::size_t next = drawn++; next < share.size(); next = drawn++) {
      throw_if_stopped();
      // Other ranks' points are known only at the end.
      if (ranks.size() == 1 && next > 0) renewal.offer([&](double /*seconds*/) { renew(); });
      run(share[next], deadline);
    }
  }

  void gather_states() {
    Json mine = Json::array();
    for (std::size_t point = 0; point < states.size(); ++point) {
      if (states[point].status != Status::unfinished)
        mine.push_back({point, states[point].status, states[point].error});
    }
    for (std::string const& text :
         ranks.allgather_text(mine.dump(-1, ' ', false, Json::error_handler_t::replace))) {
      for (Json const& one : Json::parse(text)) states.at(one[0]) = {one[1], one[2]};
    }
  }

  std::string publish(bool is_live) {
    SweepResults const results(grid, folder, states, is_live);
    writer->renew(file::sweep, results.table);
    writer->renew(file::report, results.page);
    return results.headline;
  }

  void renew() try { publish(true); } catch (std::runtime_error const& error) {
    say(fmt::format("Warning: the sweep's results are not renewed: {}", error.what()));
  }

  io::Deck const& deck;
  Grid const& grid;
  WorkloadTypes const& types;
  io::Path const& folder;
  Existing existing;
  Ranks const& ranks;
  Monitor const& monitor;
  std::vector<PointState> states = std::vector<PointState>(grid.points());
  std::optional<FolderWriter> writer = {};  // On rank 0.
};

}  // namespace

void sweep(io::Deck const& deck, Grid const& grid, WorkloadTypes const& types,
           io::Path const& folder, Existing existing, Allocation const& allocation,
           Monitor const& monitor) {
  StopScope const stop_scope(monitor.stop);
  Ranks const& ranks = allocation.ranks;
  Sweep all = {deck, grid, types, folder, existing, ranks, monitor};
  within_walltime(allocation, [&](Deadline& deadline) {
    ranks.together([&] {
      if (!ranks.leads()) return;
      all.writer.emplace(folder);
      all.require_own_folder();
    });
    ranks.together([&] {
      all.check_points();
      if (auto const reason = transfer::missing_device()) throw std::runtime_error(*reason);
    });
    ranks.together([&] {
      if (ranks.leads()) all.writer->lock();
    });
    auto const conclude = [&] {
      all.gather_states();
      ranks.together([&] {
        if (!ranks.leads()) return;
        say(all.publish(false));
        fmt::print("Table: {}\nReport: {}\n", (folder / file::sweep).string(),
                   (folder / file::report).string());
      });
    };
    try {
      ranks.together([&] { all.run_share(deadline); });
    } catch (Interrupted const&) {
      conclude();
      if (ranks.leads()) say("To go on, give the same command without --force.");
      throw;
    }
    conclude();
  });
  auto const failed = std::count_if(all.states.begin(), all.states.end(),
                                    [](auto const& one) { return one.status == Status::failed; });
  if (failed == 0) return;
  throw std::runtime_error(fmt::format("{} of {} points failed; {} says why", failed, grid.points(),
                                       (folder / file::sweep).string()));
}

}  // namespace yoke::run

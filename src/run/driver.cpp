#include "yoke/run/driver.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <csignal>

#include "loop.hpp"
#include "progress_line.hpp"
#include "yoke/core/digest.hpp"
#include "yoke/core/error.hpp"
#include "yoke/core/region.hpp"
#include "yoke/core/runtime.hpp"
#include "yoke/core/stop.hpp"
#include "yoke/io/checkpoint.hpp"
#include "yoke/transfer/device.hpp"

namespace yoke::run {
namespace {

void catch_signals() {
  std::signal(SIGINT, request_stop);
  std::signal(SIGTERM, request_stop);
  std::signal(SIGUSR1, request_stop);  // Schedulers warn with it, and mpirun passes it on.
  if (std::signal(SIGHUP, request_stop) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // nohup
  std::signal(SIGXFSZ, SIG_IGN);  // A write past the size limit then fails like any other.
  std::signal(SIGPIPE, SIG_IGN);  // A run outlives whatever reads its progress.
}

Job read_job(io::Deck const& deck, WorkloadTypes const& types, Ranks const& ranks) {
  Region const region("yoke::run::read");
  Job job(deck, types);
  std::string const text = job.deck.resolved();
  Digest digest;
  digest.add(text.data(), text.size());
  if (ranks.texts(digest.hex())[0] != digest.hex())
    throw InputError(
        "the deck is not that of rank 0; give each run a folder of its own with --out");
  return job;
}

// The ranks that get a share.
std::optional<Ranks> enlist(Job const& job, Ranks const& all) {
  Sharing const& sharing = job.plan.sharing;
  auto const count = static_cast<int>(std::clamp<std::int64_t>(sharing.most_ranks, 1, all.size()));
  if (all.leads() && count < all.size()) {
    say(fmt::format("Note: {} of {} ranks will idle, since {}.", all.size() - count, all.size(),
                    sharing.start ? sharing.limit : job.workload + " runs on one rank"));
  }
  return all.first(count);
}

void require_same_run(Job const& job, io::Deck earlier, WorkloadTypes const& types,
                      Folder const& folder) {
  earlier.read_keys_only();
  if (auto const conflict = job.deck.conflict_with(Job(std::move(earlier), types).deck)) {
    throw InputError(
        fmt::format("cannot resume {}: {}. Use another --out, or --force to start again",
                    folder.path.string(), *conflict));
  }
}

// Returns whether there is a checkpoint to go on from.
bool inspect_folder(Job const& job, WorkloadTypes const& types, Folder const& folder,
                    Existing existing) {
  if (existing == Existing::refuse && folder.holds_run()) {
    throw InputError(folder.path.string() +
                     " already holds a run. Use --resume to go on with it, --force to replace it, "
                     "or another --out");
  }
  if (existing != Existing::resume) return false;
  if (exists(folder.checkpoint)) {
    io::verify_checkpoint(folder.checkpoint);
    require_same_run(job,
                     {io::Hdf5Reader(folder.checkpoint).text("deck"), folder.checkpoint.string()},
                     types, folder);
    return true;
  }
  if (exists(folder.summary))
    require_same_run(job, io::Deck::from_file(folder.deck), types, folder);
  return false;
}

void conduct(Setting const& setting, WorkloadTypes const& types, Existing existing) {
  Folder const& folder = setting.folder;
  bool const leads = setting.ranks.leads();
  auto const leader_says = [&](bool yes) { return setting.ranks.sum(yes ? 1 : 0) > 0; };
  std::optional<io::FolderLock> lock;
  if (leads) lock.emplace(folder.path);
  bool const resumes = leader_says(leads && inspect_folder(setting.job, types, folder, existing));

  Loop loop(setting);
  if (resumes) loop.load(io::Hdf5Reader(folder.checkpoint));
  bool const finished =
      leader_says(leads && existing == Existing::resume && loop.finished_before());
  if (leads && existing == Existing::replace) loop.clear_folder();
  if (!finished) loop.run();
  if (!leads) return;
  if (finished) {
    say("This run has already finished.");
    loop.raise_refusal(folder.read_summary());
  }
  fmt::print("Report: {}\n", folder.report.string());
  if (std::string const failure = loop.failure(); !failure.empty())
    throw std::runtime_error(failure);
}

}  // namespace

void execute(io::Deck const& deck, WorkloadTypes const& types, io::Path const& folder,
             Existing existing) {
  execute(deck, types, folder, existing, {});
}

void execute(io::Deck const& deck, WorkloadTypes const& types, io::Path const& folder,
             Existing existing, Allocation const& allocation) {
  catch_signals();
  Deadline deadline(allocation.walltime_seconds);
  Ranks const& all = allocation.ranks;
  auto const no_device = transfer::missing_device();
  std::optional<Runtime> runtime;
  if (!no_device) runtime.emplace();
  std::optional<Ranks> working;
  all.together([&] {
    Job const job = read_job(deck, types, all);
    if (no_device) throw std::runtime_error(*no_device);
    working = enlist(job, all);
    if (!working) return;
    working->together([&] {
      job.require_runnable(*working);
      conduct({job, Folder(folder), *working, all.size(), deadline}, types, existing);
    });
  });
}

}  // namespace yoke::run

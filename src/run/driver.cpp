#include "yoke/run/driver.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <csignal>

#include "folder.hpp"
#include "loop.hpp"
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

// The leader's view of the run that is to be resumed: a checkpoint, a deck without one, or nothing.
std::string find_stored_deck(FolderWriter const& writer, io::Path const& folder) {
  // One whose beginning is lost no longer says what it is.
  if (writer.owns(file::checkpoint) || (writer.holds_run() && exists(folder / file::checkpoint))) {
    io::verify_checkpoint(folder / file::checkpoint);
    return file::checkpoint;
  }
  return writer.owns(file::deck) ? file::deck : "";
}

io::Deck with_stored_deck(io::Deck deck, io::Path const& folder, std::string const& name) {
  io::Path const path = folder / name;
  if (name == file::deck) deck.resume(io::Deck::from_file(path), {});
  if (name == file::checkpoint)
    deck.resume({io::Hdf5Reader(path).text("deck"), path.string()}, path);
  return deck;
}

void require_same_run(Job const& job, WorkloadTypes const& types, io::Path const& folder) {
  io::Deck earlier = *job.deck.stored();
  earlier.resume(*job.deck.stored(), job.deck.checkpoint());  // So that it too is read as stored.
  earlier.read_keys_only();
  if (auto const conflict = job.deck.conflict_with(Job(std::move(earlier), types).deck)) {
    throw InputError(
        fmt::format("cannot resume {}: {}. Use another --out, or --force to start again",
                    folder.string(), *conflict));
  }
}

void require_room_for_files(Setting const& setting) {
  setting.writer->require_writable(file::all);
  setting.writer->require_writable(setting.job.plan.files);
}

// Refuses what it can before the folder is made or locked.
void take_folder(Setting const& setting, WorkloadTypes const& types, Existing existing) {
  FolderWriter& writer = *setting.writer;
  io::Deck const& deck = setting.job.deck;
  if (existing == Existing::refuse && writer.holds_run()) {
    throw InputError(setting.folder.string() +
                     " already holds a run. Use --resume to go on with it, --force to replace it, "
                     "or another --out");
  }
  bool const resumes = !deck.checkpoint().empty();
  if (deck.stored() != nullptr && (resumes || writer.owns(file::summary)))
    require_same_run(setting.job, types, setting.folder);
  if (!resumes) require_room_for_files(setting);
  writer.lock();
}

void conduct(Setting const& setting, WorkloadTypes const& types, Existing existing) {
  bool const leads = setting.ranks.leads();
  auto const leader_says = [&](bool yes) { return setting.ranks.sum(yes ? 1 : 0) > 0; };
  io::Path const& checkpoint = setting.job.deck.checkpoint();
  if (leads) take_folder(setting, types, existing);
  bool const replaces =
      leader_says(leads && checkpoint.empty() &&
                  (setting.writer->owns(file::checkpoint) || setting.writer->owns(file::summary)));

  Loop loop(setting);
  if (!checkpoint.empty()) loop.load(io::Hdf5Reader(checkpoint));
  if (leads && !checkpoint.empty() && !loop.done()) require_room_for_files(setting);
  if (leads) setting.job.announce();
  Json const summary = leads ? loop.earlier_summary() : Json();
  if (leader_says(!summary.is_null())) {
    if (leads) say("This run has already finished.");
    auto const missing = leads ? loop.missing_files(summary) : std::vector<std::string>();
    if (leader_says(!missing.empty()))
      setting.ranks.together([&] { loop.write_again(missing, summary); });
    loop.raise_refusal(summary);
  } else {
    loop.run(replaces);
  }
  if (!leads) return;
  fmt::print("Report: {}\n", (setting.folder / file::report).string());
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
  std::optional<FolderWriter> writer;
  auto const work = [&] {
    std::string stored;
    if (all.leads()) {
      writer.emplace(folder).accept_edited_deck(deck.file());
      if (existing == Existing::resume) stored = find_stored_deck(*writer, folder);
    }
    Job const job = read_job(with_stored_deck(deck, folder, all.texts(stored)[0]), types, all);
    if (no_device) throw std::runtime_error(*no_device);
    working = enlist(job, all);
    if (!working) return;
    working->together([&] {
      job.require_runnable(*working);
      conduct({job, folder, writer ? &*writer : nullptr, *working, all.size(), deadline}, types,
              existing);
    });
  };
  try {
    all.together(work);
  } catch (Interrupted const&) {
    // Ranks may have heard different signals.
    bool const by_alarm = all.sum(stop_signal() == SIGALRM ? 1 : 0) > 0;
    if (!by_alarm || all.sum(deadline.saw_progress() ? 1 : 0) > 0) throw;
    throw std::runtime_error(
        fmt::format("the walltime of {:g} s is too short for this run to make progress. Give it a "
                    "longer --walltime",
                    allocation.walltime_seconds));
  }
}

}  // namespace yoke::run

#include "driver.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/runtime.hpp"
#include "folder.hpp"
#include "io/checkpoint.hpp"
#include "loop.hpp"
#include "transfer/device.hpp"
#include "yoke/core/digest.hpp"

namespace yoke::run {
namespace {

Job read_job(io::Deck const& deck, WorkloadTypes const& types, Ranks const& ranks) {
  Region const region("yoke::run::read");
  Job job(deck, types);
  std::string const text = job.deck.resolved();
  Digest digest;
  digest.add(text.data(), text.size());
  if (ranks.allgather_text(digest.hex())[0] != digest.hex())
    throw InputError(
        "the deck is not that of rank 0; give each run a folder of its own with --out");
  return job;
}

// Returns the group of ranks that get a share of the work, or nothing on a rank that idles.
std::optional<Ranks> working_ranks(Job const& job, Ranks const& all) {
  Sharing const& sharing = job.plan.sharing;
  auto const count = static_cast<int>(std::clamp<std::int64_t>(sharing.most_ranks, 1, all.size()));
  if (all.leads() && count < all.size()) {
    say(fmt::format("Note: {} of {} ranks will idle, since {}.", all.size() - count, all.size(),
                    sharing.start ? sharing.limit : job.workload + " runs on one rank"));
  }
  return all.first(count);
}

// On rank 0, names the file with the stored deck: the checkpoint, else deck.toml, else none.
std::string find_stored_deck(FolderWriter const& writer, io::Path const& folder) {
  // A checkpoint with a damaged header fails owns(), but must be reported and not ignored.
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

bool has_work_to_keep(io::Deck const& deck, FolderWriter const& writer) {
  return deck.stored() != nullptr && (!deck.checkpoint().empty() || writer.owns(file::summary));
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

void require_room_for_files(RunContext const& context) {
  context.writer->require_writable(file::all);
  context.writer->require_writable(context.job.plan.files);
}

// Locks the folder, after making every check that is possible before it is created or locked.
void take_folder(RunContext const& context, WorkloadTypes const& types, Existing existing) {
  FolderWriter& writer = *context.writer;
  io::Deck const& deck = context.job.deck;
  if (writer.owns(file::sweep)) {
    throw InputError(context.folder.string() +
                     " holds a sweep. Go on with it by 'yoke sweep', or use another --out");
  }
  if (existing == Existing::refuse && writer.holds_run()) {
    throw InputError(context.folder.string() +
                     " already holds a run. Use --resume to go on with it, --force to replace it, "
                     "or another --out");
  }
  if (has_work_to_keep(deck, writer)) require_same_run(context.job, types, context.folder);
  if (deck.checkpoint().empty()) require_room_for_files(context);
  writer.lock();
}

void run_in_folder(RunContext const& context, WorkloadTypes const& types, Existing existing) {
  bool const leads = context.ranks.leads();
  auto const any_rank = [&](bool yes) { return context.ranks.sum(yes ? 1 : 0) > 0; };
  io::Path const& checkpoint = context.job.deck.checkpoint();
  if (leads) take_folder(context, types, existing);
  bool const replaces =
      any_rank(leads && checkpoint.empty() &&
               (context.writer->owns(file::checkpoint) || context.writer->owns(file::summary)));

  Loop loop(context);
  if (!checkpoint.empty()) loop.load(io::Hdf5Reader(checkpoint));
  if (leads && !checkpoint.empty() && !loop.done()) require_room_for_files(context);
  if (leads) context.job.announce();
  Json const summary = leads ? loop.earlier_summary() : Json();
  if (any_rank(!summary.is_null())) {
    if (leads) say("This run has already finished.");
    auto const missing = leads ? loop.missing_files(summary) : std::vector<std::string>();
    if (any_rank(!missing.empty()))
      context.ranks.together([&] { loop.write_again(missing, summary); });
    loop.raise_refusal(summary);
  } else {
    loop.run(replaces);
  }
  if (!leads) return;
  print(fmt::format("Report: {}\n", (context.folder / file::report).string()));
  if (std::string const failure = loop.failure(); !failure.empty())
    throw std::runtime_error(failure);
}

}  // namespace

void execute(io::Deck const& deck, WorkloadTypes const& types, io::Path const& folder,
             Existing existing, Allocation const& allocation, Monitor const& monitor) {
  StopScope const stop_scope(monitor.stop);
  MessageScope const message_scope(monitor.on_message);
  within_walltime(allocation, [&](Deadline& deadline) {
    execute(deck, types, folder, existing, allocation.ranks, deadline, monitor);
  });
}

void execute(io::Deck const& deck, WorkloadTypes const& types, io::Path const& folder,
             Existing existing, Ranks const& all, Deadline& deadline, Monitor const& monitor) {
  auto const no_device = transfer::missing_device();
  if (!no_device) ensure_kokkos();
  std::optional<Ranks> working;
  std::optional<FolderWriter> writer;
  all.together([&] {
    std::string stored;
    if (all.leads()) {
      writer.emplace(folder).accept_edited_deck(deck.file());
      if (existing == Existing::resume) stored = find_stored_deck(*writer, folder);
    }
    Job const job =
        read_job(with_stored_deck(deck, folder, all.allgather_text(stored)[0]), types, all);
    if (no_device) throw std::runtime_error(*no_device);
    working = working_ranks(job, all);
    if (!working) return;
    working->together([&] {
      job.require_runnable(*working);
      run_in_folder(
          {job, folder, writer ? &*writer : nullptr, *working, all.size(), deadline, monitor},
          types, existing);
    });
  });
}

Job rehearse(io::Deck const& deck, WorkloadTypes const& types, io::Path const& folder,
             Existing existing) {
  FolderWriter const writer(folder);
  io::Deck given = deck;
  try {
    if (existing == Existing::resume)
      given = with_stored_deck(deck, folder, find_stored_deck(writer, folder));
  } catch (InputError const&) {
    given = deck;  // A damaged checkpoint is no fault of the deck's. The run itself reports it.
  }
  Job job(std::move(given), types);
  job.require_runnable();
  if (has_work_to_keep(job.deck, writer)) require_same_run(job, types, folder);
  return job;
}

void within_walltime(Allocation const& allocation, std::function<void(Deadline&)> const& work) {
  Deadline deadline(allocation);
  try {
    work(deadline);
  } catch (Interrupted const& stop) {
    if (stop.signal != SIGALRM || allocation.ranks.sum(deadline.saw_progress ? 1 : 0) > 0) throw;
    throw std::runtime_error(
        fmt::format("the walltime of {:g} s is too short for this run to make progress. Give it a "
                    "longer --walltime",
                    allocation.walltime_seconds));
  }
}

}  // namespace yoke::run

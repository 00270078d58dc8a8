#include <CLI/CLI.hpp>

#include <cstdio>
#include <new>

#include "commands.hpp"
#include "io/text.hpp"
#include "process.hpp"

namespace {

using namespace yoke;

enum Status { done = 0, failed = 1, bad_input = 2, signalled = 128 };

// In C++20, CLI11 2.1 cannot tell a literal help text from a variable to set.
CLI::Option* add_flag(CLI::App& command, std::string const& name, std::string const& help) {
  return command.add_flag(name, help);
}

void add_assignments(CLI::App& command, std::vector<std::string>& assignments) {
  command.add_option("--set", assignments, "key=value, over the deck's; may be repeated")
      ->allow_extra_args(false);
}

void add_deck_options(CLI::App& command, app::DeckOptions& options) {
  command.add_option("deck", options.path, "A TOML file")->required();
  add_assignments(command, options.assignments);
}

struct DriveArguments {
  std::vector<std::string> policies;
  io::LiveInput input;
  neural::DriveOptions options;
};

CLI::App* add_drive(CLI::App& cli, DriveArguments& given) {
  auto* const drive =
      cli.add_subcommand("drive", "Answer lines of observations with lines of actions");
  drive
      ->add_option("policy", given.policies,
                   "A run's policy.json; the actions of several are averaged")
      ->required();
  auto* const input =
      drive->add_option("--input", given.input.path,
                        "A file, a named pipe or a serial device; by default standard input");
  drive->add_flag("--follow", given.input.follow, "At the end of the input, wait for more")
      ->needs(input);
  drive->add_option("--baud", given.input.baud, "Of a serial device");
  drive
      ->add_option("--columns", given.options.columns,
                   "A name or a number for each input, parted by commas")
      ->delimiter(',')
      ->allow_extra_args(false);
  drive->add_option("--record", given.options.record,
                    "A new file, which as --input gives the same actions again");
  drive
      ->add_option_function<std::string>(
          "--on-error", [&](std::string const& word) { given.options.hold = word == "hold"; },
          "At a broken line: stop (the default), or hold the last action")
      ->transform(CLI::IsMember({"stop", "hold"}, CLI::ignore_case));
  drive
      ->add_option("--deadline", given.options.deadline_microseconds,
                   "Microseconds; slower steps are counted")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  return drive;
}

void add_walltime(CLI::App& command, double& seconds) {
  command.add_option_function<std::string>(
      "--walltime",
      [&](std::string const& text) {
        seconds = io::parse_duration(text).value_or(0);
        if (seconds > 0 && seconds <= 1e9) return;
        throw CLI::ValidationError(
            "--walltime",
            io::excerpt(text) +
                " is no time such as 90 (seconds), 45m, 12h, 1:30:00 or 2-00:00:00, up to 1e9 s");
      },
      "Stop with a checkpoint before this time is up: seconds, 45m, 12h or 1:30:00");
}

// The options that `run` and `sweep` share.
struct RunArguments {
  std::string out;
  bool resume = false, force = false, no_mpi = false;
};

void add_run_options(CLI::App& command, RunArguments& given, run::Allocation& allocation,
                     std::string const& resuming) {
  command.add_option("--out", given.out, "The folder; by default runs/ and the deck's name");
  auto* const resume = command.add_flag("--resume", given.resume, resuming);
  command.add_flag("--force", given.force, "Replace what the folder holds")->excludes(resume);
  add_walltime(command, allocation.walltime_seconds);
  command.add_flag("--no-mpi", given.no_mpi, "Run alone, whatever launched this process");
}

CLI::App* add_replay(CLI::App& cli, std::string& policy, app::DeckOptions& deck,
                     app::ReplayOptions& options) {
  auto* const replay =
      cli.add_subcommand("replay", "Write an episode of a policy as a film or a table");
  replay->add_option("policy", policy, "A run's policy.json")->required();
  add_deck_options(*replay, deck);
  replay->add_option("--out", options.out, "A file that ends in .html, .gif or .csv")->required();
  replay
      ->add_option("--episode", options.episode,
                   "A test episode's number from 0, or best, median or worst")
      ->capture_default_str();
  replay->add_option("--engine", options.engine, "What plays a creature")
      ->transform(CLI::IsMember({"box2d", "batched"}, CLI::ignore_case))
      ->capture_default_str();
  replay->add_flag("--force", options.force, "Write over any file of that name");
  return replay;
}

int dispatch(int argc, char** argv, run::Allocation& allocation) {
  CLI::App cli("Simulation loops split between host and GPU, with the same bits everywhere.",
               "yoke");
  cli.set_version_flag("--version", YOKE_VERSION);
  cli.require_subcommand(0, 1);

  app::DeckOptions deck;
  RunArguments running;
  auto* const run = cli.add_subcommand("run", "Run a deck");
  add_deck_options(*run, deck);
  add_run_options(*run, running, allocation, "Go on from the folder's checkpoint");

  std::vector<std::string> axes;
  auto* const sweep = cli.add_subcommand("sweep", "Run a deck for each combination of some values");
  add_deck_options(*sweep, deck);
  sweep->add_option("--over", axes, "key=a,b,c or key=1..5; may be repeated")
      ->required()
      ->allow_extra_args(false);
  add_run_options(*sweep, running, allocation, "Go on from the folder's runs; this is the default");

  auto* const check =
      cli.add_subcommand("check", "Validate a deck; print it resolved, and its memory");
  add_deck_options(*check, deck);
  std::string picture;
  check->add_option("--draw", picture, "An SVG file, for a picture of the creature");

  std::string workload;
  auto* const init = cli.add_subcommand("init", "Print a commented deck with every key's default");
  init->add_option("workload", workload, app::workload_names())->required();
  add_assignments(*init, deck.assignments);

  std::vector<std::string> folders;
  std::string page;
  auto* const compare =
      cli.add_subcommand("compare", "Say whether runs agree, or lay them over each other");
  compare->add_option("folders", folders, "Two runs' folders, or more")
      ->required()
      ->expected(2, 10'000);
  compare->add_option("--report", page, "An HTML file, for their histories and differing keys");

  DriveArguments driving;
  auto* const drive = add_drive(cli, driving);

  std::string policy;
  std::string name = "policy";
  auto* const to_c = cli.add_subcommand("export", "Print a policy as a C header");
  to_c->add_option("policy", policy, "A run's policy.json")->required();
  to_c->add_option("--name", name, "What its identifiers start with")->capture_default_str();

  std::vector<std::string> changes;
  auto* const evaluate =
      cli.add_subcommand("evaluate", "Score a policy on a deck's task, and on changes of it");
  evaluate->add_option("policy", policy, "A run's policy.json")->required();
  add_deck_options(*evaluate, deck);
  evaluate
      ->add_option("--case", changes,
                   "key=value;... to try in place of the usual changes; may be repeated")
      ->allow_extra_args(false);
  evaluate->add_option_function<std::string>(
      "--episodes",
      [&](std::string const& count) {
        deck.assignments.push_back("evolve.test_episodes=" + count);
      },
      "For each case; by default evolve.test_episodes");
  auto* const json = add_flag(*evaluate, "--json", "Print JSON, and no table");

  app::ReplayOptions replaying;
  auto* const replay = add_replay(cli, policy, deck, replaying);

  auto* const info = cli.add_subcommand("info", "Print the backend, device, threads and versions");

  try {
    cli.parse(argc, argv);
  } catch (CLI::ParseError const& error) {
    if ((*run || *sweep) && !running.no_mpi) allocation.ranks = run::Ranks::launched({});
    if (!allocation.ranks.leads()) return error.get_exit_code() == 0 ? done : bad_input;
    return cli.exit(error) == 0 ? done : bad_input;
  }

  if (*run || *sweep) {
    app::restart_with_short_spins(argv);
    io::Path folder = running.out;
    if (folder.empty()) folder = "runs" / io::Path(deck.path).stem() += *sweep ? "-sweep" : "";
    if (!running.no_mpi) allocation.ranks = run::Ranks::launched(absolute(folder).string());
    run::Existing const existing = running.force              ? run::Existing::replace
                                   : running.resume || *sweep ? run::Existing::resume
                                                              : run::Existing::refuse;
    *sweep ? app::sweep(deck, axes, folder, existing, allocation)
           : app::run(deck, folder, existing, allocation);
  } else if (*check) {
    app::check(deck, picture);
  } else if (*init) {
    app::init(workload, deck.assignments);
  } else if (*compare) {
    return app::compare(folders, page) ? done : failed;
  } else if (*drive) {
    app::drive(driving.policies, driving.input, driving.options);
  } else if (*to_c) {
    app::export_policy(policy, name);
  } else if (*evaluate) {
    app::evaluate(policy, deck, changes, json->count() > 0);
  } else if (*replay) {
    app::replay(policy, deck, replaying);
  } else if (*info) {
    app::info();
  } else {
    std::fputs(cli.help().c_str(), stderr);
    return bad_input;
  }
  return done;
}

}  // namespace

int main(int argc, char** argv) {
  run::Allocation allocation;
  auto const complain = [&](char const* message, Status status) {
    if (allocation.ranks.leads()) std::fprintf(stderr, "yoke: %s\n", message);
    return status;
  };
  try {
    int const status = dispatch(argc, argv, allocation);
    if (std::fflush(stdout) == 0) return status;
    std::perror("yoke: cannot write to standard output");
    return failed;
  } catch (Interrupted const& stop) {
    return signalled + stop.signal;
  } catch (InputError const& error) {
    return complain(error.what(), bad_input);
  } catch (std::bad_alloc const&) {
    return complain("out of memory", failed);
  } catch (std::exception const& error) {
    return complain(error.what(), failed);
  }
}

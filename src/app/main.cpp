#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <cstdio>
#include <new>

#include "commands.hpp"
#include "yoke/core/error.hpp"
#include "yoke/core/stop.hpp"
#include "yoke/core/threads.hpp"

namespace {

using namespace yoke;

enum Status { done = 0, failed = 1, bad_input = 2, signalled = 128 };

void add_deck_options(CLI::App& command, app::DeckOptions& options) {
  command.add_option("deck", options.path, "A TOML file")->required();
  command.add_option("--set", options.assignments, "key=value, over the deck's; may be repeated")
      ->allow_extra_args(false);
}

int dispatch(int argc, char** argv) {
  CLI::App cli("Simulation loops split between host and GPU, with the same bits everywhere.",
               "yoke");
  cli.set_version_flag("--version", YOKE_VERSION);
  cli.require_subcommand(0, 1);

  app::DeckOptions deck;
  std::string out;
  auto* const run = cli.add_subcommand("run", "Run a deck");
  add_deck_options(*run, deck);
  run->add_option("--out", out, "The run's folder; by default runs/ and the deck's name");
  auto* const resume = run->add_flag("--resume", "Go on from the folder's checkpoint");
  auto* const force = run->add_flag("--force", "Replace the run in the folder")->excludes(resume);

  auto* const check =
      cli.add_subcommand("check", "Validate a deck; print it resolved, and its memory");
  add_deck_options(*check, deck);

  std::string workload;
  auto* const init = cli.add_subcommand("init", "Print a commented deck with every key's default");
  init->add_option("workload", workload, app::workload_names())->required();

  std::vector<std::string> folders;
  auto* const compare =
      cli.add_subcommand("compare", "Say whether two runs agree, and their speeds");
  compare->add_option("folders", folders, "Two runs' folders")->required()->expected(2);

  std::string policy;
  auto* const drive =
      cli.add_subcommand("drive", "Answer lines of observations with lines of actions");
  drive->add_option("policy", policy, "A run's policy.json")->required();

  auto* const info = cli.add_subcommand("info", "Print the backend, device, threads and versions");

  try {
    cli.parse(argc, argv);
  } catch (CLI::ParseError const& error) {
    return cli.exit(error) == 0 ? done : bad_input;
  }

  if (*run) {
    restart_with_short_spins(argv);
    app::run(deck, out,
             *resume  ? run::Existing::resume
             : *force ? run::Existing::replace
                      : run::Existing::refuse);
  } else if (*check) {
    app::check(deck);
  } else if (*init) {
    app::init(workload);
  } else if (*compare) {
    return app::compare(folders[0], folders[1]) ? done : failed;
  } else if (*drive) {
    app::drive(policy);
  } else if (*info) {
    app::info();
  } else {
    std::fputs(cli.help().c_str(), stderr);
    return bad_input;
  }
  return done;
}

int complain(char const* message, Status status) {
  std::fprintf(stderr, "yoke: %s\n", message);
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    int const status = dispatch(argc, argv);
    if (std::fflush(stdout) == 0) return status;
    std::perror("yoke: cannot write to standard output");
    return failed;
  } catch (Interrupted const&) {
    return signalled + stop_signal();
  } catch (InputError const& error) {
    return complain(error.what(), bad_input);
  } catch (std::bad_alloc const&) {
    return complain("out of memory", failed);
  } catch (std::exception const& error) {
    return complain(error.what(), failed);
  }
}

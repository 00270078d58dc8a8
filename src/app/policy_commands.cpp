#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <iostream>

#include "commands.hpp"
#include "io/signed_file.hpp"
#include "io/text.hpp"
#include "process.hpp"
#include "workloads/evolve/commands.hpp"

namespace yoke::app {
namespace {

constexpr int evaluation_format = 1;

void print_json(std::vector<evolve::Evaluation> const& evaluations) {
  run::Json all = {{"format", evaluation_format}, {"cases", run::Json::array()}};
  for (auto const& one : evaluations) {
    all["cases"].push_back({{"change", one.change},
                            {"episodes", one.episodes},
                            {"mean", one.mean},
                            {"band", one.band},
                            {"fall_rate", one.fall_rate},
                            {"broken_episodes", one.broken},
                            {"identical_episodes", one.identical}});
  }
  fmt::print("{}\n", all.dump(2, ' ', false, run::Json::error_handler_t::replace));
}

void print_table(std::vector<evolve::Evaluation> const& evaluations) {
  fmt::print("{:>10} {:>9} {:>10} {:>6} {:>9}  {}\n", "mean", "± 95%", "change", "falls",
             "episodes", "case");
  int const decimals = std::abs(evaluations[0].mean) <= 1 ? 4 : 2;
  for (auto const& one : evaluations) {
    fmt::print("{1:10.{0}f} {2:9.{0}f} {3:+10.{0}f} {4:5.0f}% {5:9}  {6}{7}\n", decimals, one.mean,
               one.band, one.mean - evaluations[0].mean, 100 * one.fall_rate, one.episodes,
               one.change.empty() ? "the deck as it stands" : one.change,
               one.broken > 0  ? fmt::format(" ({} broken)", one.broken)
               : one.identical ? " (its episodes are identical)"
                               : "");
  }
  fmt::print("± is half of the mean's 95% confidence interval.\n");
}

evolve::ReplayFormat format_of(std::string const& out) {
  std::string const kind = io::lower_case(io::Path(out).extension().string());
  if (kind == ".html" || kind == ".htm") return evolve::ReplayFormat::html;
  if (kind == ".gif") return evolve::ReplayFormat::gif;
  if (kind == ".csv") return evolve::ReplayFormat::csv;
  throw InputError("--out is " + io::excerpt(out) + "; it must end in .html, .gif or .csv");
}

}  // namespace

void drive(std::vector<std::string> const& policies, io::LiveInput const& input,
           neural::DriveOptions options) {
  options.joins_midway = io::is_serial(input);
  std::ios::sync_with_stdio(false);
  StopScope const scope(catch_command_signals());
  std::vector<neural::Policy> read(policies.size());
  std::transform(policies.begin(), policies.end(), read.begin(), neural::read_policy);
  auto const report =
      neural::drive(std::move(read), io::open_live(input), std::cout, std::cerr, options);
  if (report.steps > 0) {
    fmt::print(stderr,
               "{} steps, {} of them broken. Latency: median {:.1f} us, 99th percentile {:.1f} us, "
               "{} over the deadline of {} us.\n",
               report.steps, report.broken, report.median_microseconds, report.p99_microseconds,
               report.missed, options.deadline_microseconds);
  }
  if (report.interrupted) throw_if_stopped();
}

void export_policy(std::string const& policy, std::string const& name) {
  fmt::print("{}", neural::policy_header(neural::read_policy(policy), name));
}

void evaluate(std::string const& policy, DeckOptions const& deck,
              std::vector<std::string> const& changes, bool as_json) {
  StopScope const scope(catch_command_signals());
  auto const evaluations = evolve::evaluate(neural::read_policy(policy), read_deck(deck), changes);
  for (auto const& warning : evaluations[0].warnings) fmt::print(stderr, "Warning: {}\n", warning);
  as_json ? print_json(evaluations) : print_table(evaluations);
}

void replay(std::string const& policy, DeckOptions const& deck, ReplayOptions const& options) {
  StopScope const scope(catch_command_signals());
  evolve::ReplayRequest const request = {format_of(options.out), options.episode,
                                         options.engine == "batched"};
  auto const played = evolve::replay(neural::read_policy(policy), read_deck(deck), request);
  for (auto const& warning : played.warnings) fmt::print(stderr, "Warning: {}\n", warning);
  options.force
      ? io::replace_text(options.out, played.file)
      : io::replace_own_file(options.out, played.file, "Give --out a new name, or use --force");
  fmt::print("{}\nReplay: {}\n", played.story, options.out);
}

}  // namespace yoke::app

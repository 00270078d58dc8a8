#include "recording_settings.hpp"

#include <algorithm>
#include <cfloat>

#include "io/text.hpp"

namespace yoke::engines {

RecordingSettings read_recording_settings(io::Deck& deck) {
  RecordingSettings settings;
  auto const file =
      deck.paths("task.file", 1, "A CSV file with a header, and a row for each moment.");
  if (!file.empty()) settings.file = file[0];
  settings.targets = deck.words("task.targets", "The columns that the controller is to give.");
  settings.inputs = deck.words(
      "task.inputs",
      "Those that it sees; []: all other numbers, except constants, clocks and counters.", {},
      io::OnResume::free);
  // A stored deck without task.time and task.missing is from a run that used its rows unchanged.
  io::Deck const* const stored = deck.stored();
  std::vector<std::string> usual = {"auto"};
  if (stored != nullptr && stored->has("task.file") && !stored->has("task.time")) usual.clear();
  settings.time = deck.words(
      "task.time",
      "The clock's column, or a date's and a time's; \"auto\": find it; []: there is none.", usual);
  if (settings.time.size() > 2) deck.refuse("task.time", "one column, or a date's and a time's");
  for (std::string const& word : deck.words(
           "task.missing", "Numbers that stand for no reading; \"auto\": find codes such as -9999.",
           usual)) {
    auto const number = io::parse_number(word);
    if (number) {
      settings.missing.push_back(
          static_cast<float>(std::clamp<double>(*number, -FLT_MAX, FLT_MAX)));
    } else if (io::lower_case(word) == "auto") {
      settings.find_missing = true;
    } else {
      deck.refuse("task.missing", "a list of numbers, with or without \"auto\"");
    }
  }
  deck.bind("task.validation", settings.validation, {0.001, 0.45},
            "The share of the rows, after those for training, that chooses the champion.");
  deck.bind("task.held_out", settings.held_out, {0.001, 0.5},
            "The last share of the rows, which scores it.");
  deck.bind("task.window", settings.window, {settings.automatic, 1'000'000},
            "The scored rows of an episode; -1: as many as task.warm_up, and at least 100.");
  if (settings.window == 0) deck.refuse("task.window", "1 or more, or -1 to choose");
  deck.bind("task.warm_up", settings.warm_up, {settings.automatic, 1'000'000},
            "The rows that it reads before those, from an empty state; -1: six time constants of "
            "the targets.");
  deck.bind("task.start_from_baseline", settings.starts_from_baseline,
            "A gru starts as the least-squares model of the targets.");
  for (char const* const key : {"evolve.validation_episodes", "evolve.test_episodes"})
    deck.mark_unused(key, "windows cover a recorded task's rows");
  deck.mark_unused("controller.variance_floor", "a recorded task is scaled by its training rows");
  return settings;
}

}  // namespace yoke::engines

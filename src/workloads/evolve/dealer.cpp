#include "dealer.hpp"

#include "yoke/core/stopwatch.hpp"

namespace yoke::evolve {
namespace {

// An outcome as it travels. Its reward's terms follow in a list of their own.
struct Played {
  int trial, steps, end_condition, terms;
  physics::Ending ending;
  double reward;
  std::uint64_t fingerprint;
};

}  // namespace

Dealer::Dealer(Setup const& setup, run::Ranks ranks)
    : setup_(setup), ranks_(std::move(ranks)), hand_(ranks_.least(setup.config.schedule.slots)) {}

std::vector<Outcome> Dealer::play(Population& population, Controllers& controllers,
                                  std::vector<Trial> const& trials, RolloutTime& time) const {
  if (ranks_.size() == 1) return play_own(population, controllers, trials, 0, time);

  // In turn, since neighbouring trials tend to be alike in length. A recording's are all alike.
  std::vector<int> const players =
      setup_.source.on_device() ? std::vector{ranks_.rank()} : ranks_.on_this_node();
  std::vector<int> numbers;
  std::vector<Trial> part;
  for (std::size_t round = 0; round < trials.size(); round += ranks_.size()) {
    for (int const rank : players) {
      if (round + rank >= trials.size()) break;
      numbers.push_back(static_cast<int>(round + rank));
      part.push_back(trials[round + rank]);
    }
  }
  auto const player = std::find(players.begin(), players.end(), ranks_.rank()) - players.begin();
  auto const own = play_own(population, controllers, part, static_cast<int>(player), time);

  Stopwatch const clock;
  std::vector<Played> played;
  std::vector<double> terms;
  std::vector<int> rows;
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (own[i].ending == physics::Ending::none) continue;
    Outcome const& one = own[i];
    played.push_back({numbers[i], one.steps, one.end_condition,
                      static_cast<int>(one.reward_terms.size()), one.ending, one.reward,
                      one.fingerprint});
    terms.insert(terms.end(), one.reward_terms.begin(), one.reward_terms.end());
    if (part[i].tally != Question::no_tally) rows.push_back(part[i].tally);
  }
  std::vector<Outcome> outcomes(trials.size());
  // Only judging has terms, and most generations have none of that.
  played = ranks_.joined(played);
  if (std::any_of(played.begin(), played.end(), [](Played const& one) { return one.terms > 0; }))
    terms = ranks_.joined(terms);
  auto term = terms.begin();
  for (Played const& one : played) {
    outcomes[one.trial] = {
        one.reward,     one.steps, one.ending, one.end_condition, {term, term + one.terms},
        one.fingerprint};
    term += one.terms;
  }
  trade_tallies(population, rows);
  time.waiting += clock.seconds();
  return outcomes;
}

std::vector<Outcome> Dealer::play_own(Population& population, Controllers& controllers,
                                      std::vector<Trial> const& trials, int player,
                                      RolloutTime& time) const {
  Stopwatch const clock;
  if (setup_.source.on_device()) {
    auto outcomes = trials.empty() ? std::vector<Outcome>() : population.read(trials);
    time.networks += clock.seconds();
    return outcomes;
  }
  if (ranks_.size() == 1) return roll_out(setup_.task(), controllers, trials, time);
  Table const table{player, static_cast<int>(ranks_.on_this_node().size()), hand_,
                    ranks_.node_counter()};
  time.waiting += clock.seconds();
  return roll_out(setup_.task(), controllers, trials, table, time);
}

void Dealer::trade_tallies(Population& population, std::vector<int> const& rows) const {
  std::vector<int> const all_rows = ranks_.joined(rows);
  if (all_rows.empty()) return;
  std::vector<double> tallies = population.tallies();
  std::size_t const width = tallies.size() / setup_.config.training_episodes();
  std::vector<double> mine(rows.size() * width);
  for (std::size_t i = 0; i < rows.size(); ++i)
    std::copy_n(tallies.data() + rows[i] * width, width, mine.data() + i * width);
  std::vector<double> const all = ranks_.joined(mine);
  for (std::size_t i = 0; i < all_rows.size(); ++i)
    std::copy_n(all.data() + i * width, width, tallies.data() + all_rows[i] * width);
  population.set_tallies(tallies);
}

}  // namespace yoke::evolve

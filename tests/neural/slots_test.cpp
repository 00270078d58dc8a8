#include "neural/slots.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "neural/batch_launcher.hpp"
#include "neural/persistent_kernel.hpp"
#include "support/samples.hpp"

namespace yoke::neural {
namespace {

// Slots beside a host Controller each. Slot i has genome i % genome_count and tally i.
class Bench {
 public:
  Bench(Shape const& shape, int count)
      : slots_(exec_, shape, count), sums_(2UL * count * shape.inputs), order_(count) {
    constexpr int genome_count = 3;
    Policy policy = test::random_policy(random_, shape);
    std::vector<Controller> kinds;
    std::vector<float> genes;
    for (int i = 0; i < genome_count; ++i) {
      policy.genome = test::random_policy(random_, shape).genome;
      genes.insert(genes.end(), policy.genome.begin(), policy.genome.end());
      kinds.emplace_back(policy);
    }
    for (int slot = 0; slot < count; ++slot) controllers_.push_back(kinds[slot % genome_count]);
    std::iota(order_.begin(), order_.end(), 0);

    DeviceMatrix<float> const genomes("yoke::test::genomes", genome_count, shape.genes());
    DeviceVector<float> const mean("yoke::test::mean", shape.inputs);
    DeviceVector<float> const scale("yoke::test::scale", shape.inputs);
    to_device(exec_, genomes, genes);
    to_device(exec_, mean, policy.mean);
    to_device(exec_, scale, policy.scale);
    networks_ = {shape, genomes, mean, scale,
                 DeviceMatrix<double>("yoke::test::tallies", count, 2 * shape.inputs)};
  }

  // Two episodes, so that the second must clear what the first left.
  template <class Answer>
  void expect_the_hosts_bits_from(Answer const& answer_all) {
    SCOPED_TRACE(test::describe(networks_.shape));
    for (int const step : {0, 1, 0, 1, 2}) {
      auto const expected = post(step);
      std::shuffle(order_.begin(), order_.end(), random_);
      answer_all(static_cast<int>(order_.size()));
      for (int const slot : order_) {
        float const* const answer = slots_.answer(slot);
        ASSERT_NE(answer, nullptr);
        ASSERT_EQ(std::vector(answer, answer + slots_.outputs), expected[slot]) << step;
      }
    }
    EXPECT_EQ(to_host(exec_, networks_.observation_stats), sums_);
  }

  void expect_the_hosts_bits(int team_size) {
    expect_the_hosts_bits_from([&](int count) {
      forward(exec_, networks_, slots_, order_.data(), count, team_size);
      exec_.fence();  // The answers are read next.
    });
  }

  // In two unequal cohorts, so that the second finds what the first left in the parcel.
  void expect_the_hosts_bits_by(Route route) {
    BatchLauncher launcher(slots_, route);
    launcher.use(networks_);
    expect_the_hosts_bits_from([&](int count) {
      launcher.send(order_.data(), count - 2);
      wait_until([&] { return launcher.ready(); });
      launcher.send(&order_[count - 2], 2);
      launcher.synchronize();
    });
  }

  // With `lapses`, the kernel is left to leave by itself between steps.
  void expect_the_hosts_bits_from_a_resident(bool lapses) {
    PersistentKernel persistent(slots_);
    persistent.use(networks_);
    int steps = 0;
    expect_the_hosts_bits_from([&](int /*count*/) {
      for (int const slot : order_) persistent.ring(slot);
      wait_until([&] {
        persistent.keep_alive();
        return std::all_of(order_.begin(), order_.end(),
                           [&](int slot) { return slots_.answer(slot) != nullptr; });
      });
      if (lapses) Kokkos::fence();
      if (++steps % 3 == 2) persistent.stop();
    });
  }

 private:
  template <class Condition>
  static void wait_until(Condition const& met) {
    for (Backoff backoff; !met() && backoff.seconds() < 20;) backoff.pause();
  }

  std::vector<std::vector<float>> post(int step) {
    int const inputs = networks_.shape.inputs;
    if (step == 0) std::fill(sums_.begin(), sums_.end(), 0);
    std::vector<std::vector<float>> expected;
    for (int slot = 0; slot < static_cast<int>(order_.size()); ++slot) {
      auto const observation = test::uniform_values(random_, inputs, -1, 1);
      std::copy(observation.begin(), observation.end(), slots_.observation(slot));
      slots_.post(slot, {slot % networks_.genomes.extent_int(0), slot, step});
      EXPECT_EQ(slots_.answer(slot), nullptr);
      if (step == 0) controllers_[slot].reset();
      expected.push_back(controllers_[slot].act(observation));
      for (int i = 0; i < inputs; ++i) {
        sums_[2 * slot * inputs + i] += observation[i];
        sums_[(2 * slot + 1) * inputs + i] += double{observation[i]} * observation[i];
      }
    }
    return expected;
  }

  Exec exec_;
  std::mt19937 random_{4};
  Networks networks_;
  Slots slots_;
  std::vector<Controller> controllers_;
  std::vector<double> sums_;
  std::vector<int> order_;
};

TEST(Slots, TeamsGiveTheHostsBits) {
  for (Shape const& shape : test::awkward_shapes()) Bench(shape, 5).expect_the_hosts_bits(0);
}

// On the host, only a team of several threads shows a missing barrier.
TEST(Slots, TheTeamsSizeChangesNothing) {
  int const size = device_is_host ? std::min(Exec().concurrency(), 2) : 32;
  for (Cell const cell : {Cell::rnn, Cell::gru, Cell::lstm}) {
    Bench({cell, 24, 43, 4}, 3).expect_the_hosts_bits(size);
  }
}

TEST(Slots, MoreSlotsThanOneLaunchHolds) {
  Bench({Cell::rnn, 3, 2, 1}, 1100).expect_the_hosts_bits(0);
}

TEST(Slots, EveryRouteGivesTheHostsBits) {
  for (Transfer const transfer : {Transfer::mapped, Transfer::pinned, Transfer::pageable}) {
    for (Launch const launch : {Launch::step, Launch::graph}) {
      Bench({Cell::lstm, 24, 43, 4}, 7).expect_the_hosts_bits_by({transfer, launch});
      Bench({Cell::rnn, 77, 5, 40}, 600).expect_the_hosts_bits_by({transfer, launch});
    }
  }
}

TEST(Slots, APersistentKernelGivesTheHostsBitsAndLeavesByItself) {
  Bench({Cell::lstm, 24, 43, 4}, 7).expect_the_hosts_bits_from_a_resident(true);
  Bench({Cell::gru, 24, 9, 4}, 3000).expect_the_hosts_bits_from_a_resident(false);
}

TEST(Slots, TheLargestNetwork) {
  Bench({Cell::lstm, 24, max_hidden, 4}, 1).expect_the_hosts_bits(0);
}

}  // namespace
}  // namespace yoke::neural

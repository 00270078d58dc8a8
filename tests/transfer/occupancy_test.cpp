#include "transfer/occupancy.hpp"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

namespace yoke::transfer {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Optional;

std::map<int, MultiprocessorLimits> published_limits() {
  std::map<int, MultiprocessorLimits> cards;
  std::ifstream table(std::filesystem::path(__FILE__).replace_filename("cards.txt"));
  for (std::string line; std::getline(table, line);) {
    int capability = 0;
    int threads = 0;
    int blocks = 0;
    int kilobytes = 0;
    if (std::istringstream(line) >> capability >> threads >> blocks >> kilobytes)
      cards[capability] = {threads, blocks, 1024 * kilobytes};
  }
  EXPECT_EQ(cards.size(), 9U);
  return cards;
}

TEST(Occupancy, LaunchBoundsKnowEachCardsThreads) {
  for (auto const& [capability, card] : published_limits()) {
    EXPECT_EQ(resident_threads_of(capability), card.threads) << capability;
    EXPECT_LE(assured_resident_threads, card.threads) << capability;
  }
}

TEST(Occupancy, TheTeamsFitAndOneMoreWouldNot) {
  for (auto const& [capability, card] : published_limits()) {
    for (int const threads : {32, 64, 256, 512, 1024}) {
      // Kokkos allows a team 48 KB, of which it takes some itself.
      int const own = 8 * (threads + 2);
      for (int const scratch : {0, 5000, 24'000, 48 * 1024 - own}) {
        auto const fit = [&, limits = card](int teams) {
          return teams * threads <= limits.threads && teams <= limits.teams &&
                 teams * (scratch + own + 1024) <= limits.scratch_bytes;
        };
        int const teams = resident_teams(card, threads, scratch);
        EXPECT_TRUE(teams >= 1 && fit(teams) && !fit(teams + 1))
            << capability << ": " << teams << " of " << threads << " with " << scratch;
      }
    }
  }
}

TEST(Occupancy, OnlyTheLargeCardsHoldTwoTeamsOf1024) {
  for (auto const& [capability, card] : published_limits()) {
    bool const large = capability % 10 == 0 && capability != 120;
    EXPECT_EQ(resident_teams(card, 1024, 32'000), large ? 2 : 1) << capability;
  }
}

TEST(Occupancy, ACardThatCannotRunTheKernelsIsNamed) {
  EXPECT_THAT(card_mismatch("Tesla T4", 75, 90),
              Optional(AllOf(HasSubstr("Tesla T4"), HasSubstr("9.0"), HasSubstr("ends in 75"))));
  EXPECT_THAT(card_mismatch("Tesla P100", 60, 60), Optional(HasSubstr("openmp")));
  EXPECT_FALSE(card_mismatch("L4", 89, 89));
  EXPECT_FALSE(card_mismatch("L4", 89, 80));
}

}  // namespace
}  // namespace yoke::transfer

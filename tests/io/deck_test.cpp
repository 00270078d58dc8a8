#include "yoke/io/deck.hpp"

#include <fmt/core.h>
#include <rapidcheck.h>

#include <cmath>

#include "support/files.hpp"

namespace yoke::io {
namespace {

using test::is_refused_with;

Deck declared(Deck deck) {
  deck.choice("kind", std::nullopt, {"slow", "fast"}, "");
  deck.integer("box.count", 3, {1, 10'000'000}, "");
  deck.real("box.rate", 0.5, {-1e300, 1e300}, "", OnResume::free);
  deck.flag("lid.open", false, "");
  deck.refuse_unknown_keys();
  return deck;
}

std::string resolved(std::string const& text) { return declared({text, "a.toml"}).resolved(); }

auto reading(std::string const& text) {
  return [text] { resolved(text); };
}

TEST(Deck, FillsInDefaults) {
  EXPECT_EQ(resolved("kind = 'fast'"),
            "kind = \"fast\"\n\n[box]\ncount = 3\nrate = 0.5\n\n[lid]\nopen = false\n");
}

TEST(Deck, ReadsWhatPeopleTypeAsTheCleanForm) {
  EXPECT_EQ(resolved("\xEF\xBB\xBFKind = ' FAST'\r\n\r\n[BOX]\r\ncount = 5e6\r\nRate = 2\r\n"),
            resolved("kind = 'fast'\nbox.count = 5_000_000\nbox.rate = 2.0"));
}

TEST(Deck, NamesThePlaceTheKeyTheValueAndWhatIsAllowed) {
  EXPECT_THAT(reading("kind = 'fast'\n[box]\ncount = 0"),
              is_refused_with("a.toml:3", "box.count is 0", "from 1 to 10000000"));
  EXPECT_THAT(reading("kind = 'fast'\nbox.count = 2.5"), is_refused_with("2.5", "whole number"));
  EXPECT_THAT(reading("kind = 'fast'\nbox.rate = nan"), is_refused_with("box.rate is nan"));
  EXPECT_THAT(reading("kind = 'fast'\nbox.rate = [1]"), is_refused_with("box.rate is a list"));
  EXPECT_THAT(reading("kind = 'fast'\nlid.open = 1"), is_refused_with("true or false"));
  EXPECT_THAT(reading("kind = 'quick'"), is_refused_with("quick", R"("slow" or "fast")"));
  EXPECT_THAT(reading("\nkind = fast"), is_refused_with("a.toml:2", "not TOML"));
  EXPECT_THAT(reading("kind = 'fast'\nKIND = 'slow'"), is_refused_with("also set at"));
}

TEST(Deck, SuggestsTheKeyThatWasMeant) {
  EXPECT_THAT(reading("kind = 'fast'\nbox.cuont = 2"), is_refused_with("a.toml:2", "box.count?"));
  EXPECT_THAT(reading("kind = 'fast'\nbox.open = true"), is_refused_with("lid.open?"));
  EXPECT_THAT(reading("knid = 'fast'"), is_refused_with("kind is missing", "knid"));
}

TEST(Deck, SetTakesValuesAndBareWords) {
  Deck deck("kind = 'fast'\nbox.count = 9", "a.toml");
  deck.set("kind=slow");
  deck.set("box.count = 1_000");
  EXPECT_EQ(declared(deck).resolved(), resolved("kind = 'slow'\nbox.count = 1000"));
  EXPECT_THAT([&] { deck.set("box.count"); }, is_refused_with("key=value"));
}

TEST(Deck, OnlyFixedKeysConflict) {
  Deck const earlier = declared({"kind = 'fast'", "a.toml"});
  EXPECT_EQ(declared({"kind = 'fast'\nbox.rate = 7", "b"}).conflict_with(earlier), std::nullopt);
  EXPECT_EQ(declared({"kind = 'fast'\nbox.count = 7", "b"}).conflict_with(earlier),
            "box.count was 3 and is now 7");
}

TEST(Deck, AResolvedNumberReadsBackToTheBit) {
  EXPECT_TRUE(rc::check([](std::int32_t digits, std::int8_t exponent) {
    double const rate = std::ldexp(digits / 7.0, exponent);
    Deck again(resolved(fmt::format("kind = 'fast'\nbox.rate = {:.17e}", rate)), "b.toml");
    RC_ASSERT(again.real("box.rate", NAN, {-1e300, 1e300}, "") == rate);
  }));
}

}  // namespace
}  // namespace yoke::io

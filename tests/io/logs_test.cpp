#include <gmock/gmock.h>

#include <cmath>

#include "io/headings.hpp"
#include "io/timestamps.hpp"

namespace yoke::io {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Headings, AUnitMayBeLeftOutButNotChanged) {
  std::vector<std::string> const headings = {
      "Temp (C)", "q[0]", "q[1] (rad)", "pos(x)", "pos(y)", "RH, % (LGR S/N: 1, SEN S/N: 2)"};
  EXPECT_THAT(find_heading(headings, "temp"), ElementsAre(0));
  EXPECT_THAT(find_heading(headings, "TEMP [\u00b0C]"), ElementsAre(0));
  EXPECT_THAT(find_heading(headings, "temp (F)"), IsEmpty());
  EXPECT_THAT(find_heading(headings, "q[1]"), ElementsAre(2));
  EXPECT_THAT(find_heading(headings, "q"), IsEmpty());
  EXPECT_THAT(find_heading(headings, "pos(y)"), ElementsAre(4));
  EXPECT_THAT(find_heading(headings, "pos"), ElementsAre(3, 4));
  EXPECT_THAT(find_heading(headings, "RH, % (LGR S/N: 7, SEN S/N: 8)"), ElementsAre(5));
  EXPECT_THAT(find_heading({"a", "Au\337en"}, "Au\uFFFDen"), ElementsAre(1));
}

TEST(Timestamps, EachSpellingGivesTheSameMoment) {
  constexpr double moment = 1'742'911'230;  // 2025-03-25 14:00:30 UTC
  for (char const* const text :
       {"2025-03-25 14:00:30", "2025-03-25T15:00:30.000+01:00", "2025-03-25T14:00:30Z",
        "03/25/25 02:00:30 PM", "25.03.2025 14:00:30,0", "25-Mar-2025 14:00:30",
        "Mar 25, 2025 2:00:30 pm", "Tue Mar 25 14:00:30 2025", "20250325140030"}) {
    EXPECT_THAT(parse_timestamp(text, true).value_or(Timestamp()).seconds,
                testing::Contains(moment))
        << text;
  }
  EXPECT_EQ(parse_timestamp("12:00:01 AM", false).value().seconds[0], 1);
  for (char const* const text : {"", "12.5", "1e5", "-3", "north", "20250325", "40/40/40"})
    EXPECT_FALSE(parse_timestamp(text, false)) << text;
}

}  // namespace
}  // namespace yoke::io

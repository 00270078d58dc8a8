#include "support/files.hpp"
#include "workloads/tasep/config.hpp"

namespace yoke::tasep {
namespace {

using test::is_refused_with;

std::vector<float> rates_of(std::string const& text, int sites = 3) {
  test::TemporaryFile const file;
  io::write_text(file.path, text);
  return read_rates(file.path, sites);
}

auto reading(std::string const& text, int sites = 3) {
  return [=] { rates_of(text, sites); };
}

TEST(TasepRates, ReadAsSpreadsheetsAndPeopleSaveThem) {
  for (char const* text : {
           "0.5\n1\n0.25",
           "0.5,1,0.25\n",
           "1,0.5\n2,1\n3,0.25\n",
           "0  0.5\n1  1\n2  2.5e-1\n",
           "\xEF\xBB\xBFSite,Rate\r\n1,0.5\r\n2,1\r\n3,0.25\r\n,\r\n",
           "Rates, 2024;\r;\rSITE;RATE (1/s)\r1;0,5\r2;1\r\r3;0,25\r",
           "rate\n0,5\n1\n0,25\n",
           "My rates\n\nspeed\n0.5\n1\n0.25\n# the end; really\n",
           "codon\trate\tnote\nAAA\t.5\t\"slow,\n\"\"very\"\"\"\nCCC\t+1\nGGG\t\"0.25\"\tx\n",
           "\"site\",\"rate\"\n\"1\",\"0,5\"\n\"2\",\"1\"\n\"3\",\"0,25\"\n",
       }) {
    EXPECT_EQ(rates_of(text), (std::vector{0.5F, 1.0F, 0.25F})) << text;
  }
}

TEST(TasepRates, WhatIsWrongOrAmbiguousIsRefusedByLine) {
  EXPECT_THAT(reading("1\n-2\n3"), is_refused_with(":2:", "-2", "from 0"));
  EXPECT_THAT(reading("rate\n1\nnan\n3"), is_refused_with(":3:", "nan"));
  EXPECT_THAT(reading("O.5\n1\n1"), is_refused_with(":1:", "O.5", "not a number"));
  EXPECT_THAT(reading("1\n1\n1", 5), is_refused_with("3 rates", "tasep.sites is 5"));
  EXPECT_THAT(reading("site,rate\n1,1\n2,\n3,1"), is_refused_with(":3:", "empty"));
  EXPECT_THAT(reading("site,rate\n1,1\n3,1\n2,1"), is_refused_with(":3:", "site 3 where site 2"));
  EXPECT_THAT(reading("0,5\n0,5\n0,25"), is_refused_with(":2:", "decimal comma"));
  EXPECT_THAT(reading("site,rate\n1,0,5\n2,1\n3,1"), is_refused_with(":2:", "3 cells"));
  EXPECT_THAT(reading("site,rate\n1,\"1,250\"\n2,1\n3,1"), is_refused_with("thousands"));
  EXPECT_THAT(reading("site;rate\n1;0,5\n2;1.250\n3;1"), is_refused_with(":3:", "thousands"));
  EXPECT_THAT(reading("site;rate\n1;1.250\n2;1\n3;0,5"), is_refused_with("1.250", "thousands"));
  EXPECT_THAT(reading("site;rate\n1;0.5\n2;1,250\n3;1"), is_refused_with("1,250", "thousands"));
  EXPECT_THAT(reading("site;rate\n1;\u22120,5\n2;1\n3;1"), is_refused_with("the rate is -0.5"));
  EXPECT_THAT(reading("1,2,3\n2,2,3\n3,2,3"), is_refused_with("which column"));
  EXPECT_THAT(reading(std::string("1\0\n\0", 4)), is_refused_with("UTF-8"));
  EXPECT_THAT(reading("1\n#DIV/0!\n1"), is_refused_with(":2:", "not a number"));
  EXPECT_THAT(reading("1\n\n1"), is_refused_with("empty"));
  EXPECT_THAT(reading("site\n1\n2\n3"), is_refused_with("which column"));
  EXPECT_THAT(reading(""), is_refused_with("numbers"));
}

}  // namespace
}  // namespace yoke::tasep

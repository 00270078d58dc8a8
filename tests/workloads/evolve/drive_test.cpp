#include <sstream>

#include "support/files.hpp"
#include "support/samples.hpp"
#include "yoke/workloads/evolve.hpp"

namespace yoke::evolve {
namespace {

using test::is_refused_with;

neural::Policy small_policy() {
  std::mt19937 random(7);
  return test::random_policy(random, {neural::Cell::gru, 2, 3, 1});
}

std::string driven(std::string const& input) {
  std::istringstream observations(input);
  std::ostringstream actions;
  drive(small_policy(), observations, actions);
  return actions.str();
}

auto driving(std::string const& input) {
  return [input] { driven(input); };
}

TEST(Drive, AnswersWithTheControllersBits) {
  neural::Controller controller(small_policy());
  std::istringstream actions(driven("0.5,-1\n0.25,2\n"));
  for (auto const& observation : {std::vector{0.5F, -1.0F}, std::vector{0.25F, 2.0F}}) {
    float action = NAN;
    actions >> action;
    EXPECT_EQ(action, controller.act(observation)[0]);
  }
}

TEST(Drive, ResetClearsTheStateAndGetsNoAnswer) {
  std::string const once = driven("0.5,-1\n");
  EXPECT_EQ(driven("0.5,-1\nreset\n0.5,-1\n"), once + once);
  EXPECT_NE(driven("0.5,-1\n0.5,-1\n"), once + once);
}

TEST(Drive, ReadsLinesAsPeopleAndSpreadsheetsWriteThem) {
  std::string const expected = driven("0.5,-1\nreset\n0.25,2\n");
  for (char const* input : {"\xEF\xBB\xBF"
                            "0.5,-1\r\n\r\nRESET,\r\n,\r\n0.25,2",
                            "0,5;-1\nReset;\n0,25;+2\n", "0.5\t-1\nreset\n0,25\t2\n",
                            "  0.5   -1 \nreset\n\"2.5e-1\", \"2\"\n"}) {
    EXPECT_EQ(driven(input), expected) << input;
  }
}

TEST(Drive, NamesTheLineAndTheCause) {
  EXPECT_THAT(driving("1,2\n1,2,3\n"), is_refused_with("line 2", "found 3", "2 numbers"));
  EXPECT_THAT(driving("1,two\n"), is_refused_with("line 1", "value 2", "two"));
  EXPECT_THAT(driving(",2\n"), is_refused_with("value 1"));
  EXPECT_THAT(driving("nan,1\n"), is_refused_with("finite"));
  EXPECT_THAT(driving(std::string(2 << 20, '1')), is_refused_with("longer than the limit"));
}

TEST(PolicyFile, ReadsBackToTheBit) {
  test::TemporaryFile const file;
  std::mt19937 random(8);
  for (auto const& shape : test::awkward_shapes()) {
    if (shape.hidden > 100) continue;
    auto const policy = test::random_policy(random, shape);
    io::write_text(file.path, policy_text(policy));
    auto const again = read_policy(file.path);
    EXPECT_EQ(test::describe(again.shape), test::describe(shape));
    EXPECT_EQ(again.genome, policy.genome);
    EXPECT_EQ(again.mean, policy.mean);
    EXPECT_EQ(again.scale, policy.scale);
  }
}

TEST(PolicyFile, NamesWhatIsWrongWithIt) {
  test::TemporaryFile const file;
  auto const reading_with = [&](std::string const& from, std::string const& to) {
    std::string text = policy_text(small_policy());
    io::write_text(file.path, text.replace(text.find(from), from.size(), to));
    return [&] { read_policy(file.path); };
  };
  EXPECT_THAT(reading_with("\"format\": 1", "\"format\": 2"), is_refused_with("format 2", "newer"));
  EXPECT_THAT(reading_with("\"hidden\": 3", "\"hidden\": 4"),
              is_refused_with("bias", "12 numbers"));
  EXPECT_THAT(reading_with("gru", "elman"), is_refused_with("cell", "rnn or gru or lstm"));
  EXPECT_THAT(reading_with("\"scale\"", "\"size\""), is_refused_with("scale is missing"));
  EXPECT_THAT(reading_with("}", ""), is_refused_with("damaged"));
}

}  // namespace
}  // namespace yoke::evolve

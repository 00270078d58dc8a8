#include "neural/deploy/drive.hpp"

#include <sstream>

#include "support/files.hpp"
#include "support/samples.hpp"

namespace yoke::neural {
namespace {

using test::is_refused_with;

Policy small_policy() {
  std::mt19937 random(7);
  return test::random_policy(random, {Cell::gru, 2, 3, 1});
}

// With the inputs tilt and speed. The text arrives in pieces of three bytes.
std::string driven_with(DriveOptions const& options, std::string_view input,
                        DriveReport* report = nullptr) {
  Policy policy = small_policy();
  policy.input_names = {"tilt", "Speed (m/s)"};
  auto const pieces = [&](char* into, std::size_t most) {
    std::size_t const count = input.copy(into, std::min<std::size_t>(most, 3));
    input.remove_prefix(count);
    return count;
  };
  std::ostringstream actions;
  std::ostringstream complaints;
  DriveReport const made = drive({policy}, pieces, actions, complaints, options);
  if (report != nullptr) *report = made;
  return actions.str();
}

std::string driven(std::string const& input) {
  std::istringstream observations(input);
  std::ostringstream actions;
  auto const source = [&](char* into, std::size_t /*most*/) {
    return observations.read(into, 1).gcount();
  };
  drive({small_policy()}, source, actions, actions, {});
  return actions.str();
}

auto driving(std::string const& input) {
  return [input] { driven(input); };
}

TEST(Drive, AnswersWithTheControllersBits) {
  Controller controller(small_policy());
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

TEST(Drive, AHeaderPicksTheColumnsByName) {
  std::string const expected = driven("0.5,-1\n0.25,2\n");
  for (char const* input :
       {"Logger 7, run of 3 May\r\rtime,SPEED,note,Tilt [rad]\rs,m/s,,rad\r10:00,-1,\"a; b, "
        "c\",0.5\r10:01,2,,0.25\r",
        "speed;tilt\n-1;0,5\nspeed;x;tilt\n2;;0,25\n", "# speed tilt\n-1 0.5\n# a remark\n2 0.25\n",
        "a,b\n0.5,-1\n0.25,2\n"}) {
    EXPECT_EQ(driven_with({}, input), expected) << input;
  }
  EXPECT_EQ(driven_with({{"B", "a"}, {}}, "a,b\n-1,0.5\n2,0.25\n"), expected);
  EXPECT_EQ(driven_with({{"3", "1"}, {}}, "-1,x,0.5\n2,y,0.25\n"), expected);
}

TEST(Drive, RefusesAHeaderThatLeavesDoubt) {
  auto const with = [](std::vector<std::string> const& columns, char const* input) {
    return [=] { driven_with({columns, {}}, input); };
  };
  EXPECT_THAT(with({}, "sped,tilt\n1,2\n"), is_refused_with("line 1", "no column", "Speed (m/s)"));
  EXPECT_THAT(with({}, "tilt,speed,tilt\n1,2,3\n"), is_refused_with("two columns", "tilt"));
  EXPECT_THAT(with({"a", "b"}, "1,2\n"), is_refused_with("before a header"));
  EXPECT_THAT(with({"a"}, ""), is_refused_with("names 1", "2 inputs"));
  EXPECT_THAT(with({}, "hello\n"), is_refused_with("line 1", "hello"));
  EXPECT_THAT(with({}, "# yoke drive record, format 2\n"), is_refused_with("newer"));
}

TEST(Drive, HoldsTheActionAndTheStateAtABrokenLineAndARecordReplaysThat) {
  test::TemporaryFile const record;
  DriveReport report;
  std::string const held =
      driven_with({{}, record.path, true, 1e-6},
                  "speed,tilt\n-1,0.5\n7\n1,2,3,4\n2,0.25\nreset\n1,nan\n", &report);
  std::string const first = driven("0.5,-1\n");
  EXPECT_EQ(held, first + first + driven("0.5,-1\n0.25,2\n") + "0\n");
  EXPECT_EQ(std::tuple(report.steps, report.broken, report.missed), std::tuple(5, 3, 5));
  EXPECT_EQ(driven_with({}, io::read_text(record.path, 1000)), held);
  EXPECT_THAT([&] { driven_with({{}, record.path}, ""); }, is_refused_with("exists already"));
}

TEST(PolicyFile, KeepsNamesUnitsAndBody) {
  test::TemporaryFile const file;
  Policy policy = small_policy();
  auto const extras = [](auto& one) {
    return std::tie(one.input_names, one.output_names, one.output_centre, one.output_range,
                    one.body);
  };
  extras(policy) =
      std::tuple(std::vector<std::string>{"a \"b\"", "é"}, std::vector<std::string>{"c"},
                 std::vector{0.1F}, std::vector{3.3F}, std::vector{1.0F, -2.0F});
  io::write_text(file.path, policy_text(policy));
  auto again = read_policy(file.path);
  EXPECT_EQ(extras(again), extras(policy));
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
  EXPECT_THAT(reading_with("\"format\": 1", "\"format\": 4"), is_refused_with("format 4", "newer"));
  EXPECT_THAT(reading_with("\"hidden\": 3", "\"hidden\": 4"),
              is_refused_with("bias", "12 numbers"));
  EXPECT_THAT(reading_with("gru", "elman"), is_refused_with("cell", "rnn or gru or lstm"));
  EXPECT_THAT(reading_with("gru", "mlp"), is_refused_with("layers is missing"));
  EXPECT_THAT(reading_with("\"scale\"", "\"size\""), is_refused_with("scale is missing"));
  EXPECT_THAT(reading_with("}", ""), is_refused_with("damaged"));
}

}  // namespace
}  // namespace yoke::neural

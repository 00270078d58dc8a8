#include <fmt/format.h>

#include <random>

#include "any_text.hpp"
#include "support/files.hpp"

namespace yoke::network {
namespace {

using test::is_refused_with;
using Rows = std::vector<std::vector<double>>;

WiringFile read(std::string const& text, int neurons = 0) {
  return read_wiring(text, "w", {Format::automatic, neurons}, {1e9, FLT_MAX});
}

auto reading(std::string const& text, int neurons = 0) {
  return [=] { read(text, neurons); };
}

Rows dense(std::string const& text, int neurons = 0) {
  io::SparseMatrix const matrix = read(text, neurons).matrix;
  Rows rows(matrix.rows(), std::vector<double>(matrix.rows()));
  for (int row = 0; row < matrix.rows(); ++row) {
    for (auto i = matrix.starts[row]; i < matrix.starts[row + 1]; ++i)
      rows[row][matrix.columns[i]] = matrix.values[i];
  }
  return rows;
}

std::string market(std::string const& kind, std::string const& body) {
  return "%%MatrixMarket matrix " + kind + "\n" + body;
}

std::string general(std::string const& body) { return market("coordinate real general", body); }

TEST(MatrixMarket, EveryKindGivesItsMatrix) {
  EXPECT_EQ(dense(general("2 2 3\n1 2 0.5\n2 2 -1\n1 2 2")), (Rows{{0, 2.5}, {0, -1}}));
  EXPECT_EQ(dense(market("coordinate pattern symmetric", "2 2 2\n2 1\n2 2")),
            (Rows{{0, 1}, {1, 1}}));
  EXPECT_EQ(dense(market("coordinate integer skew-symmetric", "2 2 1\n2 1 3")),
            (Rows{{0, -3}, {3, 0}}));
  EXPECT_EQ(dense(market("array real general", "2 2\n1\n2\n3\n4")), (Rows{{1, 3}, {2, 4}}));
  EXPECT_EQ(dense(market("array real symmetric", "2 2\n1\n2\n3")), (Rows{{1, 2}, {2, 3}}));
  EXPECT_EQ(dense(market("array real skew-symmetric", "3 3\n1\n2\n3")),
            (Rows{{0, -1, -2}, {1, 0, -3}, {2, 3, 0}}));
  EXPECT_EQ(read(general("2 2 0\n")).names[0], "1");
}

TEST(MatrixMarket, HowItWasSavedDoesNotMatter) {
  EXPECT_EQ(dense("\xEF\xBB\xBF\r\n%%matrixmarket MATRIX Coordinate REAL General\r\n% note\r\n\r\n "
                  "2\t2 3 \r\n"
                  "1 1 1.5D+01\r\n\r\n2 1 +.25d0\r\n2 2 1.0-100\r\n\r\n"),
            (Rows{{15, 0}, {0.25, 1e-100}}));
}

TEST(MatrixMarket, RefusalsNameTheLine) {
  EXPECT_THAT(reading(general("2 2 2\n1 1 1\n3 1 1\n")),
              is_refused_with("w:4:", "row index", "1 to 2"));
  EXPECT_THAT(reading(general("2 2 1\n1 0 1\n")), is_refused_with("w:3:", "column index"));
  EXPECT_THAT(reading(general("2 2 2\n1 1 1.0000\n")), is_refused_with("w:3:", "after 1 of the 2"));
  EXPECT_THAT(reading(general("2 2 2\n1 1 1.0000\n2 2")), is_refused_with("w:4:", "cut short"));
  EXPECT_THAT(reading(general("2 2 1\n1 1 1\n2 2 1\n")), is_refused_with("w:4:", "more entries"));
  EXPECT_THAT(reading(general("2 2 1\n1 1 1 0\n")), is_refused_with("w:3:", "follows"));
  EXPECT_THAT(reading(general("2 3 0\n")), is_refused_with("w:2:", "square"));
  for (std::string const value : {"NaN", "inf", "1e39", "x"}) {
    EXPECT_THAT(reading(general("2 2 1\n1 1 " + value)), is_refused_with("w:3:", value, "finite"));
  }
  EXPECT_THAT(reading(market("coordinate complex general", "1 1 0")),
              is_refused_with("w:1:", "complex"));
  EXPECT_THAT(reading(market("coordinate integer general", "1 1 1\n1 1 1.5")),
              is_refused_with("w:3:", "integer"));
  EXPECT_THAT(reading(market("coordinate real symmetric", "2 2 2\n1 2 1\n2 1 1")),
              is_refused_with("w:4:", "one triangle"));
}

TEST(MatrixMarket, AHeaderIsNotBelievedPastTheFileOrTheMemory) {
  EXPECT_THAT(reading(general("9 9 1000000000000\n1 1 1\n")),
              is_refused_with("w:2:", "bytes follow"));
  EXPECT_THAT(reading(general("900000000 900000000 1\n1 1 1\n")),
              is_refused_with("w:2:", "memory"));
  EXPECT_THAT(reading(market("array real general", "999999999 999999999\n1\n")),
              is_refused_with("w:2:", "bytes follow"));
}

TEST(EdgeList, EveryHabitGivesOneMatrix) {
  for (std::string const text :
       {"0,1,2\n1,2,-0.5\n0,1,1\n", "1 2 3\n2 3 -.5", "source,target,weight\n0,1,3\n1,2,-5D-1",
        "My circuit, 2020\n\nWeight;Target;Source\r\n3;1;0\r\n;;\r\n-0,5;2;1\r\n",
        "x,y,weight\n0,1,3\n1,2,-0.5",
        // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): too long for a line.
        ",pre_root_id,post_root_id,neuropil,syn_count\n0,720575940621039145,720575940621039146,ME,"
        "3\n"
        "1,720575940621039146,720575940621039147,LO,-0.5",
        "Neuron 1\tNeuron 2\tType\tNbr\n b \tC\tS\t-0.5\na\tB\tS\t3",
        "neuron1,neuron2,3\nneuron2,neuron3,-0.5",
        "# by numpy\n0.0e+00 1.0e+00 3.0e+00\n1.0e+00 2.0e+00 -5.0e-01\n"}) {
    EXPECT_EQ(dense(text), (Rows{{0, 0, 0}, {3, 0, 0}, {0, -0.5, 0}})) << text;
  }
  EXPECT_EQ(dense("from,to\nb,a\nb,a"), (Rows{{0, 2}, {0, 0}}));
  EXPECT_EQ(dense("source,target,weight\n0,1,-1\n"), (Rows{{0, 0}, {-1, 0}}));
  EXPECT_EQ(dense("0,1\n", 3).size(), 3U);
}

TEST(EdgeList, NeuronsKeepTheirNames) {
  WiringFile const file = read("source,target\n AVAL ,=cmd\naval,\"a, b\"\n");
  EXPECT_EQ(file.names.count(), 3);
  EXPECT_EQ(file.names[file.names.find("Aval").value_or(0)], "AVAL");
  EXPECT_EQ(file.names.csv_cell(0), "\"'=cmd\"");
  EXPECT_EQ(file.names.find("'=cmd"), 0);
  EXPECT_THAT(file.warnings, testing::ElementsAre(testing::HasSubstr("\"AVAL\" and \"aval\"")));
  EXPECT_THAT(reading("a,b,n/a\nb,a,1\n"), is_refused_with("\"n/a\"", "network.columns"));
  EXPECT_EQ(read("1,2").names[0], "1");
}

// The weights from a to b and from b to a.
std::pair<double, double> both_ways(std::string const& text, WiringOptions const& options = {}) {
  io::SparseMatrix const matrix = read_wiring(text, "w", options, {1e9, FLT_MAX}).matrix;
  auto const into = [&](int row) {
    return matrix.starts[row] == matrix.starts[row + 1] ? 0 : matrix.values[matrix.starts[row]];
  };
  return {into(1), into(0)};
}

TEST(EdgeList, ColumnsThatCarryMeaningAreUsed) {
  using Weights = std::pair<double, double>;
  EXPECT_EQ(both_ways("pre,post,sign,count\na,b,-1,7\nb,a,+,2"), Weights(-7, 2));
  EXPECT_EQ(both_ways("pre,post,sign\na,b,Inhibitory"), Weights(-1, 0));
  EXPECT_EQ(both_ways("pre,post,type,w\na,b,inhibitory,3\nb,a,excitatory,2"), Weights(-3, 2));
  EXPECT_EQ(both_ways("pre,post,type,w\na,b,Gap Junction,3\na,b,chemical,2"), Weights(5, 3));
  EXPECT_EQ(both_ways("Neuron 1,Neuron 2,Type,Nbr\na,b,EJ,3\nb,a,EJ,3\na,b,S,2\nb,a,R,2"),
            Weights(5, 3));
  EXPECT_EQ(both_ways("# target,source,weight\nb,a,4"), Weights(4, 0));

  WiringOptions options;
  options.signs = {{"gaba", -1}, {"other", 0.5}};
  EXPECT_EQ(both_ways("pre,post,nt_type,w\na,b,GABA,3\nb,a,,2", options), Weights(-3, 1));
  EXPECT_EQ(both_ways("pre,post,nt,type\na,b,GABA,electrical", options), Weights(1, 1));
  options = {};
  options.columns = {{"source", "Axon"}, {"target", "dendrite"}, {"weight", "delay"}};
  EXPECT_EQ(both_ways("dendrite,axon,delay,w\nb,a,7,1", options), Weights(7, 0));
  options.columns = {{"source", "2"}, {"target", "1"}, {"weight", "4"}};
  EXPECT_EQ(both_ways("b,a,1,7", options), Weights(7, 0));
  options = {};
  options.undirected = true;
  options.weight_factor = 0.5;
  EXPECT_EQ(both_ways("a,b,3", options), Weights(1.5, 1.5));
  EXPECT_EQ(both_ways("a,b,3\nb,a,3", options), Weights(1.5, 1.5));
  EXPECT_EQ(both_ways(general("2 2 1\n2 1 3"), options), Weights(1.5, 1.5));
}

TEST(EdgeList, ColumnsThatAreNotUsedAreNamed) {
  using testing::Contains;
  using testing::HasSubstr;
  for (std::string const header : {"source,target,delay", "x,y,Delay (ms)", "# pre,post,delay"}) {
    EXPECT_EQ(both_ways(header + "\na,b,7").first, 1) << header;
    EXPECT_THAT(read(header + "\na,b,7").warnings, Contains(HasSubstr("takes one step")));
  }
  EXPECT_THAT(read("pre,post,nt_type\na,b,GABA").warnings, Contains(HasSubstr("network.signs")));
  EXPECT_THAT(read("pre,post,type\na,b,peptide").warnings, Contains(HasSubstr("w:2: the type")));
  EXPECT_THAT(reading("pre,post,length\na,b,7"), is_refused_with("length", "network.columns"));
  WiringOptions options;
  options.signs = {{"gaba", -1}};
  EXPECT_THAT([&] { both_ways("pre,post,nt\na,b,GABA\nb,a,ACH", options); },
              is_refused_with("w:3:", "ACH", "network.signs"));
}

TEST(EdgeList, NoRowIsDroppedInSilence) {
  auto const connections = [](std::string const& text) { return read(text).matrix.columns.size(); };
  for (std::string const header : {"source,target,weight\n", ""}) {
    EXPECT_EQ(connections(header + "#1,b,1\nb,#1,1\n# A note, with commas, 1\n"), 2U);
    EXPECT_TRUE(read(header + "#1,b,1\nb,#1,1\n").warnings.empty());
    EXPECT_EQ(connections(header + "#a,#b,1\n#b,#a,1\n"), 2U);
    EXPECT_EQ(connections(header + "b,c,1\n#a,b,1\n"), 2U);
    EXPECT_EQ(connections(header + "#a,b,1\nn1,n2,1\n"), 2U);
    EXPECT_EQ(connections(header + "\"#b\",c,1\nb,c,1\n"), 2U);
    EXPECT_EQ(connections(header + "a,b,1\n#b,a,1\n"), 1U);
    EXPECT_THAT(read(header + "0,1,1\n#2,0,1\n").warnings,
                testing::ElementsAre(testing::HasSubstr("\"#2\" is taken as a comment")));
  }
  EXPECT_THAT(reading("source,target,note\na,b,ok\nb,c,\"5 inch\nc,a,ok\n"),
              is_refused_with("w:3:", "quote"));
  Names const names({"#a", "b"});
  EXPECT_EQ(read_values("neuron,value\n#a,2\n#b,5\nb,3", "v", names, 1),
            (std::vector<float>{2, 3}));
  EXPECT_EQ(read_feed("#a,b\n1,2\n", "f", names).neurons, (std::vector{0, 1}));
}

TEST(EdgeList, LongIdsAreNames) {
  for (int const neurons : {0, 2}) {
    Names const names = read("720575940600000002,720575940600000001", neurons).names;
    EXPECT_EQ(names[0], "720575940600000001");
    EXPECT_EQ(names.find("720575940600000002"), 1);
  }
}

TEST(EdgeList, ManyNamesAreToldApart) {
  constexpr int count = 200'000;
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format("n{},N{}\n", i, (i + 1) % count);
  WiringFile const file = read(text);
  ASSERT_EQ(file.names.count(), count);
  for (int i = 0; i < count; ++i) {
    int const target = file.names.find(fmt::format("n{}", (i + 1) % count)).value_or(0);
    ASSERT_EQ(file.matrix.columns.at(target), file.names.find(fmt::format("n{}", i)));
  }
}

TEST(EdgeList, RefusalsNameTheLine) {
  EXPECT_THAT(reading("0,1,n/a\n1,0,1\n"), is_refused_with("w:1:", "not a number"));
  EXPECT_THAT(reading("source,target\n0,1\n-1,0\n"), is_refused_with("w:3:", "-1"));
  EXPECT_THAT(reading("0,1\n0,9\n", 3), is_refused_with("w:2:", "out of range"));
  EXPECT_THAT(reading("a,b,1\nb,c,nan\n"), is_refused_with("w:2:", "finite"));
  EXPECT_THAT(reading("a,b,1\nb,c\nc,a,1\n"), is_refused_with("w:2:", "empty"));
  EXPECT_THAT(reading("source,target\na,b\nc,\n"), is_refused_with("w:3:", "target"));
  EXPECT_THAT(reading("source,target\n7.20576E+17,1\n"), is_refused_with("w:2:", "all its digits"));
  EXPECT_THAT(reading("source,target,kind,size\na,b,gap,3\n"), is_refused_with("size", "weight"));
  EXPECT_THAT(reading("source,target\n"), is_refused_with("no edges"));
}

TEST(InputLists, LinesDoNotMatter) {
  for (std::string const text :
       {"1 2 2 -1\n-1\n0 -1\n", "My lists\r\n1,2,2,-1,-1,0,-1", "1\n2\n2\n-1\n-1\n0\n-1"}) {
    EXPECT_EQ(dense(text), (Rows{{0, 1, 2}, {0, 0, 0}, {1, 0, 0}})) << text;
  }
  EXPECT_THAT(reading("1 -1\n2 -1\n"), is_refused_with("w:2:", "to 1"));
  EXPECT_THAT(reading("1 -1\n0 1"), is_refused_with("w:2:", "cut short"));
  EXPECT_THAT(reading("NaN -1\n0 -1\n0 -1\n"), is_refused_with("w:1:", "NaN"));
  EXPECT_THAT(reading("a,b,c\n0,1,-1\n1,0,-1\n"), is_refused_with("network.format"));
  EXPECT_THAT(reading("0 1 -1\n1 0 -1\n"), is_refused_with("network.format"));
}

TEST(NeuronTables, ValuesComeInOrderOrByName) {
  using Values = std::vector<float>;
  Names const numbered(3, 1);
  for (std::string const text :
       {"1\n0\n2.5\n", "1 0 2.5", "Value\n1\n0\n2,5", "neuron,value\n3,2.5\n1,1",
        "Start\n\nNeuron;Value\n0;1\n1;0\n2;2,5", "1,1\n3,2.5"}) {
    EXPECT_EQ(read_values(text, "v", numbered, 1), (Values{1, 0, 2.5})) << text;
  }
  Names const named({"a", "b"});
  EXPECT_EQ(read_values("neuron,value\nB,2", "v", named, 2), (Values{0, 0, 2, 2}));
  EXPECT_EQ(read_values("neuron,value,member\nb,2,1\na,3,0", "v", named, 2), (Values{3, 0, 0, 2}));
  EXPECT_THAT([&] { read_values("1\n2\n", "v", numbered, 1); }, is_refused_with("2 values for 3"));
  EXPECT_THAT([&] { read_values("neuron,value\na,1\nA,2", "v", named, 1); },
              is_refused_with("v:3:", "already"));
  EXPECT_THAT([&] { read_values("neuron,value\n0,1", "v", numbered, 1); },
              is_refused_with("v:2:", "from 1 to 3"));
}

TEST(NeuronTables, AFeedsHeaderNamesItsNeurons) {
  for (std::string const text :
       {"2,0\n1,0.5\n0,-1\n", "Trial one\n\nStep;2;0\n1;1;0,5\n2;0;-1", ",2,0\n0,1,.5\n1,0,-1"}) {
    Feed const feed = read_feed(text, "f", {3, 0});
    EXPECT_EQ(feed.neurons, (std::vector{2, 0})) << text;
    EXPECT_EQ(feed.values, (std::vector<float>{1, 0.5, 0, -1})) << text;
  }
  EXPECT_THAT(
      [] {
        read_feed("1.0,0.0\n0.5,1\n", "f", {3, 0});
      },
      is_refused_with("f:1:", "header names"));
  auto const feeding = [](std::string const& text) {
    return [=] { read_feed(text, "f", Names({"pain", "touch"})); };
  };
  EXPECT_THAT(feeding("0.5,1\n0,1\n"), is_refused_with("f:1:", "header names"));
  EXPECT_THAT(feeding("tuoch,pain\n0,1\n"), is_refused_with("f:1:", "did you mean \"touch\""));
  EXPECT_THAT(feeding("touch,pain\n0,1\n1,\n"), is_refused_with("f:3:", "empty"));
}

TEST(NeuronTables, AFeedsStepsAreSteps) {
  auto const starts = [](std::string const& text) {
    return read_feed(text, "f", Names({"a"})).starts;
  };
  using Steps = std::vector<std::int64_t>;
  EXPECT_EQ(starts("step,a\n1,0\n100,1\n200,0"), (Steps{0, 99, 199}));
  EXPECT_EQ(starts("step,a\n0,0\n100,1"), (Steps{0, 99}));
  EXPECT_EQ(starts("step,a\n5,1"), (Steps{4}));
  for (char const* const text :
       {"step,a\n0,1\n1,2", "step,a\n1,1\n2,2", "time,a\n0,1\n0.1,2\n0.2,3"})
    EXPECT_EQ(starts(text), Steps()) << text;
  EXPECT_THAT([&] { starts("step,a\n2,1\n2,1"); }, is_refused_with("f:3:", "rise"));
  EXPECT_THAT([&] { starts("time,a\n0,1\n1,1\n9,1"); }, is_refused_with("f:4:", "\"step\""));
}

TEST(Readers, AnyMatrixComesBackFromEveryFormat) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::size_t const side = 1 + random() % 9;
    Rows expected(side, std::vector<double>(side));
    std::string entries;
    std::string edges = "source,target\n";
    std::string lists;
    int count = 0;
    for (std::size_t row = 0; row < side; ++row, lists += "-1\n") {
      for (std::size_t i = row == 0 ? 3 : random() % 6; i > 0; --i, ++count) {
        std::size_t const column = random() % side;
        ++expected[row][column];
        entries.insert(0, fmt::format("{} {}\n", row + 1, column + 1));
        edges += fmt::format("{},{}\n", column, row);
        lists += fmt::format("{} ", column);
      }
    }
    ASSERT_EQ(dense(market("coordinate pattern general",
                           fmt::format("{0} {0} {1}\n{2}", side, count, entries))),
              expected);
    ASSERT_EQ(dense(edges, static_cast<int>(side)), expected);
    ASSERT_EQ(dense(lists), expected);
  }
}

TEST(Readers, DamagedFilesAreRefusedOrSound) {
  std::vector<std::string> const samples = {general("3 3 2\n1 2 0.5\n3 3 -1e2\n"),
                                            market("array integer symmetric", "2 2\n1\n2\n3\n"),
                                            "source,target,weight\na,b,1\n\"c\",a,2.5\n",
                                            "0 1\n2 0\n",
                                            "1 2 -1\n-1\n0 -1\n",
                                            "neuron,value,member\na,1,0\n",
                                            "step,1,3\n1,0.5,2\n"};
  std::string_view const letters = "0123456789-+.eD,; \t\r\n\"%#anX";
  std::mt19937 random(2);
  int taken = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text = samples[trial % samples.size()];
    for (int edits = 1 + trial % 3; edits > 0; --edits) {
      text.replace(random() % (text.size() + 1), random() % 3, random() % 3,
                   letters[random() % letters.size()]);
    }
    ASSERT_NO_THROW(taken += read_every_way(text)) << text;
  }
  EXPECT_GT(taken, 1000);
}

}  // namespace
}  // namespace yoke::network

#include "transfer/ring.hpp"

#include <gmock/gmock.h>

#include <future>
#include <numeric>

#include "yoke/transfer/stream.hpp"

namespace yoke::transfer {
namespace {

Ring::Sink appending_to(std::vector<int>& values) {
  return [&values](void const* bytes, std::size_t count) {
    std::copy_n(static_cast<int const*>(bytes), count / sizeof(int), std::back_inserter(values));
  };
}

TEST(Ring, APieceWaitsForItsKernelAndItsSourceIsFreeOnceThereIsRoom) {
  constexpr int width = 100'000;
  Stream const stream;
  DeviceMatrix<int> const sources(labelled(stream.exec(), "yoke::test::sources"), 3, width);
  Ring ring(width * sizeof(int), 3);
  std::vector<int> got;
  std::vector<int> expected;
  for (int piece = 1; piece <= 20; ++piece) {
    auto const source = row(sources, ring.make_room());
    Kokkos::deep_copy(stream.exec(), source, piece);
    ring.push(stream, source.data(), width * sizeof(int), appending_to(got));
    expected.insert(expected.end(), width, piece);
  }
  ring.drain();
  EXPECT_TRUE(got == expected);
}

TEST(Ring, AnotherThreadCarriesWholeRecords) {
  constexpr std::size_t record = 3 * sizeof(int);
  std::vector<int> values(3000);
  std::iota(values.begin(), values.end(), 0);
  auto const source = copied(Exec(), "yoke::test::source", values);
  Ring ring(100, 4);
  std::vector<int> got;
  std::async(std::launch::async, [&] {
    ring.carry(source.data(), 1000, record, [&](void const* bytes, std::size_t count) {
      EXPECT_EQ(count % record, 0U);
      appending_to(got)(bytes, count);
    });
  }).get();
  EXPECT_EQ(got, values);
}

}  // namespace
}  // namespace yoke::transfer

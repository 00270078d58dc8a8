#include <gmock/gmock.h>

#include "app/process.hpp"

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  yoke::app::Runtime const runtime;
  return RUN_ALL_TESTS();
}

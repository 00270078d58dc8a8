#include <gmock/gmock.h>

#include "yoke/core/runtime.hpp"

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  yoke::Runtime const runtime;
  return RUN_ALL_TESTS();
}

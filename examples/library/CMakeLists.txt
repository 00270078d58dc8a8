cmake_minimum_required(VERSION 3.22)
project(with_yoke CXX)

find_package(yoke REQUIRED)

foreach(program kernels own_evaluator own_task)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE yoke::yoke)
endforeach()

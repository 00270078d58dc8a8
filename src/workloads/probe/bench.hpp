#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

namespace yoke::probe {

// `yoke init probe` explains the fields.
struct Config {
  std::uint64_t seed = 0;
  int samples = 15;
  int megabytes = 256;
  int sums = 10'000;
  int n = 384, m = 256, p = 512;
};

// What a case can at best go as fast as. A ceiling's own rows measure it.
enum class Ceiling { none, memory, host_memory, arithmetic, link, kernel };
constexpr std::array<char const*, 6> ceiling_names = {"",           "memory", "host memory",
                                                      "arithmetic", "link",   "kernel"};

struct Case {
  std::string task;
  std::string way;
  double size = 0;  // What varies along a plot, in the section's unit; or 0.
  Ceiling ceiling = Ceiling::none;
  double work = 0;  // Bytes; or operations under `arithmetic`, and seconds under `kernel`.
};

struct Reading {
  [[nodiscard]] bool measured() const { return median > 0; }
  [[nodiscard]] double rate() const { return what.work / median; }

  std::string section;
  Case what;
  double median = 0, low = 0, high = 0;  // Seconds; the last two are quartiles. 0: needs a device.
};

using Readings = std::vector<Reading>;

// The measured reading of a task that took least time, or null. A `size` of 0 stands for any.
Reading const* fastest(Readings const& readings, std::string const& task, double size = 0);

// Work in a second; 0 if there is no such ceiling here.
double rate_of(Ceiling ceiling, Readings const& readings);

// Times the cases of a section.
class Bench {
 public:
  Bench(Config const& settings, std::string section)
      : config(settings), section_(std::move(section)) {}

  // Without a device, it records that and gives false.
  bool has_device_for(Case const& what);

  // `run` returns when its work has finished. `right` checks the last run's output.
  void measure(Case const& what, std::function<void()> const& run,
               std::function<bool()> const& right);

  // As if each run had been `count` cases.
  void divide_last(double count);

  Config const config;
  Readings readings;

 private:
  std::string section_;
};

// The first section, which every run has.
void measure_ceilings(Bench& bench);
void measure_transfers(Bench& bench);
void measure_trips(Bench& bench);
void measure_streams(Bench& bench);
void measure_launches(Bench& bench);
void measure_sums(Bench& bench);
void measure_products(Bench& bench);
void measure_reads(Bench& bench);
void measure_compaction(Bench& bench);

struct Section {
  char const* name;
  void (*measure)(Bench& bench);
  char const* unit;  // Of its sizes.
};

constexpr std::array<Section, 9> sections = {{{"ceilings", measure_ceilings, ""},
                                              {"transfers", measure_transfers, "bytes"},
                                              {"trips", measure_trips, ""},
                                              {"streams", measure_streams, ""},
                                              {"launches", measure_launches, "microseconds"},
                                              {"sums", measure_sums, ""},
                                              {"products", measure_products, ""},
                                              {"reads", measure_reads, ""},
                                              {"compaction", measure_compaction, ""}}};

}  // namespace yoke::probe

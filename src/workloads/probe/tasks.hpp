#pragma once

// The names by which the advice finds readings.
namespace yoke::probe::tasks {

constexpr char const* to_device = "to the device";
constexpr char const* to_host = "to the host";
constexpr char const* empty_trip = "an empty round trip";
constexpr char const* small_trip = "512 networks of 32 units";
constexpr char const* large_trip = "512 networks of 256 units";
constexpr char const* split_trip = "512 networks of 256 units, in cohorts";
constexpr char const* pipeline = "copy in, kernel, copy out";
constexpr char const* launch = "a kernel of known length";
constexpr char const* sums = "128x128 sums on the device";
constexpr char const* copied_sums = "128x128 sums, copied in and out";
constexpr char const* host_sums = "128x128 sums on the host";
constexpr char const* square_products = "128x128 products";
constexpr char const* oblong_products = "n x m by m x p products";
constexpr char const* whole_array = "all threads read 512x512";
constexpr char const* small_gather = "gathers from 16 kB";
constexpr char const* large_gather = "gathers from a large table";
constexpr char const* loops = "sums of 128 values";
constexpr char const* counting = "counting";
constexpr char const* compaction = "compaction";

}  // namespace yoke::probe::tasks

// Derrida, Evans, Hakim and Pasquier (1993) give the stationary weights through the polynomials
//
//   g_n(x) = sum over p from 1 to n of B(n, p) x^p,  with ballot numbers B(n, p).
//
// The profile falls from site i to the next in proportion to g_i(1 / alpha) g_(L - i)(1 / beta).
// All of these overflow, so they are kept as logarithms.
#include <algorithm>
#include <cmath>
#include <limits>

#include "yoke/workloads/tasep.hpp"

namespace yoke::tasep {
namespace {

constexpr double log_zero = -std::numeric_limits<double>::infinity();

double log_sum(double a, double b) {
  return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

// Returns the log of the sum of B(n, p) exp(weight(p)), divided by the Catalan number C(n - 1) =
// B(n, 1). It calls weight() for p = 1 to n in order.
template <class LogWeight>
double ballot_sum(int n, LogWeight weight) {
  double ballot = 0;
  double sum = weight(1);
  for (int p = 2; p <= n; ++p) {
    ballot += std::log(p * (n - p + 1.0) / ((p - 1) * (2.0 * n - p)));
    sum = log_sum(sum, ballot + weight(p));
  }
  return sum;
}

// C(n) / C(n - 1)
double catalan_ratio(int n) { return (4.0 * n - 2) / (n + 1); }

// Returns log(partition function / C(n - 1)). Its weights are the sums of a^i b^(p - i).
double log_partition(int n, double log_a, double log_b) {
  return ballot_sum(
      n, [=, weight = 0.0](int p) mutable { return weight = log_sum(weight + log_a, p * log_b); });
}

// Returns log(g_n(x) / 4^(n - 1)) for n from 1. It runs the recurrence (1 - x) g_n + x^2 g_(n - 1)
// = x C(n - 1) on g_n / C(n - 1), in whichever direction is stable.
std::vector<double> log_polynomials(int count, double x) {
  std::vector<double> logs(count + 1, std::log(x));
  if (x > 2) {
    for (int n = 2; n <= count; ++n) {
      double const grown = logs[n - 1] + std::log(x / catalan_ratio(n - 1));
      logs[n] = std::log(x / (x - 1)) + grown + std::log1p(-std::exp(-grown));
    }
  } else if (x * x < 4 * (1 - x)) {
    for (int n = 2; n <= count; ++n) {
      logs[n] = std::log(x * (1 - x * std::exp(logs[n - 1]) / catalan_ratio(n - 1)) / (1 - x));
    }
  } else {
    logs[count] = ballot_sum(count, [x](int p) { return p * std::log(x); });
    for (int n = count; n > 1; --n) {
      logs[n - 1] = std::log(catalan_ratio(n - 1) * (x + (x - 1) * std::exp(logs[n])) / (x * x));
    }
  }
  double catalan = 0;  // This omits the powers of 4, which are the same in every product.
  for (int n = 2; n <= count; ++n) logs[n] += catalan += std::log(catalan_ratio(n - 1) / 4);
  return logs;
}

}  // namespace

Solution exact_solution(int sites, double alpha, double beta) {
  double const log_a = -std::log(alpha);
  double const log_b = -std::log(beta);
  double const shorter =
      sites == 1 ? 0 : log_partition(sites - 1, log_a, log_b) - std::log(catalan_ratio(sites - 1));
  double const current = std::exp(shorter - log_partition(sites, log_a, log_b));

  std::vector<double> profile = log_polynomials(sites, 1 / alpha);
  std::vector<double> const from_exit = log_polynomials(sites, 1 / beta);
  double steepest = log_zero;
  for (int i = 1; i < sites; ++i) steepest = std::max(steepest, profile[i] += from_exit[sites - i]);
  profile[0] = 0;
  profile.pop_back();
  for (int i = 1; i < sites; ++i) profile[i] = profile[i - 1] + std::exp(profile[i] - steepest);

  double const first = 1 - current / alpha;
  double const scale = sites == 1 ? 0 : (current / beta - first) / profile.back();
  for (double& density : profile) density = first + scale * density;
  return {current, std::move(profile)};
}

}  // namespace yoke::tasep

#include "progress_line.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "io/text.hpp"

namespace yoke::run {
namespace {

thread_local MessageScope::Listener const* current_listener = nullptr;

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string format_rate(double rate) {
  if (rate >= 1e9) return fmt::format("{:.2f} G", rate / 1e9);
  if (rate < 1e3) return fmt::format("{:.3g}", rate);
  return rate < 1e6 ? fmt::format("{:.0f} k", rate / 1e3) : fmt::format("{:.2f} M", rate / 1e6);
}

}  // namespace

MessageScope::MessageScope(Listener const& listener)
    : outer_(std::exchange(current_listener, listener ? &listener : nullptr)) {}

MessageScope::~MessageScope() { current_listener = outer_; }

void say(std::string const& line) {
  if (current_listener != nullptr) return (*current_listener)(line + '\n');
  std::fputs((line + '\n').c_str(), stderr);
}

void print(std::string const& lines) {
  if (current_listener == nullptr) return fmt::print("{}", lines);
  if (!lines.empty()) (*current_listener)(lines);
}

ProgressLine::ProgressLine(Progress start, std::function<void(Progress const&)> callback)
    : start_(std::move(start)),
      callback_(std::move(callback)),
      terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressLine::~ProgressLine() {
  if (drawn_) say("");
}

void ProgressLine::show(Progress const& now) {
  if (callback_) return callback_(now);
  double const seconds = elapsed_.seconds();
  if (seconds < next_seconds_) return;
  // Log lines thin out, so that a long run's log stays short.
  next_seconds_ = seconds + (terminal_ ? 0.1 : std::clamp(seconds / 10, 5.0, 600.0));
  draw(now, seconds, false);
}

void ProgressLine::draw(Progress const& now, double seconds, bool last) {
  double const fraction = last ? 1 : std::clamp(now.fraction, 0.0, 1.0);
  std::string line = fmt::format("{:3.0f}% {}, {} {}/s", 100 * fraction, now.remark,
                                 format_rate((now.work - start_.work) / seconds), now.unit);
  if (!last && fraction > start_.fraction) {
    double const left = seconds * (1 - fraction) / (fraction - start_.fraction);
    line += fmt::format(", {} left", io::format_duration(left));
  }
  if (!terminal_) return say(line);

  constexpr int bar = 10;
  line = fmt::format("[{:<{}}] {}", std::string(static_cast<int>(fraction * bar), '#'), bar, line);
  std::fputs(fmt::format("\r{}\033[K", line.substr(0, terminal_width() - 1)).c_str(), stderr);
  drawn_ = true;
}

}  // namespace yoke::run

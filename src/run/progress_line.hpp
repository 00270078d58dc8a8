#pragma once

#include "yoke/core/detail/stopwatch.hpp"
#include "yoke/run/workload.hpp"

namespace yoke::run {

// Writes a line to standard error. A failure to do so does not end a run.
void say(std::string const& line);

// Writes whole lines to standard output.
void print(std::string const& lines);

// While it lives, those two hand this thread's text to the listener instead, if there is one.
class MessageScope {
 public:
  using Listener = std::function<void(std::string const&)>;

  explicit MessageScope(Listener const& listener);
  ~MessageScope();
  MessageScope(MessageScope const&) = delete;
  MessageScope& operator=(MessageScope const&) = delete;

 private:
  Listener const* outer_;
};

// Shows progress: on a terminal as one line that is redrawn, and elsewhere as periodic log lines.
class ProgressLine {
 public:
  // With a `callback`, that gets each step's progress and nothing is drawn.
  ProgressLine(Progress start, std::function<void(Progress const&)> callback);
  ~ProgressLine();
  ProgressLine(ProgressLine const&) = delete;
  ProgressLine& operator=(ProgressLine const&) = delete;

  void show(Progress const& now);

  // The final line is drawn once the results are known, but its rate excludes computing them.
  void stop_clock() { work_seconds_ = elapsed_.seconds(); }
  void finish(Progress const& last) {
    if (!callback_) draw(last, work_seconds_, true);
  }

 private:
  void draw(Progress const& now, double seconds, bool last);

  Progress start_;
  std::function<void(Progress const&)> callback_;
  Stopwatch elapsed_;
  double next_seconds_ = 0;
  double work_seconds_ = 0;
  bool terminal_;
  bool drawn_ = false;
};

}  // namespace yoke::run

#include "results.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "yoke/core/digest.hpp"

namespace yoke::network {
namespace {

using run::Json;

char const* const script =
#include "scene.js.inc"
    ;

// Buffers the lines of a long text file, and writes them in 64 KiB blocks.
class Lines {
 public:
  Lines(std::ostream& file, Config const& config)
      : file_(file), whole_(config.settings.values != neural::Values::float32) {}

  template <class Format, class... Values>
  void add(Format const& format, Values const&... values) {
    fmt::format_to(fmt::appender(text_), format, values...);
  }

  // An integer run's value is printed as a double, so that scaling it gives the exact integer.
  void add_value(float value) {
    whole_ ? add(FMT_COMPILE(",{}"), double{value}) : add(FMT_COMPILE(",{}"), value);
  }

  void end_line() {
    text_.push_back('\n');
    if (text_.size() >= 1U << 16U) flush();
  }

  void flush() {
    file_.write(text_.data(), static_cast<std::streamsize>(text_.size()));
    text_.clear();
  }

 private:
  std::ostream& file_;
  bool whole_;
  fmt::memory_buffer text_;
};

void write_state(Lines lines, Config const& config, std::vector<float> const& state) {
  std::size_t const batch = config.settings.batch;
  lines.add(FMT_COMPILE("neuron,value{}\n"), batch > 1 ? ",member" : "");
  for (std::size_t member = 0; member < batch; ++member) {
    for (int neuron = 0; neuron < config.names.count(); ++neuron) {
      lines.add(FMT_COMPILE("{}"), config.names.csv_cell(neuron));
      lines.add_value(state[neuron * batch + member]);
      if (batch > 1) lines.add(FMT_COMPILE(",{}"), member);
      lines.end_line();
    }
  }
  lines.flush();
}

void write_outputs(Lines lines, Config const& config, std::vector<float> const& outputs) {
  std::size_t const batch = config.settings.batch;
  std::size_t const width = config.output_width();
  lines.add(FMT_COMPILE("step"));
  for (int const neuron : config.settings.outputs)
    lines.add(FMT_COMPILE(",{}"), config.names.csv_cell(neuron));
  lines.add(FMT_COMPILE("{}\n"), batch > 1 ? ",member" : "");
  for (std::size_t member = 0; member < batch; ++member) {
    for (std::int64_t step = 0; step < config.steps; ++step) {
      lines.add(FMT_COMPILE("{}"), step + 1);
      for (std::size_t i = member; i < width; i += batch)
        lines.add_value(outputs[step * width + i]);
      if (batch > 1) lines.add(FMT_COMPILE(",{}"), member);
      lines.end_line();
    }
  }
  lines.flush();
}

void write_wiring(Lines lines, neural::Wiring const& wiring) {
  lines.add(FMT_COMPILE("%%MatrixMarket matrix coordinate real general\n{0} {0} {1}\n"),
            wiring.neurons(), wiring.sources.size());
  for (int neuron = 0; neuron < wiring.neurons(); ++neuron) {
    for (auto i = wiring.starts[neuron]; i < wiring.starts[neuron + 1]; ++i) {
      lines.add(FMT_COMPILE("{} {} {}"), neuron + 1, wiring.sources[i] + 1, wiring.weights[i]);
      lines.end_line();
    }
  }
  lines.flush();
}

void add_files(run::Findings& findings, Config const& config, Outcome const& outcome) {
  if (config.write_state) {
    findings.files["state.csv"] = [&](std::ostream& file) {
      write_state({file, config}, config, outcome.state);
    };
  }
  if (config.output_width() > 0) {
    findings.files["outputs.csv"] = [&](std::ostream& file) {
      write_outputs({file, config}, config, outcome.outputs);
    };
  }
  if (config.write_wiring) {
    findings.files["wiring.mtx"] = [&](std::ostream& file) {
      if (config.wiring) return write_wiring({file, config}, *config.wiring);
      write_wiring({file, config}, neural::written_out(config.generated));
    };
  }
}

void add_arrays(io::Hdf5Writer& arrays, Config const& config, Outcome const& outcome) {
  auto const by_member = [&](std::vector<io::Axis> axes) {
    if (config.settings.batch > 1)
      axes.push_back({"member", static_cast<std::size_t>(config.settings.batch)});
    return axes;
  };
  arrays.write({"state", by_member({{"neuron", static_cast<std::size_t>(config.names.count())}})},
               outcome.state);
  if (config.output_width() > 0) {
    io::Axis const output{"output", config.settings.outputs.size()};
    arrays.write({"outputs", by_member({{"step", static_cast<std::size_t>(config.steps)}, output})},
                 outcome.outputs);
    arrays.write({"output_neurons", {output}}, config.settings.outputs);
  }
  std::vector<std::int64_t> fan_ins;
  std::vector<std::int64_t> counts;
  for (auto const& [fan_in, count] : outcome.facts.fan_ins) {
    fan_ins.push_back(fan_in);
    counts.push_back(count);
  }
  arrays.write({"fan_in", {{"fan_in", fan_ins.size()}}}, fan_ins);
  arrays.write({"fan_in_neurons", {{"fan_in", counts.size()}}}, counts);
}

template <class Value>
void warn_of_rounding(run::Findings& findings, Config const& config, neural::Scales scales) {
  using Arithmetic = neural::Arithmetic<Value>;
  Arithmetic const arithmetic(config.settings.activation, scales);
  auto const warn = [&](std::vector<float> const& numbers, char const* what, auto const& affected) {
    if (auto const count = std::count_if(numbers.begin(), numbers.end(), affected); count > 0) {
      findings.warnings.push_back(
          fmt::format("{} {}; network.values = \"float\" keeps them.", count, what));
    }
  };
  if (config.wiring) {
    float const largest = std::ldexp(Arithmetic::highest, -scales.weight_bits);
    warn(config.wiring->weights, "weights are so small that they round to 0",
         [&](float weight) { return weight != 0 && arithmetic.weight(weight) == 0; });
    warn(config.wiring->weights, "weights are so large that they saturate",
         [&](float weight) { return std::abs(weight) > largest; });
  }
  float const range = std::ldexp(Arithmetic::highest, -scales.value_bits);
  warn(config.start, "values of network.start saturate",
       [&](float value) { return std::abs(value) > range; });
}

void add_warnings(run::Findings& findings, Config const& config, neural::Scales scales,
                  io::Table const& history) {
  neural::Values const values = config.settings.values;
  if (values == neural::Values::int16) warn_of_rounding<std::int16_t>(findings, config, scales);
  if (values == neural::Values::int8) warn_of_rounding<std::int8_t>(findings, config, scales);
  for (std::size_t row = 0; row < history.rows(); ++row) {
    if (history.at(row, saturated_column) == 0) continue;
    findings.warnings.push_back(
        fmt::format("By step {}, values had saturated at the ends of their range.{}",
                    history.at(row, step_column),
                    values == neural::Values::float32
                        ? ""
                        : " A lower network.fraction_bits, or float, widens it."));
    return;
  }
}

void add_check(run::Findings& findings, FloatCheck const& check) {
  constexpr double notable = 0.01;
  findings.results["error_against_float"] = check.relative_error;
  findings.results["largest_error_against_float"] = check.largest_error;
  findings.results["check_steps"] = check.steps;
  findings.phases.push_back({"checking", check.seconds});
  std::string const sentence = fmt::format(
      "After {} steps, the integers differ from floats by {:.3g}%, and by {:.2g} at most.",
      check.steps, 100 * check.relative_error, check.largest_error);
  if (check.relative_error > notable) {
    findings.warnings.push_back(sentence + " Use network.values = \"float\" if that matters.");
  } else {
    findings.headline += ' ' + sentence;
  }
}

// Returns the first member's outputs, subsampled to what a plot can show.
Json output_scene(Config const& config, std::vector<float> const& outputs) {
  constexpr std::int64_t most_steps = 800;
  constexpr std::size_t most_outputs = 100;
  std::int64_t const stride = math::divide_up(config.steps, most_steps);
  Json scene = {{"steps", Json::array()}, {"names", Json::array()}, {"values", Json::array()}};
  for (std::int64_t step = 0; step < config.steps; step += stride)
    scene["steps"].push_back(step + 1);
  for (std::size_t i = 0; i < std::min(config.settings.outputs.size(), most_outputs); ++i) {
    std::vector<double> values;
    for (std::int64_t step = 0; step < config.steps; step += stride) {
      float const value = outputs[step * config.output_width() + i * config.settings.batch];
      values.push_back(std::stod(fmt::format("{:.4g}", value)));
    }
    scene["names"].push_back(config.names[config.settings.outputs[i]]);
    scene["values"].push_back(values);
  }
  return scene;
}

}  // namespace

run::Findings write_results(Config const& config, Outcome const& outcome, io::Table const& history,
                            io::Hdf5Writer& arrays) {
  neural::SparseFacts const& facts = outcome.facts;
  auto const connections = static_cast<double>(facts.connections);
  double const rate = connections * config.settings.batch * static_cast<double>(config.steps) /
                      outcome.stepping_seconds;

  run::Findings findings;
  Digest digest;
  digest.add(history.values);
  digest.add(outcome.state);
  digest.add(outcome.outputs);
  findings.digest = digest.hex();
  findings.headline = fmt::format(
      "{} neurons and {} connections ran {} steps in {}, at {:.3g} connections a second.",
      facts.neurons, facts.connections, config.steps,
      neural::values_names.at(static_cast<int>(config.settings.values)), rate);
  findings.results = {{"neurons", facts.neurons},
                      {"connections", facts.connections},
                      {"steps", config.steps},
                      {"batch", config.settings.batch},
                      {"connections_per_second", rate},
                      {"mean_magnitude", history.at(history.rows() - 1, magnitude_column)},
                      {"value_scale", std::ldexp(1.0, facts.scales.value_bits)},
                      {"weight_scale", std::ldexp(1.0, facts.scales.weight_bits)},
                      {"layout", neural::layout_names.at(static_cast<int>(facts.layout))},
                      {"renumbered", facts.renumbered},
                      {"bytes_per_connection", facts.bytes / std::max(connections, 1.0)}};
  findings.phases = {{"reading", config.reading_seconds},
                     {"building", outcome.building_seconds},
                     {"stepping", outcome.stepping_seconds}};
  add_warnings(findings, config, facts.scales, history);
  if (outcome.check) add_check(findings, *outcome.check);
  add_files(findings, config, outcome);
  add_arrays(arrays, config, outcome);
  findings.script = script;
  findings.scene = [&] {
    return Json{{"fan_ins", outcome.facts.fan_ins},
                {"outputs", output_scene(config, outcome.outputs)}};
  };
  return findings;
}

}  // namespace yoke::network

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <regex>

#include "io/text.hpp"
#include "yoke/core/error.hpp"
#include "yoke/neural/policy.hpp"

namespace yoke::neural {
namespace {

// The template mirrors neural/cell.hpp and math::tanh. A test compiles it and compares the bits.
char const* const outline =
#include "policy.h.in.inc"
    ;

// Writes hexadecimal floats, which no compiler rounds.
std::string array(char const* name, std::vector<float> const& values) {
  if (values.empty()) return {};
  std::string text = fmt::format("\nstatic const float $name_{}[{}] = {{", name, values.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    text += fmt::format("{}{:a}f,", i % 5 == 0 ? "\n  " : " ", values[i]);
  return text + "\n};\n";
}

// Unusual characters are replaced, so that no name can end the C comment.
std::string comment(char const* what, std::vector<std::string> const& names) {
  if (names.empty()) return {};
  std::string text = fmt::format("/* The {}:\n", what);
  for (std::size_t i = 0; i < names.size(); ++i)
    text += fmt::format(" *   {} {}\n", i,
                        std::regex_replace(names[i], std::regex("[^-A-Za-z0-9 .()]"), "_"));
  return text + " */\n";
}

}  // namespace

std::string policy_header(Policy const& policy, std::string const& name) {
  constexpr std::size_t longest_name = 40;
  if (name.size() > longest_name || !std::regex_match(name, std::regex("[A-Za-z][A-Za-z0-9_]*"))) {
    throw InputError(
        fmt::format("the name {} must be a letter, and then up to {} letters, digits and _",
                    io::excerpt(name), longest_name - 1));
  }
  Shape const& shape = policy.shape;
  std::string data =
      comment("observations", policy.input_names) + comment("actions", policy.output_names);
  for (auto const& [constant, value] : {std::pair("INPUTS", shape.inputs),
                                        {"OUTPUTS", shape.outputs},
                                        {"HIDDEN", shape.hidden},
                                        {"FEATURES", shape.features()},
                                        {"LAYERS", shape.depth()},
                                        {"WIDEST", shape.widest()},
                                        {"GATES", shape.gates()},
                                        {"COLUMNS", shape.columns()},
                                        {"LINKS", shape.links() > 0 ? shape.fan_in : 0},
                                        {"READOUT", shape.readout()},
                                        {"OWN_UNITS", policy.output_range.empty() ? 0 : 1}}) {
    data += fmt::format("#define $NAME_{} {}\n", constant, value);
  }
  if (shape.cell == Cell::mlp) {
    data += fmt::format("\nstatic const int32_t $name_layers[] = {{{}}};\n",
                        fmt::join(shape.layers(), ", "));
  }
  data += array("mean", policy.mean) + array("scale", policy.scale) +
          array("centre", policy.output_centre) + array("range", policy.output_range) +
          array("genes", policy.genome);

  std::string capitals = name;
  std::transform(name.begin(), name.end(), capitals.begin(),
                 [](unsigned char c) { return std::toupper(c); });
  std::string text = outline;
  text.replace(text.find("$DATA"), std::string_view("$DATA").size(), data);
  return std::regex_replace(std::regex_replace(text, std::regex(R"(\$name)"), name),
                            std::regex(R"(\$NAME)"), capitals);
}

}  // namespace yoke::neural

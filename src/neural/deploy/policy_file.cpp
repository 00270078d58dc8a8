#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <optional>

#include "yoke/core/error.hpp"
#include "yoke/neural/policy.hpp"

namespace yoke::neural {
namespace {

// With float as its number type, it writes the fewest digits that read back as the same float.
using Json = nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t,
                                  std::uint64_t, float>;

// A policy is written in the oldest format that holds it. 2 added the outputs' units, and 3 the
// MLP.
constexpr int policy_format = 3;
constexpr std::size_t max_policy_bytes = 256 << 20;
constexpr int max_width = 1 << 16;

// A block of the genome: a list of numbers, or with `rows` a list of such lists.
struct Block {
  std::string name;
  std::optional<int> rows;
  int columns;
};

std::vector<Block> blocks(Shape const& shape) {
  std::vector<Block> all;
  for (int i = 0; i < shape.depth(); ++i) {
    Layer const layer = shape.layer(i);
    all.push_back({fmt::format("bias_{}", i + 1), {}, layer.units});
    all.push_back({fmt::format("weights_{}", i + 1), layer.inputs, layer.units});
  }
  int const columns = shape.columns();
  if (shape.cell == Cell::sparse) {
    all = {{"bias", {}, columns},
           {"weights", shape.fan_in, columns},
           {"sources", shape.fan_in, columns}};
  } else if (shape.cell != Cell::mlp) {
    all = {{"bias", {}, columns},
           {"input_weights", shape.inputs, columns},
           {"recurrent_weights", shape.hidden, columns}};
  }
  all.push_back({"readout", shape.outputs, shape.features()});
  all.push_back({"readout_bias", {}, shape.outputs});
  return all;
}

class PolicyReader {
 public:
  explicit PolicyReader(io::Path const& path) : name_(path.string()) {
    try {
      root_ = Json::parse(io::read_text(path, max_policy_bytes));
    } catch (Json::exception const& error) {
      throw InputError(
          fmt::format("{} is damaged, or is not a policy: {:.200}", name_, error.what()));
    }
    if (!root_.is_object()) throw InputError(name_ + " is not a policy: it has no keys");
  }

  Policy read() {
    int const format = count("format", 1, max_width);
    if (format > policy_format) {
      throw InputError(
          fmt::format("{} has format {}, and this yoke reads up to {}: use a newer one", name_,
                      format, policy_format));
    }
    Policy policy;
    policy.shape = shape();
    append({"mean", {}, policy.shape.inputs}, policy.mean);
    append({"scale", {}, policy.shape.inputs}, policy.scale);
    for (Block const& block : blocks(policy.shape)) append(block, policy.genome);
    if (format == 2 || (format > 2 && root_.contains("output_range"))) {
      append({"output_centre", {}, policy.shape.outputs}, policy.output_centre);
      append({"output_range", {}, policy.shape.outputs}, policy.output_range);
    }
    if (root_.contains("body"))
      append({"body", {}, static_cast<int>(root_["body"].size())}, policy.body);
    policy.input_names = names("input_names", policy.shape.inputs);
    policy.output_names = names("output_names", policy.shape.outputs);
    policy.body_names = names("body_names", policy.body.size());
    if (!policy.has_sound_links()) {
      refuse("sources", fmt::format("whole numbers from -1 to {}", policy.shape.features() - 1));
    }
    return policy;
  }

 private:
  [[noreturn]] void refuse(std::string const& key, std::string const& allowed) {
    throw InputError(fmt::format("{}: {} {} {}", name_, key,
                                 root_[key].is_null() ? "is missing; in a policy it is" : "must be",
                                 allowed));
  }

  int count(char const* key, int low, int high) {
    Json const& value = root_[key];
    if (!value.is_number_integer() || value.get<double>() < low || value.get<double>() > high) {
      refuse(key, fmt::format("a whole number from {} to {}", low, high));
    }
    return value.get<int>();
  }

  Cell cell() {
    auto const& names = cell_names;
    auto const* const found = std::find(names.begin(), names.end(), root_["cell"]);
    if (found == names.end()) refuse("cell", fmt::to_string(fmt::join(names, " or ")));
    return static_cast<Cell>(found - names.begin());
  }

  Shape shape() {
    Cell const kind = cell();
    int const inputs = count("inputs", 1, max_width);
    if (kind != Cell::mlp) {
      return {kind, inputs, count("hidden", 0, max_hidden), count("outputs", 1, max_width),
              kind == Cell::sparse ? count("fan_in", 1, max_fan_in) : 0};
    }
    Json const& layers = root_["layers"];
    auto const is_width = [](Json const& units) {
      return units.is_number_integer() && units >= 1 && units <= max_hidden;
    };
    if (!layers.is_array() || layers.empty() || layers.size() > max_layers ||
        !std::all_of(layers.begin(), layers.end(), is_width)) {
      refuse("layers",
             fmt::format("a list of 1 to {} whole numbers from 1 to {}", max_layers, max_hidden));
    }
    return mlp_shape(inputs, layers.get<std::vector<int>>(), count("outputs", 1, max_width));
  }

  std::vector<std::string> names(char const* key, std::size_t count) {
    Json const& list = root_[key];
    if (list.is_null()) return {};
    if (!list.is_array() || list.size() != count ||
        !std::all_of(list.begin(), list.end(), [](Json const& name) { return name.is_string(); })) {
      refuse(key, fmt::format("a list of {} texts", count));
    }
    return list;
  }

  void append(Block const& block, std::vector<float>& values) {
    auto const require = [&](bool sound) {
      if (sound) return;
      refuse(block.name, block.rows
                             ? fmt::format("{} lists of {} numbers", *block.rows, block.columns)
                             : fmt::format("a list of {} numbers", block.columns));
    };
    auto const list = [&](Json const& json, std::size_t size) -> Json const& {
      require(json.is_array() && json.size() == size);
      return json;
    };
    auto const append_row = [&](Json const& row) {
      for (Json const& value : list(row, block.columns)) {
        require(value.is_number());
        values.push_back(value.get<float>());
      }
    };
    if (!block.rows) return append_row(root_[block.name]);
    for (Json const& row : list(root_[block.name], *block.rows)) append_row(row);
  }

  std::string name_;
  Json root_;
};

}  // namespace

std::string policy_text(Policy const& policy) {
  Shape const& shape = policy.shape;
  std::vector<std::string> lines;
  auto const add = [&](std::string const& key, Json const& value) {
    lines.push_back(fmt::format("  \"{}\": {}", key,
                                value.dump(-1, ' ', false, Json::error_handler_t::replace)));
  };
  auto const add_any = [&](char const* key, auto const& list) {
    if (!list.empty()) add(key, list);
  };
  add("format", shape.cell == Cell::mlp ? 3 : policy.output_range.empty() ? 1 : 2);
  add("cell", cell_names.at(static_cast<int>(shape.cell)));
  add("inputs", shape.inputs);
  if (shape.cell != Cell::mlp) add("hidden", shape.hidden);
  add_any("layers", shape.layers());
  add("outputs", shape.outputs);
  if (shape.cell == Cell::sparse) add("fan_in", shape.fan_in);
  add_any("input_names", policy.input_names);
  add_any("output_names", policy.output_names);
  add_any("output_centre", policy.output_centre);
  add_any("output_range", policy.output_range);
  add_any("body", policy.body);
  add_any("body_names", policy.body_names);
  add("mean", policy.mean);
  add("scale", policy.scale);
  auto gene = policy.genome.begin();
  for (Block const& block : blocks(shape)) {
    Json rows = Json::array();
    for (int i = 0; i < block.rows.value_or(1); ++i, gene += block.columns) {
      bool const whole = block.name == "sources";
      rows.push_back(whole ? Json(std::vector<int>(gene, gene + block.columns))
                           : Json(std::vector<float>(gene, gene + block.columns)));
    }
    add(block.name, block.rows ? rows : rows[0]);
  }
  return fmt::format("{{\n{}\n}}\n", fmt::join(lines, ",\n"));
}

Policy read_policy(io::Path const& path) { return PolicyReader(path).read(); }

}  // namespace yoke::neural

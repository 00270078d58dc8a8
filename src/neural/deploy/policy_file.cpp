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

// The newest format. It is written only for a policy whose outputs have units of their own.
constexpr int policy_format = 2;
constexpr std::size_t max_policy_bytes = 256 << 20;
constexpr int max_width = 1 << 16;

// A block of the genome: a list of numbers, or with `rows` a list of such lists.
struct Block {
  char const* name;
  std::optional<int> rows;
  int columns;
};

std::vector<Block> blocks(Shape const& shape) {
  bool const sparse = shape.cell == Cell::sparse;
  return {
      {"bias", {}, shape.columns()},
      {sparse ? "weights" : "input_weights", sparse ? shape.fan_in : shape.inputs, shape.columns()},
      {sparse ? "sources" : "recurrent_weights", sparse ? shape.fan_in : shape.hidden,
       shape.columns()},
      {"readout", shape.outputs, shape.features()},
      {"readout_bias", {}, shape.outputs}};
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
    policy.shape = {cell(), count("inputs", 1, max_width), count("hidden", 0, max_hidden),
                    count("outputs", 1, max_width)};
    if (policy.shape.cell == Cell::sparse) policy.shape.fan_in = count("fan_in", 1, max_fan_in);
    append({"mean", {}, policy.shape.inputs}, policy.mean);
    append({"scale", {}, policy.shape.inputs}, policy.scale);
    for (Block const& block : blocks(policy.shape)) append(block, policy.genome);
    if (format >= 2) {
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
  [[noreturn]] void refuse(char const* key, std::string const& allowed) {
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
  auto const add = [&](char const* key, Json const& value) {
    lines.push_back(fmt::format("  \"{}\": {}", key,
                                value.dump(-1, ' ', false, Json::error_handler_t::replace)));
  };
  auto const add_any = [&](char const* key, auto const& list) {
    if (!list.empty()) add(key, list);
  };
  add("format", policy.output_range.empty() ? 1 : policy_format);
  add("cell", cell_names.at(static_cast<int>(shape.cell)));
  add("inputs", shape.inputs);
  add("hidden", shape.hidden);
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
      bool const whole = std::string_view(block.name) == "sources";
      rows.push_back(whole ? Json(std::vector<int>(gene, gene + block.columns))
                           : Json(std::vector<float>(gene, gene + block.columns)));
    }
    add(block.name, block.rows ? rows : rows[0]);
  }
  return fmt::format("{{\n{}\n}}\n", fmt::join(lines, ",\n"));
}

Policy read_policy(io::Path const& path) { return PolicyReader(path).read(); }

}  // namespace yoke::neural

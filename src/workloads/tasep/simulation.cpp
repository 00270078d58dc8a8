#include "simulation.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "assembly.hpp"
#include "storage.hpp"
#include "sweep.hpp"
#include "yoke/transfer/stream.hpp"

namespace yoke::tasep {
namespace {

using To = Assembly::To;

class SweepSimulation final : public Simulation {
 public:
  SweepSimulation(Model const& model, Tiling const& tiling, run::Ranks ranks,
                  Configuration const& start)
      : model_(model),
        ranks_(std::move(ranks)),
        subdomain_(model, tiling, ranks_),
        timeline_(timeline_for(model.time)),
        all_(allocate_lattices(exec_, model, subdomain_.layout)) {
    Configuration const drawn = [&](Index lattice, std::uint8_t* occupied) {
      draw_start(model_, lattice, occupied);
      return 0;
    };
    counts_at_start_ = begin(0, start ? start : drawn);
  }

  [[nodiscard]] bool done() const override { return !sweep_ && timeline_.measured == model_.time; }
  [[nodiscard]] std::int64_t levels() const override { return levels_; }
  [[nodiscard]] double fraction() const override {
    return fraction_ * timeline_.times.back() / (model_.warmup + model_.time);
  }
  [[nodiscard]] std::vector<Traffic> const& traffic() const override { return traffic_; }

  void advance() override {
    if (!sweep_) extend();
    Index const first_level = sweep_->level();
    fraction_ = sweep_->advance(all_, timeline_.times.back());
    levels_ += sweep_->level() - first_level;
    if (sweep_->done()) end_sweep();
    count_traffic();
  }

  void save(io::Hdf5Writer& file) const override {
    file.note("time", timeline_.measured);
    file.note("fraction", fraction_);
    file.note("sweeping", sweep_ ? 1 : 0);
    file.note("extended", all_.crossed_before.size() > 0 ? 1 : 0);
    file.write({"counters", {{"counter", 3}}},
               std::vector<Index>{counts_at_start_, levels_, sweep_ ? sweep_->level() : 0});
    save_arrays(&file);
  }

  void assist_save() const override { save_arrays(nullptr); }

  void load(io::Hdf5Reader const& file) override {
    timeline_ = timeline_for(file.number("time"));
    fraction_ = file.number("fraction");
    auto const counters = file.read<Index>("counters");
    counts_at_start_ = counters.at(0);
    levels_ = counters.at(1);
    bool const sweeping = file.number("sweeping") != 0;
    sweep_.reset();
    if (!sweeping) end_sweep();
    if (file.number("extended") != 0) {
      allocate(exec_, all_.crossed_before, "crossed_before", all_.layout.slots());
    }
    auto const read = [&](char const* name, auto const& view, Kind kind) {
      assembly_.read(file, name, view, kind);
    };
    visit_arrays(read);
    keep_own_counts(exec_, all_, subdomain_.owned());
    if (sweeping) {
      start_sweep();
      read("front", sweep_->front(), Kind::by_cell);
      sweep_->restore(counters.at(2));
    }
    traffic_.clear();
    count_traffic();
  }

  [[nodiscard]] std::vector<Record> records() const override {
    Record record{Layout(model_), timeline_, counts_at_start_};
    fill_record(record, all_, [&](auto const& view, Kind kind) {
      auto const whole = assembly_.whole(view, kind);
      record.owners.push_back(whole.owner);
      return whole.values;
    });
    return {record};
  }

 private:
  [[nodiscard]] Timeline timeline_for(double time) const {
    return {model_.warmup, time, most_blocks(model_)};
  }

  void save_arrays(io::Hdf5Writer* file) const {
    auto const write = [&](char const* name, auto const& view, Kind kind) {
      auto const whole = assembly_.whole(view, kind);
      if (file != nullptr) file->write({name, {{"index", whole.count}}}, whole.values, whole.count);
    };
    visit_arrays(write);
    if (sweep_) write("front", sweep_->front(), Kind::by_cell);
  }

  template <class Visit>
  void visit_arrays(Visit const& visit) const {
    visit("first_level", all_.first_level, Kind::by_strand);
    visit("delay", all_.delay, Kind::by_cell);
    visit("crossed_before", all_.crossed_before, Kind::by_cell);
    visit("strand_moment", all_.strand_moment, Kind::by_strand);
    visit_books(all_, visit);
  }

  Index begin(int moment, Configuration const& configuration) {
    allocate(exec_, all_.first_level, "first_level", all_.layout.held);
    allocate(exec_, all_.delay, "delay", all_.layout.slots());
    Index counts = 0;
    fill_from_host(exec_, all_.first_level, [&](Index* first_level) {
      fill_from_host(exec_, all_.delay, [&](std::uint16_t* delay) {
        fill_from_host(exec_, all_.moment, [&](std::uint8_t* moments) {
          counts = lay_out(all_.layout, subdomain_.owned(), configuration, moment,
                           {first_level, delay, moments});
        });
      });
    });
    Kokkos::deep_copy(exec_, all_.strand_moment, static_cast<std::uint8_t>(moment));
    start_sweep();
    return ranks_.sum(counts);
  }

  void start_sweep() {
    set_moments(exec_, all_, timeline_);
    sweep_.emplace(exec_, all_, subdomain_, ranks_);
  }

  void end_sweep() {
    sweep_.reset();
    all_.first_level = {};
    all_.delay = {};
    all_.crossed_before = {};
  }

  // Starts a sweep from where the last one ended. Each bond repeats the hop that took it past the
  // end, from the same random numbers.
  void extend() {
    Timeline const old = std::exchange(timeline_, timeline_for(model_.time));
    Layout const& layout = all_.layout;
    auto const entry_counts =
        ranks_.allreduce_sum(to_host(exec_, row(all_.entry_counts, old.blocks())));
    keep_shared_moments(exec_, all_, old, timeline_, std::exchange(traffic_, {}), ranks_);
    allocate(exec_, all_.crossed_before, "crossed_before", layout.slots());
    // A bond's level depends on all sites before it, wherever those are held.
    bool const cut = subdomain_.tiles.cut;
    run::Ranks const alone;
    Assembly const across(exec_, subdomain_, cut ? ranks_ : alone);
    Layout const ended = cut ? Layout(model_) : layout;
    if (cut)
      across.cut(across.whole(all_.crossed, Kind::latest, To::all), all_.crossed, Kind::latest);
    Kokkos::deep_copy(exec_, all_.crossed_before, all_.crossed);
    // This may alias `all_.moment`, which is safe: begin() reads a lattice before it writes it.
    auto const endings = across.whole(all_.moment, Kind::by_cell, To::all);
    begin(timeline_.moment_from(old.times.back()), [&](Index lattice, std::uint8_t* occupied) {
      for (int site = 1; site <= layout.sites; ++site) {
        occupied[site] = endings.values[ended.slot(lattice, site)] == ended_occupied ? 1 : 0;
      }
      return entry_counts[lattice];
    });
  }

  void count_traffic() {
    int const passed = ranks_.min(moments_passed(exec_, all_, subdomain_.owned()));
    extend_traffic(exec_, all_, timeline_, passed, ranks_, traffic_);
  }

  Model model_;
  run::Ranks ranks_;
  Subdomain subdomain_;
  transfer::Stream stream_;
  Exec const& exec_ = stream_.exec();
  Assembly assembly_{exec_, subdomain_, ranks_};
  Timeline timeline_;  // After load(), this sweep may end before the model does.
  Lattices all_;
  std::optional<Sweep> sweep_;
  Index counts_at_start_ = 0;
  Index levels_ = 0;
  double fraction_ = 0;
  std::vector<Traffic> traffic_;
};

}  // namespace

std::unique_ptr<Simulation> make_simulation(Model const& model, Tiling const& tiling,
                                            run::Ranks const& ranks, Configuration const& start) {
  Method method = tiling.method;
  if (method == Method::automatic) method = ranks.size() > 1 ? Method::sweep : method_for(model);
  if (method == Method::events) return make_event_simulation({model}, tiling, start);
  if (model.ring || model.langmuir())
    throw std::invalid_argument("the sweep takes no ring, attachment or detachment");
  return std::make_unique<SweepSimulation>(model, tiling, ranks, start);
}

}  // namespace yoke::tasep

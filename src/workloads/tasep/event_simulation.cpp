#include <algorithm>
#include <utility>

#include "bookkeeping.hpp"
#include "event_pass.hpp"
#include "schedule.hpp"
#include "transfer/device.hpp"
#include "yoke/transfer/stream.hpp"

namespace yoke::tasep {
namespace {

class EventSimulation final : public Simulation {
 public:
  EventSimulation(std::vector<Model> models, Tiling const& tiling, Configuration const& start)
      : models_(std::move(models)),
        tiles_(models_,
               std::min(tiling.sites > 0 ? tiling.sites : most_event_bonds, most_event_bonds)),
        timeline_(timeline_for(first().time)),
        state_{allocate_books(exec_, first(), Layout(first(), 1), tiles_.slots,
                              static_cast<Index>(tiles_.lattices.size())),
               Layout(first(), 1),
               first().seed,
               first().ring,
               first().attachment,
               first().detachment} {
    place_particles(start);
    state_.lattices = copied(exec_, "yoke::tasep::lattices", tiles_.lattices);
    state_.paces = copied(exec_, "yoke::tasep::paces", tiles_.paces);
    for (int i = 0; i < 2; ++i)
      tilings_[i] = copied(exec_, "yoke::tasep::tiles", tiles_.tilings[i]);
    allocate(exec_, state_.needed_until, "needed_until", tiles_.halves + 1);
    if (first().langmuir()) start_clocks(exec_, state_, tilings_[0]);
    size_passes(tiling);
    begin();
  }

  [[nodiscard]] bool done() const override { return closed_ && timeline_.measured == first().time; }
  [[nodiscard]] std::int64_t levels() const override { return passes_; }
  [[nodiscard]] double fraction() const override {
    return traffic_.empty() ? 0 : traffic_.back().time / (first().warmup + first().time);
  }
  [[nodiscard]] std::vector<Traffic> const& traffic() const override { return traffic_; }

  void advance() override {
    if (closed_) extend();
    take_events(exec_, state_, {tilings_[passes_ % 2], tiles_.widest, ready_, passes_, steps_});
    transfer::check_launches();
    auto const latest =
        Kokkos::subview(state_.needed_until, std::pair(tiles_.halves, tiles_.halves + 1));
    closed_ = to_host(exec_, latest)[0] < ++passes_;
    if (closed_) close_books(exec_, state_, tilings_[0]);
    count_traffic();
  }

  void save(io::Hdf5Writer& file) const override {
    file.note("method", std::string("events"));
    file.note("time", timeline_.measured);
    file.note("closed", closed_ ? 1 : 0);
    file.note("passes", static_cast<double>(passes_));
    visit_arrays([&](char const* name, auto const& view, Kind /*kind*/) {
      auto const values = on_host(exec_, view);
      file.write({name, {{"index", values.size()}}}, values.data(), values.size());
    });
  }

  void assist_save() const override {}

  void load(io::Hdf5Reader const& file) override {
    timeline_ = timeline_for(file.number("time"));
    passes_ = static_cast<Index>(file.number("passes"));
    visit_arrays([&](char const* name, auto const& view, Kind /*kind*/) {
      fill_from_host(exec_, view, [&](auto* values) { file.read(name, values, view.size()); });
    });
    begin();
    closed_ = file.number("closed") != 0;
    traffic_.clear();
    count_traffic();
  }

  [[nodiscard]] std::vector<Record> records() const override {
    Record whole{state_.probed, timeline_, 0, tiles_.slots,
                 static_cast<Index>(tiles_.lattices.size())};
    fill_record(whole, state_, [&](auto const& view, Kind /*kind*/) {
      auto const values = on_host(exec_, view);
      whole.owners.push_back(std::make_shared<std::decay_t<decltype(values)>>(values));
      return values.data();
    });
    std::vector<Record> records;
    for (std::size_t i = 0; i < models_.size(); ++i) {
      whole.layout = Layout(models_[i], 1);
      whole.counts_at_start = counts_at_start_[i];
      records.push_back(whole);
      whole.skip_lattices();
    }
    return records;
  }

 private:
  [[nodiscard]] Model const& first() const { return models_[0]; }
  [[nodiscard]] Timeline timeline_for(double time) const {
    return {first().warmup, time, most_blocks(first())};
  }

  template <class Visit>
  void visit_arrays(Visit const& visit) const {
    visit_books(state_, visit);
    visit("occupied", state_.occupied, Kind::by_cell);
    visit("counts", state_.counts, Kind::by_cell);
    if (!first().langmuir()) return;
    visit("rings_at", state_.rings_at, Kind::by_cell);
    visit("rings", state_.rings, Kind::by_cell);
  }

  // Particles are numbered as in the sweep: the first to enter is 0, and those ahead of it count
  // down.
  void place_particles(Configuration const& start) {
    allocate(exec_, state_.occupied, "occupied", tiles_.slots);
    allocate(exec_, state_.counts, "counts", tiles_.slots);
    fill_from_host(exec_, state_.occupied, [&](std::uint8_t* occupied) {
      fill_from_host(exec_, state_.counts, [&](Index* counts) {
        Index index = 0;
        for (Model const& model : models_) {
          Index sum = 0;
          for (Index own = 0; own < Index{model.points()} * model.replicas; ++own, ++index) {
            EventLattice& lattice = tiles_.lattices[index];
            std::uint8_t* const sites = occupied + lattice.slot;
            if (start) start(own, sites);
            if (!start) draw_start(model, own, sites, index - own);
            for (int site = 1; site <= model.sites; ++site) {
              lattice.particles += sites[site];
              sum += counts[lattice.slot + site] = -lattice.particles;
            }
          }
          counts_at_start_.push_back(sum);
        }
      });
    });
  }

  // About one bond in a footprint and two is ready at a time. A pass is some hundredths of a
  // second.
  void size_passes(Tiling const& tiling) {
    double const ready = static_cast<double>(tiles_.slots) / (first().footprint + 2);
    double const budget = schedule::event_budget * transfer::multiprocessors();
    ready_ = static_cast<int>(ready / static_cast<double>(tiles_.tilings[0].size())) + 1;
    steps_ = tiling.levels > 0 ? tiling.levels
                               : static_cast<int>(std::clamp(budget / ready, 32.0, 32768.0));
  }

  // Every tile of both tilings has to look for events once.
  void begin() {
    set_moments(exec_, state_, timeline_);
    Kokkos::deep_copy(exec_, state_.needed_until, passes_ + 1);
    closed_ = false;
  }

  void extend() {
    Timeline const old = std::exchange(timeline_, timeline_for(first().time));
    keep_shared_moments(exec_, state_, old, timeline_, std::exchange(traffic_, {}), {});
    Kokkos::deep_copy(exec_, state_.moment,
                      static_cast<std::uint8_t>(timeline_.moment_from(old.times.back())));
    begin();
  }

  void count_traffic() {
    int const passed = closed_ ? timeline_.moments() : moments_passed(exec_, state_);
    extend_traffic(exec_, state_, timeline_, passed, {}, traffic_);
  }

  std::vector<Model> models_;
  EventTiles tiles_;
  transfer::Stream stream_;
  Exec const& exec_ = stream_.exec();
  Timeline timeline_;  // After load(), it may end before the models do.
  EventState state_;
  DeviceVector<EventTile> tilings_[2];
  std::vector<Index> counts_at_start_;  // For each model.
  int ready_ = 1;
  int steps_ = 1;
  Index passes_ = 0;
  bool closed_ = false;  // Whether all moments of `timeline_` are recorded.
  std::vector<Traffic> traffic_;
};

}  // namespace

std::unique_ptr<Simulation> make_event_simulation(std::vector<Model> models, Tiling const& tiling,
                                                  Configuration const& start) {
  for (Model const& model : models) {
    if (model.footprint > Model::max_event_footprint)
      throw std::invalid_argument("the event-driven method takes no such footprint");
  }
  return std::make_unique<EventSimulation>(std::move(models), tiling, start);
}

}  // namespace yoke::tasep

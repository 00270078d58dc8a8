#pragma once

#include "hinges.hpp"
#include "impact.hpp"
#include "slides.hpp"

// One step of the physics, by semi-implicit Euler.
namespace yoke::engines::batched {

// So many rows fill a GPU thread's registers.
constexpr int held_hinges = 4;
constexpr int held_contacts = 4;

// Contacts are linearised again after so many position iterations.
constexpr int linear_iterations = 4;

// Calls work(lane, rows) with the contacts between each lane's bodies.
template <class View, class Work>
YOKE_INLINE void with_pair_rows(View const& view, Work const& work) {
  if (!has_pairs(view)) return;
  view.each([&](auto const& lane) {
    auto rows = rows_of<0>(lane, lane.engine.pairs.rows, lane.episode.pair_rows);
    work(lane, rows);
  });
}

template <Solving solving, class View>
YOKE_INLINE int write_contact_rows(View const& view) {
  Engine const& engine = view.engine;
  int const bodies = engine.model.bodies.size;
  if (has_pairs(view)) {
    view.each([&](auto const& lane) {
      lane.episode.pair_rows = write_rows<solving>(lane, engine.pairs, 0, bodies);
    });
  }
  return write_rows<solving>(view, engine.ground, 0, bodies);
}

// Adds gravity, and then damps implicitly, as Box2D does.
template <class View>
YOKE_INLINE void accelerate(View const& view) {
  Engine const& engine = view.engine;
  float const seconds = engine.model.step_seconds;
  for (int body = 0; body < engine.model.bodies.size; ++body) {
    if (!moves(view, body)) continue;
    auto velocity = view.load(engine.velocities, body);
    velocity.linear.y -= engine.model.gravity * seconds;
    if constexpr (!View::is_plain) {
      model::Body const& plan = engine.model.bodies[body];
      velocity = {
          splat<typename View::Real>(1 / (1 + seconds * plan.linear_damping)) * velocity.linear,
          1 / (1 + seconds * plan.angular_damping) * velocity.angular};
    }
    view.store(engine.velocities, body, velocity);
  }
}

template <class View>
YOKE_INLINE void solve_velocities(View const& view) {
  Engine const& engine = view.engine;
  int const slides = slides_in(view);
  accelerate(view);
  int const points = write_contact_rows<Solving::velocities>(view);
  for (int i = 0; i < slides; ++i) write_slide_rows(view, i);

  auto hinges = Rows<View, HingeRow<float>, held_hinges>(
      view, engine.hinge_rows, engine.hinges,
      [&](int i) YOKE_INLINED { return hinge_row(view, i); });
  auto slide_rows = rows_of<0>(view, engine.slide_rows, slides * Engine::rows_per_slide);
  auto ground = rows_of<held_contacts>(view, engine.ground.rows, points);
  auto const start = [&](auto const& row) { warm_start(view, row); };
  hinges.read(start);
  slide_rows.read(start);
  ground.read(start);
  with_pair_rows(view, [](auto const& lane, auto& rows) {
    rows.read([&](auto const& row) { warm_start(lane, row); });
  });
  YOKE_ROLLED
  for (int sweep = 0; sweep < engine.sweeps.backward; ++sweep) {
    float const relaxation = engine.sweeps.relaxation_of(sweep);
    auto const improve = [&](auto& row) { relax(view, row, relaxation); };
    ground.update_backward([&](auto& row) { relax_backward(view, row, relaxation); });
    with_pair_rows(view, [&](auto const& lane, auto& rows) {
      rows.update_backward([&](auto& row) { relax_backward(lane, row, relaxation); });
    });
    slide_rows.update_backward(improve);
    hinges.update_backward(improve);
  }
  YOKE_ROLLED
  for (int sweep = engine.sweeps.backward; sweep < engine.sweeps.count; ++sweep) {
    float const relaxation = engine.sweeps.relaxation_of(sweep);
    auto const improve = [&](auto& row) { relax(view, row, relaxation); };
    hinges.update(improve);
    slide_rows.update(improve);
    with_pair_rows(view, [&](auto const& lane, auto& rows) {
      rows.update([&](auto& row) { relax(lane, row, relaxation); });
    });
    ground.update(improve);
  }
  hinges.flush();
  ground.read(
      [&](auto const& row) { view.store(engine.ground.points, common(row.point), row.impulse); });
  with_pair_rows(view, [](auto const& lane, auto& rows) {
    rows.read(
        [&](auto const& row) { lane.store(lane.engine.pairs.points, row.point, row.impulse); });
  });
}

// Moves the bodies. One whose speed has run away gets a pose of NaN, which breaks its episode.
template <class View>
YOKE_INLINE void integrate(View const& view) {
  using Real = typename View::Real;
  constexpr float runaway_speed = 1e7F;  // m/s or rad/s
  Engine const& engine = view.engine;
  float const seconds = engine.model.step_seconds;
  for (int body = 0; body < engine.model.bodies.size; ++body) {
    Motion<Real> const pose = view.load(engine.poses, body);
    Vec<Real> const heading = view.load(engine.headings, body);
    Motion<Real> const wanted = view.load(engine.velocities, body);
    Motion<Real> const velocity = within_speed_limit(wanted, seconds);
    Real const squared = mad(wanted.angular, wanted.angular, dot(wanted.linear, wanted.linear));
    view.store(engine.velocities, body, velocity);
    view.store(engine.earlier_poses, body, pose);
    view.store(engine.earlier_headings, body, heading);
    Real const time =
        squared < runaway_speed * runaway_speed ? splat<Real>(seconds) : splat<Real>(NAN);
    set_pose(view, body, advanced(pose, time, velocity));
  }
}

// Pushes overlaps apart and closes the joints once, and returns the lanes that need more of that.
template <class View, class Contacts, class Hinges, class Lanes>
YOKE_INLINE Lanes correct_poses(View const& view, Contacts const& ground, Hinges const& hinges,
                                Lanes unsolved) {
  using Real = typename View::Real;
  constexpr float share = 0.2F;  // Of an overlap.
  Engine const& engine = view.engine;
  Real deepest = {};
  ground.read([&](auto const& row) {
    deepest = at_most(push_apart(view, row, unsolved ? splat<Real>(+share) : Real()), deepest);
  });
  Lanes open = deepest < -impact_depth;
  if (has_pairs(view)) {
    open |= view.where(unsolved, [&](auto const& lane) {
      float gap = 0;
      rows_of<0>(lane, engine.pairs.rows, lane.episode.pair_rows).read([&](auto const& row) {
        gap = at_most(push_apart(lane, row, +share), gap);
      });
      return gap < -impact_depth;
    });
  }
  hinges.read([&](auto const& link) { open |= close_hinge(view, link, unsolved); });
  for (int slide = 0; slide < slides_in(view); ++slide) open |= close_slide(view, slide, unsolved);
  return unsolved && open;
}

// Makes up to `left` iterations, but stops for now after `patience`. Returns those that remain.
template <class View>
YOKE_INLINE int solve_poses(View const& view, int left, int patience) {
  Engine const& engine = view.engine;
  auto const hinges = rows_of<held_hinges>(view, engine.links, engine.hinges);
  auto unsolved = view.live();
  YOKE_ROLLED
  for (; left > 0 && patience > 0 && any(unsolved); patience -= linear_iterations) {
    auto const ground =
        rows_of<held_contacts>(view, engine.ground.rows, write_contact_rows<Solving::poses>(view));
    YOKE_ROLLED
    for (int i = 0; i < linear_iterations && left > 0 && any(unsolved); ++i, --left)
      unsolved = correct_poses(view, ground, hinges, unsolved);
    for (int body = 0; body < engine.model.bodies.size; ++body)
      set_pose(view, body, view.load(engine.poses, body));
  }
  return any(unsolved) ? left : 0;
}

// Returns whether all poses are finite.
template <class Lane>
YOKE_INLINE bool is_sound(Lane const& lane) {
  float sum = 0;
  for (int body = 0; body < lane.engine.model.bodies.size; ++body) {
    Motion<float> const pose = lane.load(lane.engine.poses, body);
    sum += pose.linear.x + pose.linear.y + pose.angular;
  }
  return std::isfinite(sum);
}

// Each phase is passed to run(wanted, phase), which calls it if it is wanted.
//
// Most steps need one or two position iterations, but a jammed leg takes them all, and gaits depend
// on that. So a Lane may break off after `patience` of them, and not hold up its neighbours. Then
// `unfinished` is not 0, and the next call goes on from there. It changes no result.
template <class View, class Run>
YOKE_INLINE void step_physics(View const& view, int patience, int& unfinished, Run const& run) {
  Engine const& engine = view.engine;
  bool const begins = unfinished == 0;
  run(begins, [&]() YOKE_INLINED {
    view.each([&](auto const& lane) YOKE_INLINED {
      for (auto left = lane.episode.near | lane.episode.touching; left != 0;)
        collide_with_ground(lane, take_highest(left));
      if (has_pairs(lane)) collide_bodies(lane);
    });
  });
  run(begins, [&]() YOKE_INLINED {
    solve_velocities(view);
    integrate(view);
  });
  run(true, [&]() YOKE_INLINED {
    unfinished =
        solve_poses(view, begins ? engine.model.world.position_iterations : unfinished, patience);
  });
  run(unfinished == 0, [&]() YOKE_INLINED {
    view.each([&](auto const& lane) YOKE_INLINED {
      if (!is_sound(lane)) lane.episode.is_broken = true;
      if (lane.episode.is_broken) return;
      std::uint64_t const suspects = survey_ground(lane);
      if (engine.model.world.continuous) resolve_impacts(lane, suspects);
    });
  });
}

template <class View>
YOKE_INLINE void step_physics(View const& view) {
  int unfinished = 0;
  step_physics(view, view.engine.model.world.position_iterations, unfinished,
               [](bool /*wanted*/, auto const& phase) { phase(); });
}

}  // namespace yoke::engines::batched

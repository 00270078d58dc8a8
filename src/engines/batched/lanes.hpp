#pragma once

#include "engine.hpp"

// Two views of a pack. A Lane is one episode, and a Pack is all of a core's vector lanes. The
// solver takes either; what branches much, such as collision, takes a Lane. Both touch the tables
// as floats alone, so that they may alias. A `plain` view serves only plain creatures, and its code
// has nothing that they lack.
namespace yoke::engines::batched {

// One lane's floats of a table.
template <int stride>
struct Strided {
  YOKE_INLINE float& operator[](int i) const { return first[i * stride]; }
  YOKE_INLINE Strided operator+(int i) const { return {first + i * stride}; }

  float* first;
};

// The part of an episode's state that is not in tables.
struct Episode {
  model::EpisodeState state;
  std::uint64_t near, touching;  // A bit for each body that may touch the ground, and that does.
  int blocks;
  int pair_rows;
  float friction_factor;
  bool is_opening;  // Its next step is the one before the first observation.
  bool is_broken;
};

template <int stride, bool plain = false>
struct Lane {
  static constexpr bool is_plain = plain;
  using Real = float;
  using Floats = Strided<stride>;

  template <class Record, bool hot>
  [[nodiscard]] YOKE_INLINE float* address(Table<Record, hot> table, int index) const {
    return (hot ? hot_words : cold_words) + (table.first + index * table.width) * stride;
  }

  template <class Record, bool hot>
  [[nodiscard]] YOKE_INLINE Record load(Table<Record, hot> table, int index) const {
    float const* const first = address(table, index);
    float words[Table<Record>::width];
    YOKE_EACH_WORD
    for (int i = 0; i < table.width; ++i) words[i] = first[i * stride];
    Record record;
    memcpy(static_cast<void*>(&record), words, sizeof record);
    return record;
  }

  // Stores a record, or the part with which it begins.
  template <class Record, bool hot, class Start = Record>
  YOKE_INLINE void store(Table<Record, hot> table, int index, Start const& start) const {
    float* const first = address(table, index);
    float words[Table<Start>::width];
    memcpy(words, &start, sizeof start);
    YOKE_EACH_WORD
    for (int i = 0; i < Table<Start>::width; ++i) first[i * stride] = words[i];
  }

  template <bool hot>
  [[nodiscard]] YOKE_INLINE Floats floats(Table<float, hot> table) const {
    return {address(table, 0)};
  }

  template <class T>
  [[nodiscard]] YOKE_INLINE T* array(OwnArray<T> place) const {
    return reinterpret_cast<T*>(own_bytes + place.offset);
  }

  [[nodiscard]] YOKE_INLINE Hull const& hull(int body) const {
    return (!plain && engine.body_genes > 0 ? array(engine.grown_hulls) : engine.hulls.data)[body];
  }

  // They are as this episode has grown and scattered them.
  [[nodiscard]] YOKE_INLINE model::Parts parts() const {
    auto const& model = engine.model;
    if (plain || !engine.copies_parts()) return {model.bodies, model.joints};
    return {{array(engine.own_bodies), model.bodies.size},
            {array(engine.own_joints), model.joints.size}};
  }

  [[nodiscard]] YOKE_INLINE model::Terrain terrain() const {
    return {engine.model.terrain, array(engine.stations), {array(engine.blocks), episode.blocks}};
  }

  [[nodiscard]] YOKE_INLINE bool live() const { return true; }

  // Calls test(lane) for the lanes of the mask, and returns those for which it is true.
  template <class Test>
  [[nodiscard]] YOKE_INLINE bool where(bool mask, Test const& test) const {
    return mask && test(*this);
  }

  // Calls work(lane) for each live lane.
  template <class Work>
  YOKE_INLINE void each(Work const& work) const {
    work(*this);
  }

  Engine const& engine;
  Episode& episode;
  float* hot_words;
  float* cold_words;
  char* own_bytes;
};

#ifndef __CUDACC__
// What it computes in a lane that is not live is never used.
template <bool plain>
struct Pack {
  static constexpr bool is_plain = plain;
  using Real = Wide;

  template <class Record, bool hot>
  [[nodiscard]] YOKE_INLINE Wide* address(Table<Record, hot> table, int index) const {
    return reinterpret_cast<Wide*>(lanes[0].address(table, index));
  }

  template <template <class...> class Record, class... Rest, bool hot>
  [[nodiscard]] YOKE_INLINE auto load(Table<Record<float, Rest...>, hot> table, int index) const {
    Wide const* const first = address(table, index);
    Wide words[Table<Record<float, Rest...>>::width];
    YOKE_EACH_WORD
    for (int i = 0; i < table.width; ++i) words[i] = first[i];
    Record<Wide, Rest...> record;
    memcpy(&record, words, sizeof record);
    return record;
  }

  template <class Record, bool hot, class Start>
  YOKE_INLINE void store(Table<Record, hot> table, int index, Start const& start) const {
    constexpr int width = sizeof(Start) / sizeof(Wide);  // NOLINT(bugprone-sizeof-*)
    Wide* const first = address(table, index);
    Wide words[width];
    memcpy(words, &start, sizeof start);
    YOKE_EACH_WORD
    for (int i = 0; i < width; ++i) first[i] = words[i];
  }

  [[nodiscard]] YOKE_INLINE Mask<Wide> live() const { return live_lanes; }

  template <class Test>
  [[nodiscard]] YOKE_INLINE Mask<Wide> where(Mask<Wide> mask, Test const& test) const {
    for (int i = 0; i < vector_lanes; ++i) mask[i] = mask[i] != 0 && test(lanes[i]) ? -1 : 0;
    return mask;
  }

  template <class Work>
  YOKE_INLINE void each(Work const& work) const {
    for (int i = 0; i < vector_lanes; ++i) {
      if (live_lanes[i] != 0) work(lanes[i]);
    }
  }

  Engine const& engine;
  Lane<vector_lanes, plain> const* lanes;
  Mask<Wide> live_lanes;
};
#endif

template <class View>
YOKE_INLINE bool has_pairs(View const& view) {
  return !View::is_plain && view.engine.has_pairs;
}

template <class View>
YOKE_INLINE int slides_in(View const& view) {
  return View::is_plain ? 0 : view.engine.model.joints.size - view.engine.hinges;
}

template <class View>
YOKE_INLINE bool moves(View const& view, int body) {
  return View::is_plain || model::holds(view.engine.moving, body);
}

template <class View>
YOKE_INLINE Frame<typename View::Real> frame_of(View const& view, int body) {
  return {view.load(view.engine.poses, body).linear, view.load(view.engine.headings, body)};
}

}  // namespace yoke::engines::batched

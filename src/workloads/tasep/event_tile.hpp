#pragma once

#include "event_pass.hpp"
#include "schedule.hpp"
#include "yoke/core/detail/intrinsics.hpp"

namespace yoke::tasep {

// Where a tile lies in its lattice. A node is a bond and the site that it leaves, counted from the
// tile's first.
struct TilePlace {
  YOKE_INLINE TilePlace(EventState const& all, EventTile const& given)
      : state(all),
        tile(given),
        lattice(all.lattices(given.lattice)),
        wraps(all.ring && given.bonds == lattice.sites),
        has_exit(!all.ring && given.first + given.bonds > lattice.sites) {}

  [[nodiscard]] YOKE_INLINE int bond(int node) const {
    return tile.first + node - (tile.first + node > lattice.sites ? lattice.sites : 0);
  }
  [[nodiscard]] YOKE_INLINE Index slot(int node) const { return lattice.slot + bond(node); }

  // Takes a node within one turn of a ring that is all in the tile back into it.
  [[nodiscard]] YOKE_INLINE int wrapped(int node) const {
    if (!wraps) return node;
    return node < 0 ? node + tile.bonds : node >= tile.bonds ? node - tile.bonds : node;
  }

  [[nodiscard]] YOKE_INLINE float pace(int bond) const {
    if (bond == 0 || bond == lattice.sites) return bond == 0 ? lattice.entry : lattice.exit;
    return lattice.paces < 0 ? 1 : state.paces(lattice.paces + bond - 1);
  }

  // Does Books::record_moments() for a bond. A ring's last bond also stands for an entry.
  YOKE_INLINE int record(int bond, Index count, double arrived, double left, int first,
                         double& resided) const {
    auto const entry = [&](int at, Index number) {
      bool const probe = tile.lattice == 0 && state.probed.is_probe(at);
      return BondEntry{lattice.slot + at,
                       number,
                       static_cast<std::uint32_t>(tile.lattice),
                       at,
                       at == lattice.sites,
                       probe ? state.probed.probe_from(at) : -1};
    };
    int next = first;
    YOKE_ROLLED
    for (int turn = state.ring && bond == lattice.sites ? 0 : 1; turn < 2; ++turn) {
      double kept = resided;
      next =
          state.record_moments(turn == 0 ? entry(0, count + lattice.particles) : entry(bond, count),
                               arrived, left, first, kept);
      if (turn == 1) resided = kept;
    }
    return next;
  }

  EventState const& state;
  EventTile tile;
  EventLattice lattice;
  bool wraps, has_exit;
};

// Names an event's block of random words, and the word that gives its wait.
struct DrawId {
  Index level;
  std::uint32_t block, word;
};

struct Draw {
  float wait;  // Exponential, with a mean of 1.
  std::uint32_t choice_high, choice_low;
};

YOKE_INLINE Draw draw(HopKeys const& keys, Purpose purpose, DrawId const& id) {
  RandomId stream = level_id(0, id.level);  // The keys hold the seed.
  stream.purpose = purpose;
  auto const words = keys.words(stream, id.block);
  // Selections keep the words in registers, where an index would not.
  std::uint32_t const low = (id.word & 1U) != 0 ? words[1] : words[0];
  std::uint32_t const high = (id.word & 1U) != 0 ? words[3] : words[2];
  return {exponential((id.word & 2U) != 0 ? high : low), words[1], words[2]};
}

// The events that are ready in one step.
struct EventQueue {
  YOKE_INLINE void add_if(bool ready, int event) const {
    if (schedule::avoids_branches || ready) events[add_in_team(size, ready ? 1 : 0)] = event;
  }

  std::uint16_t* events;
  int* size;
};

// A team's working copy of a tile, in scratch memory.
struct TileCopy : TilePlace {
  // An event can happen once it holds both tokens, which the events that it waits for hand to it.
  static constexpr int from_behind = 1;
  static constexpr int from_ahead = 2;
  static constexpr int both = from_behind | from_ahead;

  // Adjacent events are never ready at once, so a queue needs only half the room.
  static constexpr int bytes(int room) { return 32 * room + 16; }
  static constexpr int room_for(int bonds) { return round_up(bonds + 4, 8); }

  YOKE_INLINE TileCopy(TilePlace const& place, char* scratch, int room)
      : TilePlace(place),
        arrived(reinterpret_cast<double*>(scratch)),
        resided(arrived + room),
        counts(reinterpret_cast<Index*>(resided + room)),
        tokens(reinterpret_cast<int*>(counts + room)),
        queued(tokens + room),
        queues(reinterpret_cast<std::uint16_t*>(queued + 4)),
        moment(reinterpret_cast<std::uint8_t*>(queues + room)),
        occupied(moment + room),
        queue_room(room / 2),
        moments(state.moments.data()) {}

  YOKE_INLINE void load(int node) const {
    Index const at = slot(node);
    bool const entry = bond(node) == 0;
    arrived[node] = entry ? 0 : state.crossed(at - 1);
    if (has_exit && node == tile.bonds - 1) arrived[node + 1] = state.crossed(at);
    resided[node] = state.residence(at);
    counts[node] = state.counts(at);
    moment[node] = state.moment(at);
    occupied[node] = state.occupied(at);
  }

  YOKE_INLINE void store(int node) const {
    Index const at = slot(node);
    if (bond(node) > 0) state.crossed(at - 1) = arrived[node];
    if (has_exit && node == tile.bonds - 1) state.crossed(at) = arrived[node + 1];
    state.residence(at) = resided[node];
    state.counts(at) = counts[node];
    state.moment(at) = moment[node];
    state.occupied(at) = occupied[node];
  }

  // Whether no particle is on the nodes from `first` to `last`, as far as the lattice has them.
  [[nodiscard]] YOKE_INLINE bool is_free(int first, int last) const {
    for (int node = first; node <= last; ++node) {
      if (particles_at(node) != 0) return false;
    }
    return true;
  }

  [[nodiscard]] YOKE_INLINE int particles_at(int node) const {
    int const at = wrapped(node);
    return at >= 0 && at < tile.bonds ? occupied[at] : 0;
  }

  // Takes the particle off a site, or a new one from the entry.
  YOKE_INLINE void leave(int node, double time) const {
    if (time > moments[moment[node]].time) {
      moment[node] =
          record(bond(node), counts[node], arrived[node], time, moment[node], resided[node]);
    }
    resided[node] += time - arrived[node];
    occupied[node] = 0;
  }

  YOKE_INLINE void hop(int node, double time) const {
    leave(node, time);
    ++counts[node];
    int const next = wrapped(node + 1);
    arrived[next] = time;
    if (next < tile.bonds) occupied[next] = 1;
  }

  // Three counters take turns, so that one barrier a step is enough.
  [[nodiscard]] YOKE_INLINE EventQueue queue(int step) const {
    return {queues + step % 2 * queue_room, queued + step % 3};
  }

  // `token` may be 0, for none.
  YOKE_INLINE void give(int event, int token, EventQueue const& next) const {
    if (!schedule::avoids_branches && token == 0) return;
    int const held = or_in_team(tokens + event, token);
    next.add_if(token != 0 && (held | token) == both, event);
  }

  double* arrived;  // One past the exit, it is the time of the last exit.
  double* resided;
  Index* counts;
  int* tokens;
  int* queued;
  std::uint16_t* queues;
  std::uint8_t* moment;
  std::uint8_t* occupied;  // The entry counts as empty.
  int queue_room;
  Moment const* moments;
};

}  // namespace yoke::tasep

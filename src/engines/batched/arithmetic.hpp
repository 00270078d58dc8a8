#pragma once

#if defined(__FMA__) && !defined(__CUDACC__)
#define YOKE_AVX_LANES
#include <immintrin.h>
#endif

#include <type_traits>

#include "yoke/core/math.hpp"

// Put after a large lambda's parameters. A call would take its captures through memory.
#define YOKE_INLINED __attribute__((always_inline))

// The solver is written once, for a type `Real`: a float for one episode, or a vector register for
// several. Both give the same bits, apart from the sign of a zero, on which nothing depends.
namespace yoke::engines::batched {

// The result of comparing two Reals, and an integer for each lane.
template <class Real>
using Mask = decltype(Real() < Real());
template <class Real>
using Whole = std::conditional_t<std::is_same_v<Real, float>, int, Mask<Real>>;

template <class Real, class Value>
YOKE_INLINE Real splat(Value value) {
  return value - Real();
}

YOKE_INLINE float fused(float a, float b, float c) { return fmaf(a, b, c); }
YOKE_INLINE float root(float a) { return sqrtf(a); }
YOKE_INLINE float magnitude(float a) { return fabsf(a); }
YOKE_INLINE bool any(bool mask) { return mask; }
YOKE_INLINE int common(int index) { return index; }

#ifndef __CUDACC__
constexpr int vector_lanes = 8;
using Wide = float __attribute__((vector_size(vector_lanes * sizeof(float))));

YOKE_INLINE Wide fused(Wide a, Wide b, Wide c) {
#ifdef YOKE_AVX_LANES
  return _mm256_fmadd_ps(a, b, c);
#else
  for (int i = 0; i < vector_lanes; ++i) c[i] = fmaf(a[i], b[i], c[i]);
  return c;
#endif
}

YOKE_INLINE Wide root(Wide a) {
  for (int i = 0; i < vector_lanes; ++i) a[i] = sqrtf(a[i]);
  return a;
}

YOKE_INLINE Wide magnitude(Wide a) {
  return math::bit_cast<Wide>(math::bit_cast<Whole<Wide>>(a) & 0x7fffffff);
}

YOKE_INLINE bool any(Mask<Wide> mask) {
#ifdef YOKE_AVX_LANES
  return _mm256_movemask_ps(math::bit_cast<Wide>(mask)) != 0;
#else
  int all = 0;
  for (int i = 0; i < vector_lanes; ++i) all |= mask[i];
  return all != 0;
#endif
}

// Returns an index that is the same in all lanes.
YOKE_INLINE int common(Whole<Wide> index) { return index[0]; }
#endif

// Returns a * b + c, rounded once.
template <class A, class B, class C>
YOKE_INLINE auto mad(A a, B b, C c) {
  using Real = decltype(a * b + c);
  return fused(splat<Real>(a), splat<Real>(b), splat<Real>(c));
}

// These two give the bound if the value is NaN.
template <class Real, class Bound>
YOKE_INLINE Real at_most(Real value, Bound bound) {
#ifdef __CUDA_ARCH__
  return fminf(value, bound);
#else
  Real const high = splat<Real>(bound);
  return value < high ? value : high;
#endif
}

template <class Real, class Bound>
YOKE_INLINE Real at_least(Real value, Bound bound) {
#ifdef __CUDA_ARCH__
  return fmaxf(value, bound);
#else
  Real const low = splat<Real>(bound);
  return value > low ? value : low;
#endif
}

template <class Real, class Low, class High>
YOKE_INLINE Real clamp(Real value, Low low, High high) {
  return at_most(at_least(value, low), high);
}

template <class Real>
struct Vec {
  friend YOKE_INLINE Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
  friend YOKE_INLINE Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
  friend YOKE_INLINE Vec operator-(Vec a) { return {-a.x, -a.y}; }
  friend YOKE_INLINE Vec operator*(Real by, Vec a) { return {by * a.x, by * a.y}; }
  friend YOKE_INLINE Real dot(Vec a, Vec b) { return mad(a.x, b.x, a.y * b.y); }
  friend YOKE_INLINE Real cross(Vec a, Vec b) { return mad(a.x, b.y, -a.y * b.x); }
  friend YOKE_INLINE Vec left_of(Vec a) { return {-a.y, a.x}; }

  // Returns from + by * direction.
  friend YOKE_INLINE Vec moved(Vec from, Real by, Vec direction) {
    return {mad(by, direction.x, from.x), mad(by, direction.y, from.y)};
  }

  // A heading is the cosine and the sine of an angle.
  friend YOKE_INLINE Vec rotated(Vec a, Vec heading) {
    return moved(a.y * left_of(heading), a.x, heading);
  }
  friend YOKE_INLINE Vec unrotated(Vec a, Vec heading) {
    return {dot(heading, a), cross(heading, a)};
  }

  friend YOKE_INLINE Vec select(Mask<Real> mask, Vec a, Vec b) {
    return {mask ? a.x : b.x, mask ? a.y : b.y};
  }

  Real x, y;
};

using Vec2 = Vec<float>;

// Returns the cosine and the sine, within 3e-7 for angles of up to 1e4 rad.
template <class Real>
YOKE_INLINE Vec<Real> heading_of(Real angle) {
  constexpr float rounder = 12582912.0F;  // Adding 1.5 * 2^23 rounds to an integer.
  Real const shifted = mad(angle, 0.318309886F, rounder);
  Real const half_turns = shifted - rounder;
  Real const x = mad(half_turns, 8.74227766e-8F, mad(half_turns, -3.14159274F, angle));
  Real const square = x * x;
  Real odd = mad(square, 2.59866147e-6F, -1.98059221e-4F);
  odd = mad(square, mad(square, odd, 8.33300687e-3F), -0.166666567F);
  Real even = mad(square, mad(square, -2.61802711e-7F, 2.4768593e-5F), -1.38885574e-3F);
  even = mad(square, mad(square, even, 4.16666567e-2F), -0.5F);
  // An odd number of half turns flips both signs.
  Whole<Real> const is_odd = math::bit_cast<Whole<Real>>(shifted) & 1;
  Vec<Real> const within = {mad(square, even, 1.0F), mad(x * square, odd, x)};
  return select(is_odd != 0, -within, within);
}

// A body's three coordinates, or their rates: those of its centre of mass, and its angle.
template <class Real>
struct Motion {
  Vec<Real> linear;
  Real angular;
};

template <class Real>
YOKE_INLINE Motion<Real> advanced(Motion<Real> const& from, Real by, Motion<Real> const& rate) {
  return {moved(from.linear, by, rate.linear), mad(by, rate.angular, from.angular)};
}

template <class Real>
struct InverseMass {
  Real linear, angular;  // 1/kg, 1/(kg m^2)
};

// Applies an impulse along `direction`, whose moment about the centre of mass is `arm` * impulse.
template <class Real>
YOKE_INLINE void push(Motion<Real>& body, InverseMass<Real> const& inverse, Vec<Real> direction,
                      Real arm, Real impulse) {
  body = advanced(body, impulse, {inverse.linear * direction, inverse.angular * arm});
}

// Returns `sum` plus the body's motion along such an impulse.
template <class Real>
YOKE_INLINE Real along(Motion<Real> const& body, Vec<Real> direction, Real arm, Real sum) {
  return mad(direction.x, body.linear.x,
             mad(direction.y, body.linear.y, mad(arm, body.angular, sum)));
}

// A body's centre of mass and heading.
template <class Real>
struct Frame {
  [[nodiscard]] YOKE_INLINE Vec<Real> to_world(Vec<Real> point) const {
    return centre + rotated(point, heading);
  }
  [[nodiscard]] YOKE_INLINE Vec<Real> to_local(Vec<Real> point) const {
    return unrotated(point - centre, heading);
  }

  Vec<Real> centre, heading;
};

template <class Real>
YOKE_INLINE Frame<Real> frame_of(Motion<Real> const& pose) {
  return {pose.linear, heading_of(pose.angular)};
}

}  // namespace yoke::engines::batched

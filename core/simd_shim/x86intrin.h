// What simdjson's Westmere kernel needs in WebAssembly beyond Emscripten's own SSE4.2 headers.
#pragma once

#include <nmmintrin.h>
#include <stdint.h>

static inline long long _popcnt64(uint64_t bits) {
  return __builtin_popcountll(bits);
}

static inline uint64_t _umul128(uint64_t left, uint64_t right, uint64_t* high) {
  const __uint128_t product = static_cast<__uint128_t>(left) * right;
  *high = static_cast<uint64_t>(product >> 64);
  return static_cast<uint64_t>(product);
}

// simdjson only multiplies by all ones and keeps the low half, which is a prefix XOR.
static inline __m128i _mm_clmulepi64_si128(__m128i value, __m128i /*allOnes*/, int /*halves*/) {
  auto bits = static_cast<uint64_t>(_mm_cvtsi128_si64(value));
  for (unsigned shift = 1; shift < 64; shift *= 2) {
    bits ^= bits << shift;
  }
  return _mm_set_epi64x(0, static_cast<long long>(bits));
}

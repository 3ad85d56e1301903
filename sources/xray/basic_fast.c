#include "xray/basic_fast.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

// The index of an id that is too large for the array, or 0.
static inline uint32_t known_elsewhere(const xray_ids *ids, uint32_t id) {
  uint32_t index = xh_map_find(&ids->others, id);
  return index == XH_NONE ? 0 : index;
}

// As basic_store, straight from a little-endian function record. Widening its first four bytes, of
// which two are 0, gives the last four fields.
static inline void store_in_file_order(xh_record *out, const uint8_t *bytes, uint32_t function,
                                       uint32_t thread, uint64_t place) {
#ifdef __SSE2__
  __m128i front = _mm_loadu_si128((const __m128i *)bytes);
  __m128i owner =
      _mm_unpacklo_epi32(_mm_cvtsi32_si128((int)function), _mm_cvtsi32_si128((int)thread));
  _mm_storeh_pi((__m64 *)&out->time, _mm_castsi128_ps(front));
  out->place = place;
  _mm_storeu_si128((__m128i *)&out->function,
                   _mm_unpacklo_epi64(owner, _mm_unpacklo_epi8(front, _mm_setzero_si128())));
#else
  basic_store(out, basic_function_at(bytes, false), function, thread, place);
#endif
}

static inline __attribute__((always_inline)) size_t
decode_run_in(const xray_ids *ids, const uint8_t *next, const uint8_t *stop, xh_record *out,
              xh_record first, bool is_big_endian) {
  const uint32_t *indexes = ids->small.items;
  const size_t known = ids->small.count;
  const uint64_t owner = basic_owner_at(next);
  const xh_record *start = out;
  uint64_t time = basic_function_at(next, is_big_endian).value;
  for (uint64_t place = first.place; next < stop;
       next += BASIC_RECORD_SIZE, place += BASIC_RECORD_SIZE) {
    const uint8_t *after = next + BASIC_RECORD_SIZE;
    uint64_t time_after = basic_function_at(after, is_big_endian).value;
    uint32_t id = (uint32_t)basic_function_at(next, is_big_endian).function;
    if (!basic_is_call_event(after) || basic_owner_at(after) != owner || time_after < time)
      break;
    uint32_t function = __builtin_expect(id < known, 1) ? indexes[id] : known_elsewhere(ids, id);
    if (function == 0)
      break;
    if (is_big_endian)
      basic_store(out++, basic_function_at(next, true), function, first.thread, place);
    else
      store_in_file_order(out++, next, function, first.thread, place);
    time = time_after;
  }
  return (size_t)(out - start);
}

size_t basic_decode_fast(const xray_ids *ids, const uint8_t *next, const uint8_t *stop,
                         xh_record *out, xh_record first, bool is_big_endian) {
  return is_big_endian ? decode_run_in(ids, next, stop, out, first, true)
                       : decode_run_in(ids, next, stop, out, first, false);
}

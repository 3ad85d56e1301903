/* Values and their texts as a run of words, for when they must outlast their piece. */
#ifndef ACCOUNTANT_PACKED_VALUES_H
#define ACCOUNTANT_PACKED_VALUES_H

#include <xhost/events.h>
#include <xhost/kit/vector.h>

typedef XH_VECTOR(uint64_t) word_list;
typedef XH_VECTOR(xh_value) value_vector;

static inline size_t words_for(size_t bytes) {
  return (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t);
}

/* Each of these appends, and is false or NULL when memory runs out. */
bool words_put_bytes(word_list *words, const void *bytes, size_t size);
bool values_pack(word_list *words, xh_array values);
/* The texts stay in the words. Returns the word behind them. */
const uint64_t *values_unpack(const uint64_t *words, value_vector *values);

#endif

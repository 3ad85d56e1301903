/* A record's detail as a run of words, for when it must outlast its piece. */
#ifndef ACCOUNTANT_PACKED_DETAILS_H
#define ACCOUNTANT_PACKED_DETAILS_H

#include <xhost/events.h>
#include <xhost/kit/vector.h>

typedef XH_VECTOR(uint64_t) word_list;

/* These append, and are false when memory runs out. */
bool words_put_bytes(word_list *words, const void *bytes, size_t size);
bool detail_pack(word_list *words, const xh_detail *detail);

/* Points `detail` into the words, which can be unpacked only once. Returns the word behind them. */
uint64_t *detail_unpack(uint64_t *words, xh_detail *detail);

#endif

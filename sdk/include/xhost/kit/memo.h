/* Remembers a number for each text that a source has understood, to be asked once for every frame.
 * Such a table is larger than the processor's cache, so it is asked for many texts at once and
 * waits for their memory only once. A zeroed memo is empty. */
#ifndef XHOST_KIT_MEMO_H
#define XHOST_KIT_MEMO_H

#include <xhost/kit/vector.h>
#include <xhost/kit/write.h>

XH_BEGIN_KIT

#define XH_MEMO_BATCH 32u

typedef struct xh_memo {
  XH_VECTOR(char) entries; /* its count tells how large the memo has grown */

  /* The rest is private. */
  struct xh_memo_slot *slots;
  size_t mask;
  size_t count;
} xh_memo;

/* Sets each of `numbers` to that of its text, or to XH_NONE. At most XH_MEMO_BATCH of them. */
void xh_memo_find(const xh_memo *memo, const xh_text *texts, size_t count, uint32_t *numbers);
/* For a text that it lacks. False when memory runs out, or past 4 GiB. */
bool xh_memo_add(xh_memo *memo, xh_text text, uint32_t number);
/* It is empty afterwards. */
void xh_memo_deinit(xh_memo *memo);

XH_END_KIT
#endif

/* Finds what a user most likely meant to type. */
#ifndef XHOST_KIT_SUGGEST_H
#define XHOST_KIT_SUGGEST_H

#include <xhost/abi.h>

XH_BEGIN_KIT

/* Set `typed`, and zero the rest. */
typedef struct xh_suggestion {
  const char *typed;
  const char *best; /* one of the candidates; NULL while none is near enough */
  size_t distance;
} xh_suggestion;

void xh_consider(xh_suggestion *suggestion, const char *candidate);

XH_END_KIT
#endif

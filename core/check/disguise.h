/* Makes this host look to a plugin as a later one may. For a process that runs one trial. */
#ifndef CHECK_DISGUISE_H
#define CHECK_DISGUISE_H

#include <xhost/plugin.h>

enum {
  WIDE_STRIDES = 1,  /* every item has unknown fields at its end */
  SINGLE_EVENTS = 2, /* batches of one, overwritten after each call */
  UNKNOWN_KINDS = 4, /* records of a new kind, and new flags */
};

/* Replaces the descriptor's callbacks. */
void disguise_host(xh_plugin *plugin, unsigned disguises);

#endif

/* What the files behind symbols.h share. The functions here need the lock. */
#ifndef SYMBOLS_SYMBOL_TABLE_H
#define SYMBOLS_SYMBOL_TABLE_H

#include "symbols/function_list.h"
#include "symbols/symbols.h"

#include <pthread.h>

/* The traced ids of one XRay object. */
typedef struct object_usage {
  uint32_t count;
  uint32_t unmapped_count;
  int32_t least_unmapped;
} object_usage;

struct symbols {
  pthread_mutex_t lock;
  symbol_settings settings;
  struct symbol_store *own_store; /* if the settings have none */
  module_list modules;
  function_list functions;
  xh_map by_xray_id;
  object_usage objects[XRAY_OBJECT_COUNT];
  xh_strings texts;
  bool has_stray_address; /* a traced one that has no name */
  bool has_advised_on_kernel;
  bool has_warned_of_contest;
};

/* The modules for the settings' binaries, loaded now or by an earlier analysis. It needs no lock.
 * NULL after a failure. */
const module_list *symbol_store_given(struct symbol_store *store, const symbol_settings *settings,
                                      failure *error);
/* Says once what to pass for the names of the kernel, or of a module of it that has none. */
void advise_on_names(struct symbols *symbols, const module *owner, uint64_t address);

/* The module whose map would have an XRay id, and the first of its sleds there. Each may be NULL.
 */
module *xray_owner_of(const struct symbols *symbols, int32_t id);
const xray_sled *xray_sled_of(const struct symbols *symbols, int32_t id);
/* What the maps and symbols say about an XRay id. Its map must have been loaded. */
xh_function describe_xray_id(struct symbols *symbols, int32_t id);
/* A function that begins at the address according to one of the user's nm listings, or NULL. */
const code_symbol *find_in_listings(struct symbols *symbols, uint64_t address);

#endif

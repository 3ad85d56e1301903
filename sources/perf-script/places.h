/* What a text such as "401140 pack+0x4 (/opt/tool)" means to the host. */
#ifndef PERF_SCRIPT_PLACES_H
#define PERF_SCRIPT_PLACES_H

#include "line.h"
#include "mappings.h"

#include <xhost/kit/memo.h>

typedef struct code_file {
  const char *path;
  const char *build_id; /* NULL if unknown */
  bool is_open;         /* the rest is known */
  uint32_t module;
  xh_array segments;
  uint32_t nameless; /* the function for its code without names, once that is needed */
} code_file;

typedef struct place {
  uint64_t address;  /* as it was printed */
  uint32_t file;     /* XH_NONE if unknown */
  uint32_t function; /* 0 if it has no name */
  bool is_inlined;
} place;

/* Zero it, and set `feed` in each `read`. */
typedef struct place_table {
  const xh_feed *feed;
  mapping_table mappings;
  xh_strings paths;
  XH_VECTOR(code_file) files; /* by the number of the path */
  /* Most lines of call chains repeat, so their texts are remembered, up to some size. */
  xh_memo texts; /* to indexes in `known` */
  XH_VECTOR(place) known;
  /* Some versions of perf print chains with addresses at run time, and most with file offsets. */
  bool has_running_chains;
  bool has_names;
  uint32_t nameless;
  code_file binary; /* the user's */
  uint32_t kernel;
  uint64_t assumed_count;  /* addresses that were taken for that binary's own */
  uint64_t loose_count;    /* offsets in call chains that do not say in which file */
  uint64_t unplaced_count; /* user's addresses that lie nowhere */
} place_table;

/* NULL after reporting why. Valid until the next call. */
const place *places_find(place_table *table, xh_text code);
/* Forgets the texts if there are too many. */
void places_limit_memory(place_table *table);
/* The index in `files`; XH_NONE after reporting why. */
uint32_t places_file(place_table *table, xh_text path);
const code_file *places_open(place_table *table, uint32_t file);
/* The function for code without a name in that file, which may be XH_NONE. */
uint32_t places_nameless(place_table *table, uint32_t file);

/* For an address at run time. `file` is the one that the text names, or XH_NONE. The module is 0 if
 * it is unknown where the address lies. */
xh_address places_translate(place_table *table, int32_t process_id, uint64_t address,
                            uint32_t file);
/* The same for one in a call chain. */
xh_address places_translate_chained(place_table *table, int32_t process_id, uint64_t address,
                                    uint32_t file);
void places_deinit(place_table *table);

#endif

/* Where the programs and libraries lay in each process, and so which function an address is. */
#ifndef CTF_MAPPINGS_H
#define CTF_MAPPINGS_H

#include <xhost/kit/feed.h>
#include <xhost/kit/strings.h>

typedef struct mapping {
  uint64_t base;
  uint64_t size;
  uint64_t until; // when it was unloaded or replaced
  const char *path;
  const char *build_id;
  uint32_t module; // the host's index; 0 until it is needed
  bool is_movable;
  bool awaits_build_id;
} mapping;

typedef struct process {
  XH_VECTOR(mapping) mappings; // oldest first
  xh_map functions;            // by address
  uint64_t functions_until;    // from this time on they may be wrong
  XH_VECTOR(uint64_t) strays;  // addresses in no mapping, for mappings_guess
  xh_map noted_addresses;
} process;

/* A zeroed table with its `feed` set is empty. Each bool is false after reporting why. */
typedef struct mapping_table {
  const xh_feed *feed;
  XH_VECTOR(process) processes;
  xh_map processes_by_id;
  xh_strings texts;
} mapping_table;

bool mappings_process(mapping_table *table, int64_t process_id, uint32_t *index);
/* Copies the path. */
bool mappings_add(mapping_table *table, uint32_t owner, mapping added, uint64_t time);
bool mappings_set_build_id(mapping_table *table, uint32_t owner, uint64_t base, const char *hex);
void mappings_remove(mapping_table *table, uint32_t owner, uint64_t base, uint64_t time);

/* Where the trace does not tell of a mapping, the host may work it out from the addresses in it.
 * Note those of many records, and then guess. */
bool mappings_note_address(mapping_table *table, uint32_t owner, uint64_t address, uint64_t time);
bool mappings_guess(mapping_table *table);

uint32_t mappings_look_up(mapping_table *table, uint32_t owner, uint64_t address, uint64_t time,
                          bool may_wait);

/* The function at an address, or 0 after a failure. With `may_wait`, it is XH_NONE if the trace has
 * not said yet what lies there. Times must not go back. */
static inline uint32_t mappings_function(mapping_table *table, uint32_t owner, uint64_t address,
                                         uint64_t time, bool may_wait) {
  const process *state = &table->processes.items[owner];
  uint32_t function =
      time < state->functions_until ? xh_map_find(&state->functions, address) : XH_NONE;
  return function != XH_NONE ? function : mappings_look_up(table, owner, address, time, may_wait);
}

void mappings_deinit(mapping_table *table);

#endif

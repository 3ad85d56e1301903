/* An XRay instrumentation map, from an ELF file or from YAML. A zeroed map is empty. */
#ifndef SYMBOLS_XRAY_MAP_H
#define SYMBOLS_XRAY_MAP_H

#include "symbols/elf_file.h"

#include <xhost/kit/strings.h>

#define XRAY_MAP_SECTION "xray_instr_map"

/* One place that the runtime can patch. */
typedef struct xray_sled {
  uint64_t address;
  uint64_t function;
  const char *name; /* from a YAML map; else NULL */
  int32_t id;
  uint8_t kind; /* an index in xray_sled_kinds */
  uint8_t version;
  bool is_always_instrumented;
} xray_sled;

typedef struct xray_map {
  XH_VECTOR(xray_sled) sleds;
  xh_map first_by_id;
  xh_strings names;
} xray_map;

/* As YAML spells them, with NULL at the end. */
extern const char *const xray_sled_kinds[];

bool xray_map_read_elf(xray_map *map, const elf_file *file, failure *error);
bool xray_map_read_yaml(xray_map *map, const char *text, failure *error);
void xray_map_deinit(xray_map *map);

/* False when memory runs out. */
bool xray_map_add(xray_map *map, const xray_sled *sled);
/* The function's first sled, or NULL. */
const xray_sled *xray_map_find(const xray_map *map, int32_t id);

#endif

/* Rules for the code that linkers and the kernel supply without unwinding tables. */
#ifndef PERF_UNWIND_STUBS_H
#define PERF_UNWIND_STUBS_H

#include "perf/unwind_rule.h"

#include <gelf.h>

/* Where a file has such code. */
typedef struct stub_places {
  Elf *elf;
  uint64_t entry_point;
  bool is_go; /* so all of its code keeps frame pointers */
  struct procedure_table {
    uint64_t address;
    uint64_t size;
    bool binds_lazily;
  } tables[4];
  size_t table_count;
} stub_places;

void stub_places_init(stub_places *places, Elf *elf);

/* Of the kind RULE_NO_TABLE if the address is in no stub. NULL when memory runs out. */
const unwind_rule *rule_of_stub(rule_store *store, const architecture *machine,
                                const stub_places *places, uint64_t address);

#endif

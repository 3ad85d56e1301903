/* The pseudo probes that clang's -fpseudo-probe-for-profiling leaves in a binary. A probe is an
 * address at which a numbered block or call of the unoptimised function runs. */
#ifndef AUTOFDO_PROBES_H
#define AUTOFDO_PROBES_H

#include "routines.h"

#define PROBE_SECTION ".pseudo_probe"
#define DESCRIPTOR_SECTION ".pseudo_probe_desc"

enum { ENTRY_PROBE = 1, LAST_PROBE = 0xffff, DEEPEST_PROBE_INLINING = 1000 };

typedef struct probed_function {
  uint64_t checksum; /* of its control flow */
  xh_text name;      /* without a NUL */
} probed_function;

/* A function, or one inlined call. */
typedef struct probed_body {
  uint32_t function;   /* XH_NONE if no profile can hold its probes */
  uint32_t parent;     /* an earlier body, or XH_NONE */
  uint32_t site;       /* the number of its call's probe in the parent, or 0 */
  uint32_t calls_left; /* to be read */
} probed_body;

typedef struct probe {
  uint64_t address;
  uint32_t routine;
  uint32_t body;
  uint32_t discriminator;
  uint16_t number;
  bool is_call;
} probe;

/* A zeroed table is empty. */
typedef struct probe_table {
  XH_VECTOR(probed_function) functions;
  XH_VECTOR(probed_body) bodies;
  XH_VECTOR(probe) probes; /* by address */
} probe_table;

/* Whether the binary has either section. */
bool has_probe_sections(const sampled_code *code);

/* Reads the probes of the routines that have samples or are kept, and marks the routines whose
 * probes cannot be told from another's. XH_OK, or XH_FAILED after reporting why. */
int32_t probes_read(probe_table *table, sampled_code *code);
void probes_deinit(probe_table *table);

/* As attribute_to_source, with probes for positions. */
bool attribute_to_probes(sampled_code *code, const probe_table *table, xh_array branches,
                         profile *result);

#endif

/* What must be known of a trace's metadata before libbabeltrace2 is given it. */
#ifndef CTF_METADATA_H
#define CTF_METADATA_H

#include <xhost/kit/feed.h>

typedef struct metadata_facts {
  bool is_ctf_2;
  bool has_cpus;
} metadata_facts;

/* False, after reporting why, if the file cannot be read or the library would read it forever,
 * as it does with a packet that reaches beyond the file. */
bool metadata_inspect(const xh_feed *feed, const char *trace, metadata_facts *facts);

#endif

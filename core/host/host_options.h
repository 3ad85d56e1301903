/* The options that hold for the whole run. They are declared as a plugin's are. */
#ifndef HOST_HOST_OPTIONS_H
#define HOST_HOST_OPTIONS_H

#include "results/lens.h"

#include <xhost/options.h>

typedef struct host_options {
  xh_array inputs;      /* each of these arrays is of xh_string */
  xh_array input_files; /* no option; where the inputs are read, if that is not at their paths */
  xh_array binaries;
  xh_array plugin_folders;
  xh_array metrics;
  const char *config;
  const char *output_folder;
  const char *symfs;
  const char *event;
  uint64_t jobs;      /* 0: the host chooses */
  uint64_t frequency; /* 0: as each input says */
  lens_options lens;  /* from here to `finds_inlined`, all are choices */
  xh_time from;
  xh_time to;
  uint32_t finds_inlined;
  uint32_t strict;
  uint32_t keep_going;
  uint32_t deduce_sibling_calls;
  uint32_t no_demangle;
  uint32_t quiet;
  uint32_t times_order;
  /* An exit that does not match is an error unless -k or -d covers it, and a trace's own names are
   * ignored. */
  uint32_t llvm_xray_rules;
} host_options;

/* Of xh_option. */
xh_array host_option_table(void);
/* Whether it selects or regroups what is counted, so that saved outputs must tell of it. */
bool host_option_is_choice(const xh_option *option);

#endif

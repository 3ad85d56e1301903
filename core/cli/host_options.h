/* The options that hold for the whole run. They are declared as a plugin's are. */
#ifndef CLI_HOST_OPTIONS_H
#define CLI_HOST_OPTIONS_H

#include "accountant/filter.h"

typedef struct host_options {
  xh_array inputs; /* each of these arrays is of xh_string */
  xh_array binaries;
  xh_array plugin_folders;
  const char *config;
  const char *output_folder;
  const char *event;
  uint64_t jobs;      /* 0: the host chooses */
  uint64_t frequency; /* 0: as each input says */
  filter_options filters;
  uint32_t strict;
  uint32_t keep_going;
  uint32_t deduce_sibling_calls;
  uint32_t no_demangle;
  uint32_t quiet;
  /* An exit that does not match is an error unless -k or -d covers it, and a trace's own names are
   * ignored. */
  uint32_t llvm_xray_rules;
} host_options;

/* Of xh_option. */
xh_array host_option_table(void);

#endif

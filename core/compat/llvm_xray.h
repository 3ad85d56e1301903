/* The command line of llvm-xray 22. docs/llvm-xray.md lists where xhost differs on purpose. */
#ifndef COMPAT_LLVM_XRAY_H
#define COMPAT_LLVM_XRAY_H

#include "compat/compat.h"
#include "compat/llvm_options.h"

extern const translator llvm_xray_translator;

/* A command line that has been read, and the plan that it becomes. */
typedef struct xray_request {
  const llvm_line *line;
  struct plan *wanted;
  plan_step *step;
  failure *error;
  size_t input_count;
} xray_request;

typedef struct xray_subcommand {
  const char *name; /* also that of the plugin that does the work */
  const char *summary;
  const char *inputs; /* as help shows them */
  size_t input_count; /* 0 means one or more */
  const llvm_option *options;
  bool (*translate)(xray_request request);
} xray_subcommand;

/* Ends with a zeroed one. */
extern const xray_subcommand xray_subcommands[];

#endif

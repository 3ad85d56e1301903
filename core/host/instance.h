/* One run of one plugin: its state, outputs and outcome. */
#ifndef HOST_INSTANCE_H
#define HOST_INSTANCE_H

#include "host/claims.h"
#include "host/console.h"
#include "host/host_options.h"
#include "host/loader.h"
#include "host/output.h"
#include "run/analysis.h"

#include <stdatomic.h>

typedef struct instance instance;

/* What a plugin sees of one analysis. */
typedef struct host_view {
  xh_host host; /* first, so that the host leads back here */
  instance *owner;
  struct analysis *analysis;
  uint32_t wants;
  notice_span notices;
  arena text; /* for an analysis that the plugin asked for */
} host_view;

typedef enum instance_phase {
  PHASE_TAKING,  /* it takes events */
  PHASE_SATED,   /* it needs no more of them */
  PHASE_UNHEARD, /* its output's reader has gone: it ends quietly */
  PHASE_FAILED,
} instance_phase;

struct instance {
  const loaded_plugin *loaded;
  const char *label; /* "graph", or "graph:slow" */
  void *state;       /* with its options stored */
  const host_options *options;
  claim_list *claims;

  host_view view;
  uint32_t needs;
  uint32_t levels;
  XH_VECTOR(output_file *) outputs; /* the primary one first */
  XH_VECTOR(host_view *) analyses;  /* of single inputs */
  XH_VECTOR(void *) workers;
  notice_list notices; /* as it last asked for them */
  _Atomic instance_phase phase;
  atomic_bool has_explained; /* why it fails */
  bool has_bad_usage;
  bool has_regressed;
};

/* Opens a file that was claimed. */
xh_output *instance_open_output(instance *self, const char *path, failure *error);

/* These report their own errors, and leave the outcome in the instance. */
void instance_start(instance *self, struct analysis *analysis);
subscriber instance_subscriber(instance *self);
void instance_finish(instance *self);
void instance_publish(instance *self);
/* Calls `destroy`, and drops the outputs that were not finished. */
void instance_deinit(instance *self);

bool instance_is_alive(const instance *self);
bool instance_reads_separately(const instance *self);
/* Reports a failure under the instance's name. */
void instance_report(instance *self, const failure *error);

#endif

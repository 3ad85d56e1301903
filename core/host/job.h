/* A plan made ready to run: its plugins loaded, and all its options checked. */
#ifndef HOST_JOB_H
#define HOST_JOB_H

#include "host/instance.h"
#include "host/plan.h"
#include "host/sources.h"

enum { STATUS_DONE, STATUS_FAILED, STATUS_USAGE, STATUS_REGRESSED };

/* A zeroed job is empty. It points into the plan and the loader. */
struct job {
  host_options options;
  struct loader *loader;
  source_list sources;
  XH_VECTOR(xh_fact) choices;
  XH_VECTOR(instance) instances;
  struct analysis *analysis;
  _Atomic uint64_t time_in_order;
  struct symbol_store *symbol_store;
  claim_list claims;
  size_t first_made_folder; /* see make_folders */
  arena text;
};

bool job_prepare(struct job *job, const struct plan *plan, struct loader *loader, failure *error);
/* Returns the exit status, and has reported any error. */
int job_run(struct job *job);
void job_deinit(struct job *job);

/* Prints a failure, and returns its exit status. */
int report_failure(const failure *error);

#endif

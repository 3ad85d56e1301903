/* A plan made ready to run: its plugins loaded, and all its options checked. */
#ifndef HOST_JOB_H
#define HOST_JOB_H

#include "cli/plan.h"
#include "host/instance.h"

enum { STATUS_DONE, STATUS_FAILED, STATUS_USAGE, STATUS_REGRESSED };

/* A zeroed job is empty. It points into the plan and the loader. */
typedef struct job {
  host_options options;
  loader *plugins;
  XH_VECTOR(instance) instances;
  analysis *study;
  claim_list claims;
  size_t first_made_folder; /* see make_folders */
  arena text;
} job;

bool job_prepare(job *work, const plan *wanted, loader *plugins, failure *error);
/* Returns the exit status, and has reported any error. */
int job_run(job *work);
void job_deinit(job *work);

/* Prints a failure, and returns its exit status. */
int report_failure(const failure *error);

#endif

/* For plugins that compare inputs instead of adding them up; see XH_WANT_SEPARATE_INPUTS. Any
 * plugin may also have the inputs read again with other choices. */
#ifndef XHOST_COMPARE_H
#define XHOST_COMPARE_H

#include <xhost/plugin.h>

XH_BEGIN_C

#define XH_COMPARE_SERVICE "xhost.compare/1"

/* As the host options of these names, for one analysis. */
#define XH_ANALYSE_KEEP_GOING 0x1u
#define XH_ANALYSE_DEDUCE_SIBLING_CALLS 0x2u

typedef struct xh_analysis_request {
  uint32_t size;
  uint32_t wants; /* shared results, and the streams for which there is a callback below */
  uint32_t needs; /* XH_INPUT_* */
  uint32_t flags; /* XH_ANALYSE_* */
  const char
      *path; /* one of `inputs`, or the value of an XH_INPUT_PATH option; NULL for all inputs */
  xh_array binaries; /* of xh_string, each as for -m; if empty, the run's own */

  /* Of xh_fact, as in xh_trace.choices. They replace the run's values of the options they name. */
  xh_array choices;
  /* [ordered] They get `state` and the analysis's host. Either may be NULL. */
  xh_batch_callback on_calls;
  xh_batch_callback on_samples;
  void *state;
  /* If not NULL, it gets the text of a failure, and the failure does not count against the run. */
  char *error;
  uint32_t error_size;
  uint32_t reserved;
} xh_analysis_request;

typedef struct xh_compare_service {
  uint32_t size;
  uint32_t reserved;
  /* [any] Of xh_string: the inputs that the user named. */
  xh_array (*inputs)(const xh_host *host);
  /* [finish] Reads one input with the run's options and filters. The trace, symbols and results
   * services of the returned host speak of that input alone, with indexes of their own. It is valid
   * until it is released. NULL after the host has reported why. */
  const xh_host *(*analyse)(const xh_host *host, const xh_analysis_request *request);
  /* [finish] Frees an analysis and all that its services returned. Those that are left are freed
   * after `destroy`. */
  void (*release)(const xh_host *host, const xh_host *analysis);
} xh_compare_service;

static inline const xh_compare_service *xh_compare(const xh_host *host) {
  return (const xh_compare_service *)host->service(host, XH_COMPARE_SERVICE);
}

XH_END_C
#endif

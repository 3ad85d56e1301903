/* An analysis plugin: it subscribes to streams and shared results, and writes one format.
 *
 * For each instance the host calls `start`, the event callbacks, `merge`, `finish` and `destroy`,
 * in that order. Any of them may be NULL. After one fails, only `merge` and `destroy` follow, the
 * instance's output files are dropped, and the other plugins go on. */
#ifndef XHOST_PLUGIN_H
#define XHOST_PLUGIN_H

#include <xhost/events.h>
#include <xhost/options.h>

XH_BEGIN_C

/* Streams. Of one stretch of input, the records come before the calls that they end. */
#define XH_WANT_RECORDS 0x1u
#define XH_WANT_CALLS 0x2u
#define XH_WANT_SAMPLES 0x4u

/* Records as the accountant understood them: each entry has an exit that names its function.
 * Supplied exits are flagged, and exits that matched nothing are left out. Records also come in
 * this form under a filter by name or time, and together with calls in time order. */
#define XH_WANT_BALANCED 0x10u
/* Records by time, and calls by their end, across threads. Each thread still keeps its own order.
 * They come once all input has been read, which may take a temporary file. Samples are not
 * affected. */
#define XH_WANT_TIME_ORDER 0x20u
/* xh_trace.first_time, the threads and their names, all before the first event. Unless in time
 * order, this reads the input twice. */
#define XH_WANT_FIRST_TIME 0x40u
/* The values of calls, and xh_detail.values. Without this wish a source need not decode them. */
#define XH_WANT_VALUES 0x80u
/* xh_sample.frames. With it a plugin also takes samples that have names in place of addresses, and
 * must heed xh_sample.count. */
#define XH_WANT_FRAMES 0x20000u
/* Events from a pipe as they arrive, and not once a batch is full, if the source can do that. It
 * counts only in the descriptor. */
#define XH_WANT_LIVE 0x80000u

/* Shared results; see <xhost/results.h>. */
#define XH_WANT_FUNCTION_STATS 0x100u   /* durations by function */
#define XH_WANT_EDGE_STATS 0x200u       /* durations by caller and function */
#define XH_WANT_THREAD_STATS 0x400u     /* durations by thread and function */
#define XH_WANT_SELF_STATS 0x800u       /* self times by function */
#define XH_WANT_RECURSION_STATS 0x1000u /* durations by function, of calls that nest or recurse */
#define XH_WANT_TREE 0x2000u            /* one call tree, with all threads merged */
#define XH_WANT_THREAD_TREES 0x4000u    /* a call tree for each thread */
#define XH_WANT_RANGES 0x8000u          /* executed addresses */
/* The accountant's part of xh_trace.repairs and xh_trace.calls, when nothing else needs it. */
#define XH_WANT_REPAIRS 0x10000u
/* The wanted stats and trees for every metric of the inputs, and not only for the chosen ones. */
#define XH_WANT_ALL_METRICS 0x40000u

/* The plugin stays out of the common pass, and has each input analysed by itself; see
 * <xhost/compare.h>. It counts only in the descriptor, and goes with no other wish. */
#define XH_WANT_SEPARATE_INPUTS 0x1000000u

/* It starts as the descriptor's, and `start` may change it. The host refuses, before the pass, an
 * input that cannot meet it, and a wish that it does not know. A plugin that wants several streams
 * takes an input with any of them. */
typedef struct xh_subscription {
  uint32_t size;
  uint32_t wants; /* XH_WANT_* */
  uint32_t needs; /* XH_INPUT_* that every input must have, beyond what `wants` implies */
  /* Of trees it needs only so many levels, or with 0 all. It may get more. The figures of the nodes
   * that it gets are whole. */
  uint32_t levels;
} xh_subscription;

/* [ordered], unless there is a `worker_size`. Returns XH_OK, XH_DONE or XH_FAILED. */
typedef int32_t (*xh_batch_callback)(void *state, const xh_host *host, const xh_batch *batch);

/* The question that a plugin answers, under which `xhost --help` lists it. */
#define XH_TOPIC_START 1u    /* Where do I start? */
#define XH_TOPIC_COST 2u     /* Where does the time go? */
#define XH_TOPIC_CALLS 3u    /* What did single calls do? */
#define XH_TOPIC_CHANGE 4u   /* What changed between runs? */
#define XH_TOPIC_OPTIMISE 5u /* How should the code be compiled and laid out? */
#define XH_TOPIC_FILES 6u    /* What is in this file, and can I have it in another form? */

typedef struct xh_plugin {
  xh_head head;
  const char *description; /* paragraphs for --help, or NULL */
  /* The ending of its file under --output-dir: one, or one for each value of its `format` option,
   * as in "txt|csv". NULL means "txt". */
  const char *extensions;
  xh_array options; /* of xh_option */
  uint32_t wants;   /* XH_WANT_* */
  uint32_t needs;   /* XH_INPUT_* */
  /* 0: the event callbacks are [ordered]. Otherwise they run on all workers at once and in no
   * order, each with this many zeroed bytes of its own in xh_batch.worker, and must neither change
   * `state` nor write output. The merged result must not depend on who got which batch. */
  uint32_t worker_size;
  uint32_t reserved;

  /* [main] The options are stored, the output is open, and the inputs' formats are known. Returns
   * XH_OK, XH_FAILED or XH_BAD_USAGE. */
  int32_t (*start)(void *state, const xh_host *host, xh_subscription *subscription);
  xh_batch_callback on_records;
  xh_batch_callback on_calls;
  xh_batch_callback on_samples;
  /* [main] Once for each worker state, even an unused one: add it to `state`, and free what it
   * points to. Returns XH_OK or XH_FAILED. */
  int32_t (*merge)(void *state, const xh_host *host, void *worker);
  /* [main] The pass is over, and the shared results are ready. If every plugin has said XH_DONE and
   * none wants results, the rest of the input was not read. Returns XH_OK, XH_REGRESSED, XH_FAILED
   * or XH_BAD_USAGE. */
  int32_t (*finish)(void *state, const xh_host *host);
  /* [main] Frees what `state` points to. Called even if `start` failed or never ran. */
  void (*destroy)(void *state);
  uint32_t topic; /* XH_TOPIC_*, or 0 */
  uint32_t reserved_number;
} xh_plugin;

#define XH_PLUGIN_HEAD(name, state_type, summary)                                                  \
  { sizeof(xh_plugin), XH_ABI_MAJOR, XH_ROLE_ANALYSIS, sizeof(state_type), (name), (summary) }

XH_END_C
#endif

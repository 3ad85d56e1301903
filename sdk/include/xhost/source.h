/* A source plugin: it recognises one input format and decodes it. It passes on entries and exits in
 * each thread's order. Pairing and repair are the accountant's, except where the format knows more
 * than that order tells, as with spans that have ids or records that state their depth.
 *
 * For each input the host calls `probe` until a source is sure, then `open`, `read` to the end, and
 * `close` on the one with the highest score. It may do so more than once for the same input, with a
 * new state, and may close without reading. All callbacks but `decode` are [ordered]. A feed's
 * functions may be called only inside a callback, by one thread at a time. They copy what they are
 * given, and what they return belongs to the host and is valid until `close` returns. */
#ifndef XHOST_SOURCE_H
#define XHOST_SOURCE_H

#include <xhost/diagnostics.h>
#include <xhost/events.h>
#include <xhost/plugin.h>
#include <xhost/results.h>
#include <xhost/symbols.h>
#include <xhost/trace.h>

XH_BEGIN_C

#define XH_PROBE_NO 0
#define XH_PROBE_MAYBE 50 /* claim it, if only to explain what is wrong with it */
#define XH_PROBE_SURE 100 /* no other source need be asked */

#define XH_PROBE_DIRECTORY 0x1u
#define XH_PROBE_SEEKABLE 0x2u /* `read_at` and `length` need no temporary file */

typedef struct xh_probe {
  uint32_t size;
  uint32_t flags;     /* XH_PROBE_DIRECTORY, XH_PROBE_SEEKABLE */
  uint32_t head_size; /* 65536, unless the input is shorter or live; 0 for a directory */
  uint32_t reserved;
  const uint8_t *head; /* the first bytes, after gzip or zstd is undone; a NUL follows them */
  const char *path;    /* open it only if it is a directory */
} xh_probe;

/* What `open` says about its input. The host has zeroed it and set its size. */
typedef struct xh_format {
  uint32_t size;
  uint32_t contents;   /* XH_INPUT_* */
  uint64_t frequency;  /* ticks per second; 0 if unknown */
  uint32_t place_unit; /* XH_PLACE_* */
  uint32_t flags;      /* XH_FORMAT_* */
} xh_format;

#define XH_NO_PLACE UINT64_MAX

/* How many records or samples one `read` should aim at. More are taken, but cost memory. */
#define XH_BATCH_SIZE 4096u

/* What the run can use. A source may skip the work for the rest. */
#define XH_FEED_VALUES 0x1u      /* xh_detail.values and xh_sample.values */
#define XH_FEED_CALLERS 0x2u     /* xh_sample.chain */
#define XH_FEED_SPARE_CORE 0x4u  /* the run has several workers, so a thread of its own may help */
#define XH_FEED_EARLY_NAMES 0x8u /* the names of threads and processes, before their records */
#define XH_FEED_INLINED 0x10u    /* in xh_sample.frames, one for each inlined function */

/* What the accountant made of an input, for its source to advise on. */
typedef struct xh_review {
  uint32_t size;
  uint32_t is_empty;  /* the input held nothing, and fails: a source may say why */
  uint64_t frequency; /* as in xh_input */
  /* The first some thousands, before the filters by name and time; none if nothing needed calls. */
  xh_array first_records;  /* of xh_record, whose details are gone */
  xh_array first_calls;    /* of xh_call */
  xh_array exitless_calls; /* of uint32_t, by thread: how many were unwound or left open */
  const void *reserved;
} xh_review;

/* The bytes of a module's file from `offset` on are loaded at `address`. It never grows. */
typedef struct xh_segment {
  uint64_t offset;
  uint64_t length;
  uint64_t address;
} xh_segment;

/* The source's way to its input and to the host. Valid until `close` returns.
 *
 * A function that fails reports why by itself, and the input fails when the callback returns. Until
 * then indexes come back as 0 and are harmless, so only bytes and pointers need checking. */
typedef struct xh_feed xh_feed;
struct xh_feed {
  uint32_t size;
  uint32_t reserved;
  const xh_probe *probe;
  const char *event; /* the value of --event, or NULL */

  /* Bytes, after gzip or zstd is undone. Each returns how many it read, which is less than `size`
   * only at the end, or -1. `read_at` and `length` first copy a pipe or a compressed file to a
   * temporary file, so one of them must come before the first `read` if they are used at all. */
  int64_t (*read)(const xh_feed *feed, void *buffer, uint64_t size);
  int64_t (*read_at)(const xh_feed *feed, uint64_t offset, void *buffer, uint64_t size);
  int64_t (*length)(const xh_feed *feed);

  /* The host puts the input's name and the place in front. XH_ERROR fails the input. */
  void (*report)(const xh_feed *feed, uint32_t level, uint64_t place, const char *message);
  /* Counts damage that was worked around; the texts are as in xh_repair. */
  void (*repair)(const xh_feed *feed, const char *name, const char *description, uint64_t count,
                 uint64_t place);
  /* Sets a fact, replacing one with the same key. */
  void (*fact)(const xh_feed *feed, const char *key, const char *value);

  /* Indexes. Each is a locked look-up, so keep the answers that you need often. */
  uint32_t (*thread)(const xh_feed *feed, int64_t process_id, int64_t thread_id);
  void (*name_thread)(const xh_feed *feed, uint32_t thread, const char *name);
  void (*name_process)(const xh_feed *feed, int64_t process_id, const char *name);
  /* `name` may be NULL. It is used if no instrumentation map has the id. */
  uint32_t (*xray_function)(const xh_feed *feed, int32_t id, const char *name);
  /* `id` counts only with XH_FUNCTION_XRAY_ID, and without that flag `symbol` is required. `line`
   * may be NULL. */
  uint32_t (*named_function)(const xh_feed *feed, const xh_function *function,
                             const xh_source_line *line);
  /* A file that the program had mapped; `build_id` is hex or NULL. It is the user's binary if their
   * build ids agree, or lacking one their base names; else the file at `path`, if that fits.
   * The user's binary under the same name but another build id fails an input that has events.
   * A `path` of NULL asks for the first of the user's binaries, and gives 0 if there is none. */
  uint32_t (*module)(const xh_feed *feed, const char *path, const char *build_id);
  /* The function at a traced address. In module 0 the user's binaries are searched. An address that
   * no symbol covers is a function of its own. */
  uint32_t (*function_at)(const xh_feed *feed, uint32_t module, uint64_t address);
  /* Of xh_segment: the module's code segments. Empty if its file is not at hand. */
  xh_array (*segments)(const xh_feed *feed, uint32_t module);

  /* Events, from `read` alone. `reserve` gives room for `count` records, or NULL; pass
   * sizeof(xh_record) as the stride. Fill in every field of some, and `commit` how many. The room
   * is valid until that, or the next `reserve`. Indexes in events must have come from this feed. */
  xh_record *(*reserve)(const xh_feed *feed, uint32_t count, uint32_t stride);
  void (*commit)(const xh_feed *feed, uint32_t count);
  /* The value for xh_record.detail, good for records committed in the same `read`. Pass
   * sizeof(xh_detail) as the size. */
  uint32_t (*add_detail)(const xh_feed *feed, const xh_detail *detail, uint32_t detail_size);
  /* Of xh_sample. */
  void (*add_samples)(const xh_feed *feed, xh_array samples);
  /* Adds to the input's totals what is not passed on: samples of other events, or the records and
   * samples behind ready results. */
  void (*add_counts)(const xh_feed *feed, uint64_t records, uint64_t samples);

  /* Ready results, from `read` alone, for inputs that hold no events. They add to what is there. */
  /* The nodes of whole thread trees. `parent` is an index in `nodes`, below the node's own;
   * `depth`, `first_child` and `next_sibling` are ignored. Without XH_INPUT_DURATIONS the host
   * derives the stats from these. */
  void (*add_tree)(const xh_feed *feed, xh_array nodes);
  /* Of xh_stats; `which` is one XH_WANT_*_STATS. `count`, `sum` and the percentiles follow from
   * `values`. With XH_INPUT_DURATIONS give every kind, as the host may sum one up from another. */
  void (*add_stats)(const xh_feed *feed, uint32_t which, xh_array stats);
  /* For xh_trace: the calls behind ready results, and the first and last timestamp. */
  void (*add_span)(const xh_feed *feed, uint64_t calls, uint64_t first_time, uint64_t last_time);
  /* Of xh_range. XH_RANGES_FUNCTIONS is ignored: the host derives it from the stats, with the
   * functions that have no address at 0 in module 0. */
  void (*add_ranges)(const xh_feed *feed, uint32_t kind, xh_array ranges);

  /* For a trace that does not say where its program was loaded. `addresses` (of uint64_t) are the
   * distinct first bytes of functions in one process. Gives a binary of the user's that clearly
   * fits some of them, or 0. Its address 0 lay at `loaded->address`, and its code within `length`.
   */
  uint32_t (*locate)(const xh_feed *feed, xh_array addresses, xh_segment *loaded);

  uint32_t wanted;         /* XH_FEED_*; it is known in `read` and `decode` */
  uint32_t wanted_results; /* likewise: the XH_WANT_* of the ready results that are used */
  void *worker;            /* in `read` and `decode`: see xh_source.worker_size */

  /* Metrics of samples. `open` adds all that the input has, and gets their indexes. The first leads
   * unless `lead_metric` says otherwise, before any sample is passed on. It is the default, and
   * "samples" counts its samples; with XH_NONE, "samples" is the default. Then `wants_metric` is 1
   * for those whose samples are needed. */
  uint32_t (*add_metric)(const xh_feed *feed, const xh_metric *metric);
  void (*lead_metric)(const xh_feed *feed, uint32_t metric);
  uint32_t (*wants_metric)(const xh_feed *feed, uint32_t metric);
  /* As `add_tree`, for one metric of samples. `leaf_count` samples ended at each node, and `self`
   * is their weight; the other figures follow from these. */
  void (*add_weighed_tree)(const xh_feed *feed, uint32_t metric, xh_array nodes);

  /* The host's copy of a text, which is the same pointer for the same text. NULL on failure. */
  const char *(*keep_text)(const xh_feed *feed, const char *text);
  /* Says that the source reads another file than its input, so that no output replaces it. */
  void (*note_file)(const xh_feed *feed, const char *path);
  /* A path at which one of the module's ELF files opens, or NULL. `which` is XH_FILE_*. */
  const char *(*module_file)(const xh_feed *feed, uint32_t module, uint32_t which);
  /* The value of a symbol of any type. XH_OK, or XH_FAILED without a report if there is none. */
  int32_t (*find_symbol)(const xh_feed *feed, uint32_t module, const char *symbol,
                         uint64_t *address);
  /* A new module that has no file, such as a JIT's code. `symbols` is of xh_extent. */
  uint32_t (*listed_module)(const xh_feed *feed, const char *name, xh_array symbols);
  /* As `read`, but from a pipe that a plugin follows live it takes only what has arrived. So only 0
   * means the end. */
  int64_t (*read_some)(const xh_feed *feed, void *buffer, uint64_t size);

  /* For a part of `decode` that depends on earlier input. `take_turn` waits until each earlier
   * `decode` has ended its turn or returned, and no later one gets its turn before `end_turn` or
   * the return. There is one turn for each `decode`; outside it these do nothing. */
  void (*take_turn)(const xh_feed *feed);
  void (*end_turn)(const xh_feed *feed);
};

typedef struct xh_source {
  xh_head head;
  /* From XH_PROBE_NO to XH_PROBE_SURE. It sees inputs of any format and has no state. */
  int32_t (*probe)(const xh_probe *probe);
  /* Reads no more than it takes to fill in `format`. XH_OK or XH_FAILED. */
  int32_t (*open)(void *state, const xh_feed *feed, xh_format *format);
  /* Passes on about one batch, or nothing. Each thread's records must keep their order. XH_OK if
   * more may follow, XH_DONE or XH_FAILED. */
  int32_t (*read)(void *state, const xh_feed *feed);
  /* Frees what `state` points to. Called even if `open` failed. May be NULL. */
  void (*close)(void *state);

  /* Of xh_option. They are given like the host's own, and stored in `state` before `open`. */
  xh_array options;

  /* Work that need not be done in order. Each worker has `worker_size` zeroed bytes of its own in
   * xh_feed.worker. After each `read`, the worker that made it calls `decode`, while others are in
   * `read` or `decode`. So `read` leaves raw work in the worker's state, and `decode` passes on its
   * events, which keep the place of that `read`. `decode` has a feed of its own, valid during the
   * call, on which it must not call `read`; and it must not touch what `read` changes. */
  uint32_t worker_size;
  uint32_t reserved;
  int32_t (*decode)(void *state, const xh_feed *feed); /* [any] XH_OK or XH_FAILED; may be NULL */
  /* Frees what a worker's state points to, before `close`. May be NULL. */
  void (*close_worker)(void *state, void *worker);

  /* After the last `read` and `decode` of a whole input: the place for advice, and for repairs that
   * were counted on the way. May be NULL. */
  void (*review)(void *state, const xh_feed *feed, const xh_review *review);
} xh_source;

#define XH_SOURCE_HEAD(name, state_type, summary)                                                  \
  { sizeof(xh_source), XH_ABI_MAJOR, XH_ROLE_SOURCE, sizeof(state_type), (name), (summary) }

XH_END_C
#endif

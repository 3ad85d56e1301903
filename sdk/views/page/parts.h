// The parts of the page. Those that return bool are false when memory runs out, or after a failure
// that has been reported; see `checked`.
#ifndef XHOST_VIEWS_PAGE_PARTS_H
#define XHOST_VIEWS_PAGE_PARTS_H

#include <xhost/views/flame.h>
#include <xhost/views/hot_lines.h>
#include <xhost/views/page.h>
#include <xhost/views/store.h>
#include <xhost/xhost.h>

// What a function, or one caller's use of it, costs. Open calls count too, as in the flame graph.
typedef struct usage {
  uint64_t count;
  uint64_t total; // of the outermost calls
  uint64_t self;
  uint64_t max;
  uint64_t partial_count;
  uint64_t unwound_count;
  uint32_t function;
  uint32_t caller; // in edges; 0 for a root
  uint32_t times_on_path;
  uint32_t callers; // how many edges lead here
  uint32_t callees;
  int32_t id;
  int32_t caller_id;
} usage;

typedef struct usages {
  XH_VECTOR(usage) rows;
  xh_map numbers;
} usages;

// Adds up the tree of one thread, or all of it (XH_NONE). Afterwards the rows are in order of their
// totals, largest first, and `numbers` is empty.
bool xh_page_count_usage(const xh_flame *tree, uint32_t thread, usages *functions, usages *edges);

// Four buckets for each doubling; web/page/buckets.js has the same bounds.
enum { BUCKETS = 252 };

static inline unsigned bucket_of(uint64_t value) {
  if (value < 4)
    return (unsigned)value;
  unsigned shift = 61 - (unsigned)__builtin_clzll(value);
  return shift * 4 + (unsigned)(value >> shift);
}

// The thread stats, by function. Set `stats`, and zero the rest.
typedef struct latencies {
  xh_array stats;
  XH_VECTOR(uint32_t) first; // by function: 1 + an index in `stats`, or 0
  XH_VECTOR(uint32_t) next;  // likewise, by index in `stats`
  XH_VECTOR(struct value_run) runs;
} latencies;

bool xh_page_latencies_init(latencies *index);
void xh_page_latencies_deinit(latencies *index);
// The least duration, the median, p90, p99, p99.9 and the greatest.
enum { RANKS = 6, RANK_OF_P999 = 4 };

static inline uint64_t rank_among(uint64_t count, size_t rank) {
  static const unsigned thousandths[RANKS] = {0, 500, 900, 990, 999, 1000};
  return xh_least((uint64_t)((__uint128_t)count * thousandths[rank] / 1000), count - 1);
}

// Of one thread, or of all (XH_NONE). They stay as they are if no call finished.
bool xh_page_find_ranks(latencies *index, uint32_t function, uint32_t thread,
                        uint64_t durations[RANKS]);
// Percentiles and a histogram of one thread, or of all (XH_NONE); null if no call finished.
bool xh_page_put_latency(xh_output *out, latencies *index, uint32_t function, uint32_t thread);

typedef struct busy_thread {
  uint64_t width;
  const xh_thread *facts;
  uint32_t index;
} busy_thread;

struct xh_page {
  const xh_host *host;
  uint32_t features;
  uint32_t wants;
  unsigned halvings; // of a saved page's room, until it fits
  bool has_reported;
  pthread_mutex_t *lock; // or NULL
  xh_store *store;       // NULL without a timeline
  uint64_t origin;       // the time that the page calls 0
  xh_places places;
  xh_hot_lines hot_lines;
  bool has_hot_lines;
  xh_source_files source_files;
  xh_flame_names names;
  latencies latency;
  xh_flame merged;
  xh_flame apart;
  XH_VECTOR(busy_thread) threads; // the busiest first
};

// Wraps what reports its own failure, as the store does.
static inline bool checked(xh_page *page, bool is_good) {
  page->has_reported |= !is_good;
  return is_good;
}

// Ends each public function.
static inline bool conclude(xh_page *page, bool is_good) {
  if (!is_good && !page->has_reported)
    (void)xh_out_of_memory(page->host);
  page->has_reported = false;
  return is_good;
}

// Between these two, only scans of the store and what never changes may be used.
static inline void begin_scan(const xh_page *page) {
  if (page->lock)
    pthread_mutex_unlock(page->lock);
}

static inline void end_scan(const xh_page *page) {
  if (page->lock)
    pthread_mutex_lock(page->lock);
}

static inline size_t room_for(const xh_page *page, size_t whole) {
  return whole >> page->halvings > 2 ? whole >> page->halvings : 2;
}

static inline bool is_served(const xh_page *page) { return page->features & XH_PAGE_SERVED; }

// Writes a name's number.
bool xh_page_put_name(xh_output *out, xh_page *page, uint32_t kind, uint32_t subject);
// Writes what is in the buffer as a string, and clears it.
bool xh_page_put_buffer(xh_output *out, xh_buffer *text);
// XH_NONE for all.
uint32_t xh_page_thread_of(const xh_page *page, const xh_page_question *question);
// False if the thread has no lane.
bool xh_page_window_of(const xh_page *page, const xh_page_question *question,
                       xh_store_window *window);

void xh_page_put_health(xh_output *out, const xh_host *host);
bool xh_page_list_threads(xh_page *page);
// The members "threads" and "busiest".
bool xh_page_put_threads(xh_output *out, xh_page *page);
// The member "views": all threads together, then the busiest by themselves.
bool xh_page_put_saved_views(xh_output *out, xh_page *page);
// The member "timeline".
bool xh_page_put_lanes(xh_output *out, xh_page *page);

typedef struct stored_call {
  xh_store_place place;
  uint64_t start;
  uint64_t duration;
  bool is_nested;
} stored_call;

typedef XH_VECTOR(stored_call) stored_calls;

// The member "rows": the whole timeline coarsely, and a closer look at each of `calls`.
bool xh_page_put_saved_rows(xh_output *out, xh_page *page, const stored_calls *calls);
// The member "studies", of the leading functions. Adds the calls that deserve a closer look.
bool xh_page_put_saved_studies(xh_output *out, xh_page *page, stored_calls *calls);
// The members "place" and "lines".
bool xh_page_put_source(xh_output *out, xh_page *page, uint32_t function);

#endif

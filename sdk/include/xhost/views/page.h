/* The page that `report` saves with its data inside, and that `view` serves with its data on
 * request. views/web/page/data.js describes that data. A plugin that uses this must embed the
 * page's assets with xhost_embed_page, from views/web/bundles.cmake.
 *
 * All but the first five functions are [finish]. One that fails has reported why. */
#ifndef XHOST_VIEWS_PAGE_H
#define XHOST_VIEWS_PAGE_H

#include <pthread.h>
#include <stdbool.h>
#include <xhost/kit/write.h>
#include <xhost/plugin.h>

XH_BEGIN_KIT

/* It stores single calls or samples, if the inputs have them and their times. */
#define XH_PAGE_TIMELINE 0x1u
/* It also has what a saved page should not hold: arguments and source text. */
#define XH_PAGE_SERVED 0x2u

/* A saved page is never larger, in bytes. */
#define XH_LARGEST_REPORT 5000000u

typedef struct xh_page xh_page;

/* [main] `features` is XH_PAGE_*. NULL when memory runs out. */
xh_page *xh_page_create(const xh_host *host, uint32_t features);
void xh_page_destroy(xh_page *page);
uint32_t xh_page_wants(const xh_page *page);
/* [ordered] XH_OK or XH_FAILED. */
int32_t xh_page_add_calls(xh_page *page, const xh_host *host, const xh_batch *batch);
int32_t xh_page_add_samples(xh_page *page, const xh_host *host, const xh_batch *batch);

/* Once, after the pass. From now on the page speaks of this host's inputs. */
bool xh_page_open(xh_page *page, const xh_host *host);

/* Called once, before several threads ask the page. Each must hold `lock` for all that follows. The
 * page lets go of it while it scans the store, so a slow answer does not hold up the timeline. */
void xh_page_share(xh_page *page, pthread_mutex_t *lock);

/* A served page has no data in it. `title` may be NULL. */
bool xh_put_page(xh_output *out, xh_page *page, const char *title);

/* What a served page asks for. Times count from the trace's first record. */
typedef struct xh_page_question {
  uint64_t from;
  uint64_t to;
  uint64_t call;        /* its id in the store */
  uint32_t known_names; /* how many of the names the page has already */
  uint32_t thread;      /* its name's number, or XH_NONE for all */
  int32_t function;     /* its id */
  uint32_t cells;
  bool has_range;
  xh_array rows; /* of xh_page_row */
} xh_page_question;

typedef struct xh_page_row {
  uint32_t lane;
  uint32_t depth;
} xh_page_row;

/* Each writes members of a JSON object. What the question names may not exist. */
typedef bool xh_page_answer(xh_output *out, xh_page *page, const xh_page_question *question);
xh_page_answer xh_put_page_run;   /* the inputs, caption, threads and lanes */
xh_page_answer xh_put_page_view;  /* the flame graph and table of a thread and range */
xh_page_answer xh_put_page_marks; /* rows of the timeline */
xh_page_answer xh_put_page_study; /* one function's calls over time, their tail, or its lines */
xh_page_answer xh_put_page_call;  /* one call or span */
xh_page_answer xh_put_page_names; /* the names that are new; it goes last */

XH_END_KIT
#endif

// Writes calls one by one, in any of the formats.
#ifndef CALLS_LISTING_H
#define CALLS_LISTING_H

#include <xhost/formats/chrome.h>
#include <xhost/xhost.h>

#define FORMAT_WORDS "text|csv|jsonl|json|chrome"
enum { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON_LINES, FORMAT_JSON, FORMAT_CHROME };

// Set the first three fields, and zero the rest.
typedef struct listing {
  const xh_host *host;
  uint32_t format;
  bool is_ranked;
  const xh_trace *trace;
  xh_output *out; // NULL until the heading is written, so that a failed query writes nothing
  uint64_t count;
  xh_names names;
  xh_chrome chrome;
} listing;

// Where a call is among the slowest calls and their subtrees. Zero in a plain list.
typedef struct standing {
  uint64_t rank;  // from 1
  uint32_t level; // 0 for the slow call itself
} standing;

// False when memory runs out.
bool listing_add(listing *list, const xh_call *call, standing place);
void listing_finish(listing *list);
void listing_deinit(listing *list);

// The words for the flags that tell of damage or cuts, with `separator` between them.
void put_flags(xh_output *out, uint32_t flags, const char *quote, const char *separator);

void put_text_heading(const listing *list);
void put_text_row(const listing *list, const xh_call *call, standing place, xh_text name,
                  xh_text caller);

#endif

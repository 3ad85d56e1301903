// Writes calls one by one, in any of the formats.
#ifndef CALLS_LISTING_H
#define CALLS_LISTING_H

#include <xhost/formats/chrome.h>
#include <xhost/views/call_cells.h>
#include <xhost/xhost.h>

#define FORMAT_WORDS "text|csv|jsonl|json|chrome"
enum { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON_LINES, FORMAT_JSON, FORMAT_CHROME };

// Set the first four fields, and zero the rest.
typedef struct listing {
  const xh_host *host;
  uint32_t format;
  bool is_ranked;
  bool has_thread_names; // they are final by the first row
  const xh_trace *trace;
  xh_output *out; // NULL until the heading is written, so that a failed query writes nothing
  uint64_t count;
  xh_names names;
  xh_chrome chrome;
  xh_call_cells cells;
  size_t margin; // the columns of the table before the function
  XH_VECTOR(struct thread_fields) threads;
} listing;

typedef struct listed_call {
  const xh_call *call;
  xh_array values;
  // Where it is among the slowest calls and their subtrees. Zero in a plain list.
  uint64_t rank;  // from 1
  uint32_t level; // 0 for the slow call itself
} listed_call;

// Every function here that returns a bool is false when memory runs out.
bool listing_add(listing *list, const listed_call *row);
bool listing_finish(listing *list);
void listing_deinit(listing *list);

bool put_text_heading(listing *list);
bool put_text_row(listing *list, const listed_call *row, xh_text name, xh_text caller);

void put_csv_heading(const listing *list);
bool put_data_row(listing *list, const listed_call *row, xh_text name, xh_text caller);
void free_thread_fields(listing *list);

#endif

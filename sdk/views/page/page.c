// The page's life, and what its parts share.
#include "parts.h"

#include <xhost/views/caption.h>

static bool has_binary(const xh_host *host) {
  for (uint32_t module = 1; module < xh_symbols(host)->module_limit(host); module++)
    if (xh_symbols(host)->module(host, module)->flags & XH_MODULE_READABLE)
      return true;
  return false;
}

static bool has_times(const xh_trace *trace) {
  XH_EACH (xh_input, input, trace->inputs)
    if (input->traits & XH_FORMAT_NO_TIMES)
      return false;
  return true;
}

xh_page *xh_page_create(const xh_host *host, uint32_t features) {
  xh_page *page = malloc(sizeof *page);
  if (!page)
    return NULL;
  *page = (xh_page){.features = features, .wants = XH_WANT_TREE | XH_WANT_THREAD_TREES};
  const xh_trace *trace = xh_trace_of(host);
  if (trace->contents & XH_INPUT_DURATIONS)
    page->wants |= XH_WANT_THREAD_STATS;
  // Samples and summaries tell of their binaries only as they are read.
  if (trace->contents & XH_INPUT_RANGES &&
      (!(trace->contents & XH_INPUT_RECORDS) || has_binary(host)))
    page->wants |= XH_WANT_RANGES;
  uint32_t events = xh_store_wants(trace->contents);
  bool has_timeline = events && features & XH_PAGE_TIMELINE && has_times(trace);
  if (has_timeline || (is_served(page) && events & XH_WANT_SAMPLES))
    page->wants |= events | (is_served(page) && events & XH_WANT_CALLS ? XH_WANT_VALUES : 0);
  if (has_timeline && !(page->store = xh_store_create())) {
    free(page);
    return NULL;
  }
  return page;
}

void xh_page_destroy(xh_page *page) {
  if (!page)
    return;
  xh_store_destroy(page->store);
  xh_places_deinit(&page->places);
  xh_hot_lines_deinit(&page->hot_lines);
  xh_source_files_deinit(&page->source_files);
  xh_flame_names_deinit(&page->names);
  xh_page_latencies_deinit(&page->latency);
  xh_flame_deinit(&page->merged);
  xh_flame_deinit(&page->apart);
  free(page->threads.items);
  free(page);
}

uint32_t xh_page_wants(const xh_page *page) { return page->wants; }

int32_t xh_page_add_calls(xh_page *page, const xh_host *host, const xh_batch *batch) {
  return xh_store_add_calls(page->store, host, batch);
}

int32_t xh_page_add_samples(xh_page *page, const xh_host *host, const xh_batch *batch) {
  if (is_served(page) && !xh_places_add_batch(&page->places, batch))
    return xh_out_of_memory(host);
  return page->store ? xh_store_add_samples(page->store, host, batch) : XH_OK;
}

bool xh_page_open(xh_page *page, const xh_host *host) {
  page->host = page->source_files.host = host;
  page->latency.stats = xh_weighed_stats(host, XH_WANT_THREAD_STATS);
  xh_flame_names_init(&page->names, host);
  if (page->store) {
    if (xh_store_seal(page->store, host) != XH_OK)
      return false;
    page->origin = xh_least(xh_trace_of(host)->first_time, xh_store_contents_of(page->store)->from);
  }
  return conclude(
      page,
      xh_page_latencies_init(&page->latency) &&
          xh_flame_init(&page->merged, &page->names, xh_weighed_tree(host, XH_WANT_TREE)) &&
          xh_flame_init(&page->apart, &page->names, xh_weighed_tree(host, XH_WANT_THREAD_TREES)) &&
          xh_page_list_threads(page));
}

void xh_page_share(xh_page *page, pthread_mutex_t *lock) { page->lock = lock; }

bool xh_page_put_name(xh_output *out, xh_page *page, uint32_t kind, uint32_t subject) {
  uint32_t number = xh_flame_number(&page->names, kind, subject);
  xh_put_unsigned(out, number);
  return number != XH_NONE;
}

bool xh_page_put_buffer(xh_output *out, xh_buffer *text) {
  bool is_whole = !(text->output.flags & XH_OUTPUT_BROKEN);
  xh_put_script_json(out, xh_buffer_text(text).bytes);
  xh_buffer_clear(text);
  return is_whole;
}

uint32_t xh_page_thread_of(const xh_page *page, const xh_page_question *question) {
  const xh_flame_name *name =
      question->thread < page->names.list.count ? &page->names.list.items[question->thread] : NULL;
  return name && name->kind == XH_FLAME_THREAD ? name->subject : XH_NONE;
}

bool xh_page_window_of(const xh_page *page, const xh_page_question *question,
                       xh_store_window *window) {
  const xh_store_contents *contents = xh_store_contents_of(page->store);
  *window = (xh_store_window){contents->from, contents->to, XH_NONE};
  if (question->has_range) {
    window->from = xh_add_saturating(page->origin, question->from);
    window->to = xh_add_saturating(page->origin, question->to);
  }
  uint32_t thread = xh_page_thread_of(page, question);
  for (uint32_t lane = 0; thread != XH_NONE && lane < contents->lane_count; lane++)
    if (contents->lanes[lane].thread == thread)
      window->lane = lane;
  return window->from <= window->to && (thread == XH_NONE || window->lane != XH_NONE);
}

bool xh_put_page_run(xh_output *out, xh_page *page, const xh_page_question *question) {
  (void)question;
  xh_put(out, "\"unit\":");
  xh_put_flame_metric(out, page->host);
  xh_put(out, ",\n\"health\":");
  xh_page_put_health(out, page->host);
  xh_put(out, ",\n\"caption\":");
  xh_caption caption;
  bool has_caption = xh_caption_init(&caption, page->host, NULL);
  xh_put_caption_json(out, &caption);
  xh_caption_deinit(&caption);
  xh_put(out, ",\n");
  bool has_threads = xh_page_put_threads(out, page);
  xh_put(out, ",\n");
  return conclude(page, has_caption && has_threads && xh_page_put_lanes(out, page));
}

bool xh_put_page_names(xh_output *out, xh_page *page, const xh_page_question *question) {
  xh_flame_names fresh = page->names;
  size_t known = (size_t)xh_least(question->known_names, fresh.list.count);
  fresh.list.count -= known;
  fresh.list.items = fresh.list.count ? fresh.list.items + known : NULL;
  xh_printf(out, "\"firstName\":%zu,\n\"keys\":", known);
  xh_put_flame_keys(out, &fresh);
  xh_put(out, ",\n\"names\":");
  return conclude(page, xh_put_flame_names(out, &fresh));
}

#include "check/disguise.h"

#include "base/arena.h"

#include <pthread.h>
#include <xhost/xhost.h>

enum {
  EXTRA_BYTES = 40,
  FILLER = 0xa5,
  NEW_KIND = 200,
  NEW_RECORD_FLAG = 0x80,
  NEW_KIND_EVERY = 7
};
#define NEW_CALL_FLAG 0x40000000u

static xh_plugin real;
static unsigned active;
static const void *(*real_service)(const xh_host *host, const char *id);
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static arena lasting; // results, which are valid to the end

// A copy with the disguise's stride. Without memory for one, the array itself.
static xh_array restrided(xh_array array, arena *storage) {
  size_t stride = array.stride + (active & WIDE_STRIDES ? EXTRA_BYTES : 0);
  char *items = arena_take(storage, (array.count + 1) * stride);
  if (!items)
    return array;
  memset(items, FILLER, (array.count + 1) * stride);
  for (uint32_t i = 0; i < array.count; i++)
    memcpy(items + i * stride, xh_item(array, i), array.stride);
  return xh_array_of(items, array.count, stride);
}

static xh_array lasting_copy(xh_array array) {
  pthread_mutex_lock(&lock);
  array = restrided(array, &lasting);
  pthread_mutex_unlock(&lock);
  return array;
}

static void *changeable(xh_array copy, uint32_t index) { return (void *)xh_item(copy, index); }

static const xh_results_service *real_results(const xh_host *host) {
  return real_service(host, XH_RESULTS_SERVICE);
}

static const xh_symbols_service *real_symbols(const xh_host *host) {
  return real_service(host, XH_SYMBOLS_SERVICE);
}

static xh_array wide_stats(const xh_host *host, uint32_t which) {
  xh_array rows = real_results(host)->stats(host, which);
  xh_array copy = lasting_copy(rows);
  for (uint32_t i = 0; copy.items != rows.items && i < copy.count; i++) {
    xh_stats *row = changeable(copy, i);
    row->values = lasting_copy(row->values);
  }
  return copy;
}

static xh_array wide_tree(const xh_host *host, uint32_t which) {
  return lasting_copy(real_results(host)->tree(host, which));
}

static xh_array wide_ranges(const xh_host *host, uint32_t kind) {
  return lasting_copy(real_results(host)->ranges(host, kind));
}

static xh_array wide_sections(const xh_host *host, uint32_t module) {
  return lasting_copy(real_symbols(host)->code_sections(host, module));
}

static xh_array wide_symbols(const xh_host *host, uint32_t module) {
  return lasting_copy(real_symbols(host)->code_symbols(host, module));
}

static xh_array wide_inline_stack(const xh_host *host, uint32_t module, uint64_t address,
                                  uint64_t *end) {
  return lasting_copy(real_symbols(host)->inline_stack(host, module, address, end));
}

static xh_results_service wide_results_service;
static xh_symbols_service wide_symbols_service;
static xh_compare_service wide_compare_service;

static const void *wide_service(const xh_host *host, const char *id) {
  return strcmp(id, XH_RESULTS_SERVICE) == 0   ? &wide_results_service
         : strcmp(id, XH_SYMBOLS_SERVICE) == 0 ? &wide_symbols_service
         : strcmp(id, XH_COMPARE_SERVICE) == 0 ? &wide_compare_service
                                               : real_service(host, id);
}

static const xh_host *wide_analysis(const xh_host *host, const xh_analysis_request *request) {
  const xh_compare_service *service = real_service(host, XH_COMPARE_SERVICE);
  xh_host *side = (xh_host *)service->analyse(host, request);
  if (side)
    side->service = wide_service;
  return side;
}

static void widen_services(xh_host *host) {
  real_service = host->service;
  wide_results_service = *xh_results(host);
  wide_results_service.stats = wide_stats;
  wide_results_service.tree = wide_tree;
  wide_results_service.ranges = wide_ranges;
  wide_symbols_service = *xh_symbols(host);
  wide_symbols_service.code_sections = wide_sections;
  wide_symbols_service.code_symbols = wide_symbols;
  wide_symbols_service.inline_stack = wide_inline_stack;
  wide_compare_service = *xh_compare(host);
  wide_compare_service.analyse = wide_analysis;
  host->service = wide_service;
}

static int32_t start(void *state, const xh_host *host, xh_subscription *subscription) {
  if (active & WIDE_STRIDES)
    widen_services((xh_host *)host);
  int32_t status = real.start ? real.start(state, host, subscription) : XH_OK;
  if (status >= XH_OK && ((subscription->wants & XH_WANT_RECORDS && !real.on_records) ||
                          (subscription->wants & XH_WANT_CALLS && !real.on_calls) ||
                          (subscription->wants & XH_WANT_SAMPLES && !real.on_samples)))
    return xh_fail(host, "it wants a stream, but has no callback for it");
  return status;
}

static xh_array with_new_kinds(xh_array records, arena *storage) {
  xh_record *mixed = arena_take(storage, 2 * (size_t)records.count * sizeof *mixed);
  if (!mixed)
    return records;
  size_t count = 0;
  XH_EACH (xh_record, record, records) {
    mixed[count] = *record;
    mixed[count++].flags |= NEW_RECORD_FLAG;
    if (record->place % NEW_KIND_EVERY == 0) {
      mixed[count] = *record;
      mixed[count++].kind = NEW_KIND;
    }
  }
  return xh_array_of(mixed, count, sizeof *mixed);
}

static xh_batch disguised(xh_batch batch, uint32_t stream, arena *storage) {
  if (stream == XH_WANT_RECORDS && active & UNKNOWN_KINDS)
    batch.items = with_new_kinds(batch.items, storage);
  batch.items = restrided(batch.items, storage);
  for (uint32_t i = 0; i < batch.items.count; i++) {
    void *item = changeable(batch.items, i);
    if (stream == XH_WANT_CALLS && active & UNKNOWN_KINDS)
      ((xh_call *)item)->flags |= NEW_CALL_FLAG;
    if (stream == XH_WANT_SAMPLES) {
      xh_sample *sample = item;
      sample->chain = restrided(sample->chain, storage);
      sample->branches = restrided(sample->branches, storage);
    }
  }
  batch.details = restrided(batch.details, storage);
  for (uint32_t i = 0; i < batch.details.count; i++) {
    xh_detail *detail = changeable(batch.details, i);
    detail->arguments = restrided(detail->arguments, storage);
    detail->values = restrided(detail->values, storage);
  }
  batch.call_values = restrided(batch.call_values, storage);
  for (uint32_t i = 0; i < batch.call_values.count; i++) {
    xh_array *values = changeable(batch.call_values, i);
    *values = restrided(*values, storage);
  }
  return batch;
}

static int32_t deliver(xh_batch_callback callback, uint32_t stream, void *state,
                       const xh_host *host, const xh_batch *whole) {
  arena storage = {0};
  xh_batch batch = disguised(*whole, stream, &storage);
  xh_array items = batch.items, values = batch.call_values;
  batch.items.count = active & SINGLE_EVENTS ? 1 : items.count;
  int32_t status = XH_OK;
  for (uint32_t at = 0; status == XH_OK && at < items.count; at += batch.items.count) {
    batch.items.items = xh_item(items, at);
    if (values.count)
      batch.call_values = xh_array_of(xh_item(values, at), batch.items.count, values.stride);
    status = callback(state, host, &batch);
    if (active & SINGLE_EVENTS && items.items != whole->items.items)
      memset(changeable(items, at), FILLER, items.stride);
  }
  arena_deinit(&storage);
  return status;
}

static int32_t on_records(void *state, const xh_host *host, const xh_batch *batch) {
  return deliver(real.on_records, XH_WANT_RECORDS, state, host, batch);
}

static int32_t on_calls(void *state, const xh_host *host, const xh_batch *batch) {
  return deliver(real.on_calls, XH_WANT_CALLS, state, host, batch);
}

static int32_t on_samples(void *state, const xh_host *host, const xh_batch *batch) {
  return deliver(real.on_samples, XH_WANT_SAMPLES, state, host, batch);
}

void disguise_host(xh_plugin *plugin, unsigned disguises) {
  real = *plugin;
  active = disguises;
  plugin->start = start;
  if (!disguises)
    return;
  plugin->on_records = on_records;
  plugin->on_calls = on_calls;
  plugin->on_samples = on_samples;
}

/* The feed's functions and modules. */
#include "input/feed.h"

#include "base/sized.h"

static uint32_t xray_function(const xh_feed *feed, int32_t id, const char *name) {
  uint32_t index;
  IN_INPUT(feed, index = symbols_xray_function(set_of(feed)->symbols, id, name, error));
  return index;
}

static uint32_t named_function(const xh_feed *feed, const xh_function *function,
                               const xh_source_line *line) {
  xh_function known;
  xh_source_line known_line;
  copy_sized(&known, sizeof known, function, function->size);
  if (line)
    copy_sized(&known_line, sizeof known_line, line, line->size);
  uint32_t index;
  IN_INPUT(feed, index = symbols_named_function(set_of(feed)->symbols, &known,
                                                line ? &known_line : NULL, error));
  return index;
}

static uint32_t module(const xh_feed *feed, const char *path, const char *build_id) {
  uint32_t index;
  IN_INPUT(feed, index = symbols_recorded_module(set_of(feed)->symbols, path, build_id,
                                                 feed_has_events(feed), error));
  return index;
}

static uint32_t function_at(const xh_feed *feed, uint32_t in_module, uint64_t address) {
  uint32_t index;
  IN_INPUT(feed, index = symbols_traced_function(set_of(feed)->symbols, in_module, address, error));
  return index;
}

static xh_array segments(const xh_feed *feed, uint32_t of_module) {
  return symbols_segments(set_of(feed)->symbols, of_module);
}

static uint32_t locate(const xh_feed *feed, xh_array addresses, xh_segment *loaded) {
  return symbols_locate(set_of(feed)->symbols, addresses, loaded);
}

static const char *module_file(const xh_feed *feed, uint32_t of_module, uint32_t which) {
  return symbols_module_file(set_of(feed)->symbols, of_module, which);
}

static int32_t find_symbol(const xh_feed *feed, uint32_t in_module, const char *symbol,
                           uint64_t *address) {
  return symbols_find_symbol(set_of(feed)->symbols, in_module, symbol, address) ? XH_OK : XH_FAILED;
}

static uint32_t listed_module(const xh_feed *feed, const char *name, xh_array symbols) {
  uint32_t index;
  IN_INPUT(feed, index = symbols_listed_module(set_of(feed)->symbols, name, symbols, error));
  return index;
}

void feed_offer_symbols(xh_feed *feed) {
  feed->xray_function = xray_function;
  feed->named_function = named_function;
  feed->module = module;
  feed->function_at = function_at;
  feed->segments = segments;
  feed->locate = locate;
  feed->module_file = module_file;
  feed->find_symbol = find_symbol;
  feed->listed_module = listed_module;
}

#include "base/sized.h"
#include "host/services.h"

static struct symbols *symbols_of(const xh_host *host) { return view_of(host)->analysis->symbols; }

static uint32_t function_limit(const xh_host *host) {
  return symbols_function_limit(symbols_of(host));
}

static const xh_function *function(const xh_host *host, uint32_t index) {
  return symbols_function(symbols_of(host), index);
}

static const char *name(const xh_host *host, uint32_t index) {
  return symbols_name(symbols_of(host), index);
}

static int32_t source_line(const xh_host *host, uint32_t index, xh_source_line *line) {
  xh_source_line found = {.size = line->size};
  if (!symbols_source_line(symbols_of(host), index, &found))
    return XH_FAILED;
  found.size = line->size;
  copy_sized(line, line->size, &found, sizeof found);
  return XH_OK;
}

static const char *demangle(const xh_host *host, const char *symbol) {
  return symbols_demangle(symbols_of(host), symbol);
}

static uint32_t module_limit(const xh_host *host) { return symbols_module_limit(symbols_of(host)); }

static const xh_module *module(const xh_host *host, uint32_t index) {
  return symbols_module(symbols_of(host), index);
}

static xh_array code_sections(const xh_host *host, uint32_t of_module) {
  return symbols_code_sections(symbols_of(host), of_module);
}

static xh_array code_symbols(const xh_host *host, uint32_t of_module) {
  return symbols_code_symbols(symbols_of(host), of_module);
}

static int32_t find_symbol(const xh_host *host, uint32_t in_module, const char *symbol,
                           uint64_t *address) {
  return symbols_find_symbol(symbols_of(host), in_module, symbol, address) ? XH_OK : XH_FAILED;
}

static uint32_t function_at(const xh_host *host, uint32_t in_module, uint64_t address) {
  return symbols_function_at(symbols_of(host), in_module, address);
}

static xh_array inline_stack(const xh_host *host, uint32_t in_module, uint64_t address,
                             uint64_t *end) {
  return symbols_inline_stack(symbols_of(host), in_module, address, end);
}

static xh_array section(const xh_host *host, uint32_t of_module, const char *section_name) {
  return symbols_section(symbols_of(host), of_module, section_name);
}

static const char *module_file(const xh_host *host, uint32_t of_module, uint32_t which) {
  return symbols_module_file(symbols_of(host), of_module, which);
}

static const char *why_no_lines(const xh_host *host, uint32_t of_module) {
  return symbols_why_no_lines(symbols_of(host), of_module);
}

const xh_symbols_service symbols_service = {.size = sizeof symbols_service,
                                            .function_limit = function_limit,
                                            .function = function,
                                            .name = name,
                                            .source_line = source_line,
                                            .demangle = demangle,
                                            .module_limit = module_limit,
                                            .module = module,
                                            .code_sections = code_sections,
                                            .code_symbols = code_symbols,
                                            .find_symbol = find_symbol,
                                            .function_at = function_at,
                                            .inline_stack = inline_stack,
                                            .section = section,
                                            .module_file = module_file,
                                            .why_no_lines = why_no_lines};

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#undef fail

#include "symbols/symbols.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xhost/kit/map.h>

#define DEMO "data/perf/wrong-binary/demo"
#define DEMO_ID "ca9614c4c5e4e26520340db98317b52b0a73cf28"

static failure error;

static struct symbols *create(const char *binary) {
  error = (failure){0};
  symbol_settings settings = {.binaries = xh_array_of(&binary, binary != NULL, sizeof binary),
                              .demangles = true,
                              .joins_by_name = true};
  struct symbols *symbols = symbols_create(&settings, &error);
  assert_non_null(symbols);
  return symbols;
}

// An `xray_id` of 0 is none.
static uint32_t named(struct symbols *symbols, const char *symbol, uint32_t ordinal,
                      int32_t xray_id) {
  xh_function facts = {.flags = xray_id ? XH_FUNCTION_XRAY_ID : 0,
                       .id = xray_id,
                       .ordinal = ordinal,
                       .symbol = symbol};
  return symbols_named_function(symbols, &facts, NULL, &error);
}

static int32_t id_of(struct symbols *symbols, const char *symbol, uint32_t ordinal) {
  return symbols_function(symbols, named(symbols, symbol, ordinal, 0))->id;
}

static void functions_join_by_symbol_and_ordinal(void **state) {
  (void)state;
  struct symbols *symbols = create("data/xray/tail-call/tail.elf");
  uint32_t by_name = named(symbols, "_Z6calleri", 0, 0);
  const xh_function *before = symbols_function(symbols, by_name);
  assert_int_equal(symbols_xray_function(symbols, 2, NULL, &error), by_name);
  assert_int_not_equal(named(symbols, "_Z6calleri", 1, 0), by_name);
  assert_int_equal(symbols_function(symbols, by_name)->id, 2);
  assert_int_equal(symbols_function(symbols, by_name)->address, 0x1160);
  assert_int_equal(before->address, 0);
  symbols_destroy(symbols);
}

static void xray_ids_are_settled_alike_in_any_order(void **state) {
  (void)state;
  static const struct {
    const char *symbol;
    int32_t id;
  } claims[] = {{"a", 5}, {"b", 5}, {"a", 3}, {"c", 5}, {"d", 9}};
  for (size_t first = 0; first < 5; first++)
    for (size_t step = 1; step < 5; step++) {
      struct symbols *symbols = create(NULL);
      for (size_t i = 0, at = first; i < 5; i++, at = (at + step) % 5)
        named(symbols, claims[at].symbol, 0, claims[at].id);
      uint32_t unnamed = symbols_xray_function(symbols, 9, NULL, &error);
      symbols_settle_ids(symbols);
      assert_int_equal(id_of(symbols, "a", 0), 3);
      assert_int_equal(id_of(symbols, "b", 0), 5);
      assert_true(id_of(symbols, "c", 0) > 9 && id_of(symbols, "d", 0) > 9);
      assert_string_equal(symbols_name(symbols, unnamed), "#9");
      symbols_destroy(symbols);
    }
}

// Among this many 31-bit hashes, some collide.
static void hashed_ids_are_unique_and_alike_in_any_order(void **state) {
  (void)state;
  enum { COUNT = 150000 };
  struct symbols *upwards = create(NULL), *downwards = create(NULL);
  for (uint32_t i = 0; i < COUNT; i++) {
    named(upwards, "f", i, 0);
    named(downwards, "f", COUNT - 1 - i, 0);
  }
  uint32_t collisions = 0;
  for (uint32_t i = 0; i < COUNT; i++)
    collisions +=
        symbols_function(upwards, i + 1)->id != symbols_function(downwards, COUNT - i)->id;
  assert_true(collisions > 0);
  symbols_settle_ids(upwards);
  symbols_settle_ids(downwards);
  xh_map seen = {0};
  for (uint32_t i = 0; i < COUNT; i++) {
    int32_t id = symbols_function(upwards, i + 1)->id;
    assert_true(id > 0);
    assert_int_equal(symbols_function(downwards, COUNT - i)->id, id);
    assert_int_equal(xh_map_number(&seen, (uint32_t)id), i);
  }
  xh_map_deinit(&seen);
  symbols_destroy(upwards);
  symbols_destroy(downwards);
}

static const char *name_at(struct symbols *symbols, uint32_t module, uint64_t address) {
  return symbols_name(symbols, symbols_traced_function(symbols, module, address, &error));
}

static void listings_are_read_in_each_form(void **state) {
  (void)state;
  static const char *const listings[] = {
      "                 U puts\n0000000000001040 t _Z1gi\n0000000000001000 T main\n"
      "                 w __gmon_start__\n0000000000001060 d table\n",
      "\xef\xbb\xbf\r\napp:\r\n  00001000 00000040 T main\tapp.cc:3\r\n"
      "  00001040 00000020 W g(int) \r\r  00001060 00000008 b table",
  };
  for (size_t i = 0; i < 2; i++) {
    char path[] = "/tmp/xhost-listing-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");
    fputs(listings[i], file);
    fclose(file);
    struct symbols *symbols = create(path);
    unlink(path);
    assert_string_equal(name_at(symbols, 0, 0xfff), "@(fff)");
    assert_string_equal(name_at(symbols, 0, 0x103f), "main");
    assert_string_equal(name_at(symbols, 0, 0x1040), "g(int)");
    assert_string_equal(name_at(symbols, 0, 0x1060), "@(1060)");
    uint32_t missing = symbols_recorded_module(symbols, "/missing/app", NULL, true, &error);
    assert_string_equal(name_at(symbols, missing, 0x1000), "main");
    symbols_destroy(symbols);
  }
}

static void recorded_files_match_by_build_id_or_else_by_name(void **state) {
  (void)state;
  struct symbols *symbols = create(DEMO);
  assert_int_equal(symbols_recorded_module(symbols, "/renamed", DEMO_ID "0000", true, &error), 1);
  assert_int_equal(symbols_recorded_module(symbols, "/old/demo (deleted)", NULL, true, &error), 1);
  assert_int_equal(symbols_recorded_module(symbols, "/other", "ca96", true, &error), 2);
  assert_int_equal(symbols_recorded_module(symbols, "/moved", "CA960000", true, &error), 2);
  assert_int_equal(symbols_recorded_module(symbols, "/old/demo", "1234", true, &error), 0);
  assert_non_null(strstr(error.text, DEMO_ID));
  assert_non_null(strstr(error.text, "1234"));
  symbols_destroy(symbols);
}

static bool is_readable(const char *path, const char *build_id) {
  struct symbols *symbols = create(NULL);
  uint32_t module = symbols_recorded_module(symbols, path, build_id, true, &error);
  bool has_file = symbols_module(symbols, module)->flags & XH_MODULE_READABLE;
  assert_int_equal(symbols_segments(symbols, module).count, has_file);
  symbols_destroy(symbols);
  return has_file;
}

static void a_recorded_path_is_used_only_if_it_fits(void **state) {
  (void)state;
  assert_true(is_readable(DEMO, DEMO_ID));
  assert_true(is_readable(DEMO, NULL));
  assert_true(is_readable(DEMO " (deleted)", DEMO_ID));
  assert_false(is_readable(DEMO " (deleted)", NULL));
  assert_false(is_readable(DEMO, "1234"));
  assert_false(is_readable("data", NULL));
  assert_false(is_readable("/dev/zero", NULL));
  assert_false(is_readable("//anon", NULL));
}

static void samples_outside_symbols_share_a_function(void **state) {
  (void)state;
  struct symbols *symbols = create(DEMO);
  uint32_t kernel = symbols_recorded_module(symbols, "[kernel.kallsyms]", NULL, true, &error);
  uint64_t hot;
  assert_true(symbols_find_symbol(symbols, 1, "hot", &hot));
  assert_string_equal(symbols_name(symbols, symbols_function_at(symbols, 1, hot + 1)), "hot");
  assert_int_equal(symbols_function_at(symbols, 1, 1), symbols_function_at(symbols, 1, UINT64_MAX));
  assert_string_equal(symbols_name(symbols, symbols_function_at(symbols, 1, 1)), "[demo]");
  assert_string_equal(symbols_name(symbols, symbols_function_at(symbols, 0, 1)), "[unknown]");
  assert_string_equal(symbols_name(symbols, symbols_function_at(symbols, kernel, 1)),
                      "[kernel.kallsyms]");
  symbols_destroy(symbols);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(functions_join_by_symbol_and_ordinal),
      cmocka_unit_test(xray_ids_are_settled_alike_in_any_order),
      cmocka_unit_test(hashed_ids_are_unique_and_alike_in_any_order),
      cmocka_unit_test(listings_are_read_in_each_form),
      cmocka_unit_test(recorded_files_match_by_build_id_or_else_by_name),
      cmocka_unit_test(a_recorded_path_is_used_only_if_it_fits),
      cmocka_unit_test(samples_outside_symbols_share_a_function),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "unit.h"

#include "results/histogram.h"

#include <stdio.h>
#include <xhost/kit/strings.h>

static void a_map_finds_what_was_put(void **state) {
  (void)state;
  xh_map map = {0};
  assert_int_equal(xh_map_find(&map, 0), XH_NONE);
  for (uint32_t i = 0; i < 50000; i++)
    assert_int_equal(xh_map_number(&map, (uint64_t)i << 40), i);
  assert_true(xh_map_put(&map, 0, 77));
  assert_int_equal(xh_map_find(&map, 0), 77);
  for (uint32_t i = 1; i < 50000; i++) {
    assert_int_equal(xh_map_find(&map, (uint64_t)i << 40), i);
    assert_int_equal(xh_map_find(&map, i), XH_NONE);
  }
  assert_int_equal(map.count, 50000);
  xh_map_deinit(&map);
}

static void strings_keep_their_number_and_place(void **state) {
  (void)state;
  xh_strings strings = {0};
  const char *empty = xh_strings_keep(&strings, "");
  for (uint32_t i = 0; i < 20000; i++) {
    char text[32];
    size_t size = (size_t)snprintf(text, sizeof text, "a long name %u", i % 10000);
    assert_int_equal(xh_strings_number(&strings, text, size), i % 10000 + 1);
  }
  assert_ptr_equal(xh_strings_keep(&strings, ""), empty);
  assert_int_equal(xh_strings_find(&strings, "\0", 1), XH_NONE);
  xh_strings_deinit(&strings);
}

static int compare_values(const void *left, const void *right) {
  return XH_COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

static void check_histogram(uint64_t seed, size_t count, unsigned bits) {
  struct histogram histogram = {0};
  value_list scratch = {0};
  uint64_t *values = calloc(count, sizeof *values);
  assert_non_null(values);
  for (size_t i = 0; i < count; i++) {
    values[i] = next_random(&seed) >> (64 - bits);
    assert_true(histogram_add(&histogram, (xh_value_count){values[i], 1}, &scratch));
  }
  assert_true(histogram_settle(&histogram, &scratch));
  qsort(values, count, sizeof *values, compare_values);
  size_t distinct = 1;
  for (size_t i = 1; i < count; i++)
    distinct += values[i] != values[i - 1];
  xh_stats stats = {0};
  histogram_describe(&histogram, &stats);
  const uint64_t found[] = {stats.count, stats.values.count, stats.min,  stats.median,
                            stats.p90,   stats.p99,          stats.p999, stats.max};
  const uint64_t expected[] = {count,
                               distinct,
                               values[0],
                               values[count / 2],
                               values[count * 9 / 10],
                               values[count * 99 / 100],
                               values[count * 999 / 1000],
                               values[count - 1]};
  assert_memory_equal(found, expected, sizeof found);
  assert_true(histogram.values.capacity <= 4 * distinct + 32);
  free(values);
  free(histogram.values.items);
  free(scratch.items);
}

static void percentiles_equal_those_of_a_sorted_list(void **state) {
  (void)state;
  for (unsigned round = 0; round < 128; round++)
    check_histogram(round, 1 + round * round % 5000, 1 + round % 64);
}

static xh_array counted_array(unsigned *calls) {
  static const uint32_t numbers[] = {1, 2, 3, 4, 5};
  ++*calls;
  return (xh_array)XH_ARRAY(numbers);
}

static void a_loop_asks_for_its_array_once(void **state) {
  (void)state;
  unsigned calls = 0;
  uint32_t sum = 0;
  XH_EACH (uint32_t, number, counted_array(&calls)) {
    if (*number == 2)
      continue;
    if (*number == 4)
      break;
    sum += *number;
  }
  assert_int_equal(calls, 1);
  assert_int_equal(sum, 1 + 3);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_map_finds_what_was_put),
                                     cmocka_unit_test(a_loop_asks_for_its_array_once),
                                     cmocka_unit_test(strings_keep_their_number_and_place),
                                     cmocka_unit_test(percentiles_equal_those_of_a_sorted_list)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

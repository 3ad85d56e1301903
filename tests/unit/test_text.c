#include "unit.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <xhost/kit/names.h>
#include <xhost/kit/suggest.h>
#include <xhost/kit/table.h>
#include <xhost/kit/units.h>

#define ASSERT_WRITES(expected, statement)                                                         \
  do {                                                                                             \
    xh_buffer buffer;                                                                              \
    xh_output *out = xh_buffer_init(&buffer);                                                      \
    statement;                                                                                     \
    assert_string_equal(xh_buffer_text(&buffer).bytes, expected);                                  \
    xh_buffer_deinit(&buffer);                                                                     \
  } while (0)

static void check_digits(uint64_t number) {
  char expected[32];
  snprintf(expected, sizeof expected, "%" PRIu64, number);
  ASSERT_WRITES(expected, xh_put_unsigned(out, number));
}

static void digits_equal_printf(void **state) {
  (void)state;
  uint64_t seed = 1;
  for (unsigned i = 0; i < 100000; i++)
    check_digits(next_random(&seed) >> i % 64);
  for (uint64_t power = 1, exponent = 0; exponent < 20; exponent++, power *= 10) {
    check_digits(power - 1);
    check_digits(power);
  }
  check_digits(UINT64_MAX);
  ASSERT_WRITES("-9223372036854775808", xh_put_signed(out, INT64_MIN));
}

static void a_buffer_grows(void **state) {
  (void)state;
  xh_buffer buffer;
  xh_put_repeated(xh_buffer_init(&buffer), 'a', 4095);
  xh_printf(&buffer.output, "%10000d", 7);
  xh_text text = xh_buffer_text(&buffer);
  assert_int_equal(text.size, 14095);
  assert_int_equal(strspn(text.bytes, "a"), 4095);
  assert_string_equal(text.bytes + text.size - 2, " 7");
  xh_buffer_deinit(&buffer);
}

static void text_stays_text(void **state) {
  (void)state;
  const char *name = "<\"é\\\n\xff\xc2\x9b\xed\xa0\x80";
  ASSERT_WRITES("<\"é\\\\x0a\\xff\\xc2\\x9b\\xed\\xa0\\x80", xh_put_plain(out, name));
  ASSERT_WRITES("\"<\\\"é\\\\\\u000a\\\\xff\\u009b\\\\xed\\\\xa0\\\\x80\"", xh_put_json(out, name));
  ASSERT_WRITES("\"\\u003c/script\\u003e\"", xh_put_script_json(out, "</script>"));
  ASSERT_WRITES("&lt;a b=&quot;&amp;&#39;\\x01", xh_put_xml(out, "<a b=\"&'\x01"));
  ASSERT_WRITES("\"' =1+\"\"\"", xh_put_csv(out, " =1+\""));
  ASSERT_WRITES("\"\"", xh_put_csv(out, ""));
}

static void names_are_fitted(void **state) {
  (void)state;
  const char *name = "ns::sort<std::vector<int, alloc<int> > >(int, bool)";
  ASSERT_WRITES(name, xh_put_fitted(out, name, 51));
  ASSERT_WRITES("ns::sort<std::vector<…> >(int, bool)", xh_put_fitted(out, name, 40));
  ASSERT_WRITES("ns::sort<…>(int, bool)", xh_put_fitted(out, name, 30));
  ASSERT_WRITES("…sort<…>(…)", xh_put_fitted(out, name, 11));
  ASSERT_WRITES("a<…>::operator<<(…)", xh_put_fitted(out, "a<long>::operator<<(long)", 20));
}

static void units_have_three_digits(void **state) {
  (void)state;
  const struct {
    double nanoseconds;
    const char *text;
  } cases[] = {{0, "0 ns"},        {17, "17 ns"},        {999.4, "999 ns"},
               {999.6, "1.00 µs"}, {1720, "1.72 µs"},    {9996, "10.0 µs"},
               {99960, "100 µs"},  {-2.5e6, "-2.50 ms"}, {7.2e12, "7,200 s"}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    assert_string_equal(xh_time_label(cases[i].nanoseconds, 1000000000).text, cases[i].text);
  assert_string_equal(xh_time_label(1720, 0).text, "1,720 ticks");
  assert_string_equal(xh_count_label(UINT64_MAX).text, "18,446,744,073,709,551,615");
}

static void deviation_does_not_cancel(void **state) {
  (void)state;
  uint64_t base = (uint64_t)1 << 60;
  __uint128_t squares = 0;
  for (uint64_t value = base; value <= base + 2; value++)
    squares += (__uint128_t)value * value;
  xh_wide wide = {(uint64_t)squares, (uint64_t)(squares >> 64)};
  assert_true(xh_deviation(3, 3 * base + 3, wide) == 1);
  assert_true(isnan(xh_deviation(1, 5, (xh_wide){25, 0})));
}

static void columns_align_by_characters(void **state) {
  (void)state;
  xh_table *table = xh_table_create("time|<name");
  const char *cells[] = {"1.00 µs", "a\n", "2 s", "b"};
  for (size_t i = 0; i < 4; i++)
    xh_table_cell(table, cells[i]);
  ASSERT_WRITES("   time  name\n1.00 µs  a\\x0a\n    2 s  b\n", xh_table_write(table, out));
  xh_table_destroy(table);
}

static void only_near_words_are_suggested(void **state) {
  (void)state;
  xh_suggestion suggestion = {.typed = "gaprh"};
  xh_consider(&suggestion, "account");
  assert_null(suggestion.best);
  xh_consider(&suggestion, "graph");
  assert_string_equal(suggestion.best, "graph");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(digits_equal_printf),
                                     cmocka_unit_test(a_buffer_grows),
                                     cmocka_unit_test(text_stays_text),
                                     cmocka_unit_test(names_are_fitted),
                                     cmocka_unit_test(units_have_three_digits),
                                     cmocka_unit_test(deviation_does_not_cancel),
                                     cmocka_unit_test(columns_align_by_characters),
                                     cmocka_unit_test(only_near_words_are_suggested)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

// The SQL functions that xhost adds.
#include "sql.h"

#include <math.h>
#include <xhost/kit/map.h>

// A percentile is given to this many parts of one per cent, so that 99.9 of 1,000 is rank 999.
#define PERCENT_PARTS 1000000000u

typedef struct number_count {
  long double number; // holds any integer or real of SQLite's where it has 64 bits of mantissa
  uint64_t bits;
  uint64_t count;
  bool is_real;
} number_count;

// Counts each distinct number, since a million durations have few.
struct percentile {
  double percent;
  uint64_t count;
  xh_map indexes[2]; // by bits, of integers and of reals
  XH_VECTOR(number_count) numbers;
};

static bool count_number(struct percentile *percentile, sqlite3_value *value, bool is_real) {
  number_count number = {.bits = (uint64_t)sqlite3_value_int64(value), .is_real = is_real};
  double real = sqlite3_value_double(value);
  if (is_real)
    memcpy(&number.bits, &real, sizeof real);
  number.number = is_real ? real : (long double)(int64_t)number.bits;
  xh_map *indexes = &percentile->indexes[is_real];
  uint32_t index = xh_map_find(indexes, number.bits);
  if (index == XH_NONE) {
    index = (uint32_t)percentile->numbers.count;
    if (index == XH_NONE || !XH_PUSH(percentile->numbers, number) ||
        !xh_map_put(indexes, number.bits, index))
      return false;
  }
  percentile->numbers.items[index].count++;
  percentile->count++;
  return true;
}

static bool is_number(int type) { return type == SQLITE_INTEGER || type == SQLITE_FLOAT; }

static void add_to_percentile(sqlite3_context *context, int count, sqlite3_value **values) {
  (void)count;
  struct percentile *percentile = sqlite3_aggregate_context(context, sizeof *percentile);
  int type = sqlite3_value_numeric_type(values[0]);
  double percent = sqlite3_value_double(values[1]);
  if (!is_number(sqlite3_value_numeric_type(values[1])) || !(percent >= 0 && percent <= 100) ||
      (percentile && percentile->count && percent != percentile->percent))
    sqlite3_result_error(context, "percentile(X, P) needs one P from 0 to 100", -1);
  else if (!is_number(type) && type != SQLITE_NULL)
    sqlite3_result_error(context, "percentile(X, P) met an X that is no number", -1);
  else if (!percentile ||
           (is_number(type) && !count_number(percentile, values[0], type == SQLITE_FLOAT)))
    sqlite3_result_error_nomem(context);
  else
    percentile->percent = percent;
}

static int compare_numbers(const void *left_item, const void *right_item) {
  const number_count *left = left_item, *right = right_item;
  return left->number != right->number ? XH_COMPARE(left->number, right->number)
                                       : XH_COMPARE(left->is_real, right->is_real);
}

static void give_percentile(sqlite3_context *context) {
  struct percentile *percentile = sqlite3_aggregate_context(context, 0);
  if (!percentile)
    return;
  XH_SORT(percentile->numbers, compare_numbers);
  uint64_t parts = (uint64_t)llround(percentile->percent * PERCENT_PARTS);
  uint64_t rank = (uint64_t)((__uint128_t)percentile->count * parts / 100 / PERCENT_PARTS);
  const number_count *found = NULL;
  for (uint64_t i = 0, passed = 0; i < percentile->numbers.count && passed <= rank; i++)
    passed += (found = &percentile->numbers.items[i])->count;
  if (found && found->is_real)
    sqlite3_result_double(context, (double)found->number);
  else if (found)
    sqlite3_result_int64(context, (sqlite3_int64)found->bits);
  xh_map_deinit(&percentile->indexes[0]);
  xh_map_deinit(&percentile->indexes[1]);
  free(percentile->numbers.items);
}

static const xh_trace *trace_of(sqlite3_context *context) {
  return xh_trace_of(((const struct database *)sqlite3_user_data(context))->host);
}

static void give_time_text(sqlite3_context *context, int count, sqlite3_value **values) {
  (void)count;
  if (!is_number(sqlite3_value_numeric_type(values[0])))
    return;
  xh_label label = xh_time_label(sqlite3_value_double(values[0]), trace_of(context)->frequency);
  sqlite3_result_text(context, label.text, -1, SQLITE_TRANSIENT);
}

static void give_frequency(sqlite3_context *context, int count, sqlite3_value **values) {
  (void)count;
  (void)values;
  if (trace_of(context)->frequency)
    sqlite3_result_int64(context, (sqlite3_int64)trace_of(context)->frequency);
}

static void give_first_time(sqlite3_context *context, int count, sqlite3_value **values) {
  (void)count;
  (void)values;
  give_unsigned(context, trace_of(context)->first_time);
}

int create_functions(struct database *database) {
  static const struct {
    const char *name;
    int argument_count;
    void (*call)(sqlite3_context *, int, sqlite3_value **);
  } scalars[] = {{"time_text", 1, give_time_text},
                 {"frequency", 0, give_frequency},
                 {"first_time", 0, give_first_time}};
  int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
  int code = sqlite3_create_function(database->connection, "percentile", 2, flags, NULL, NULL,
                                     add_to_percentile, give_percentile);
  for (size_t i = 0; code == SQLITE_OK && i < sizeof scalars / sizeof *scalars; i++)
    code = sqlite3_create_function(database->connection, scalars[i].name, scalars[i].argument_count,
                                   flags, database, scalars[i].call, NULL, NULL);
  return code;
}

// Turns a query's conditions into narrower scans. A scan may give more rows than match, since
// SQLite tests each condition again; so a value of an unexpected type narrows nothing.
#include "sql.h"

enum { EQUAL = 1, AT_LEAST = 2, AT_MOST = 4 };

struct condition {
  enum field field;
  int relation;
  double share; // of the rows, at a guess
  int (*apply)(struct cursor *cursor, sqlite3_int64 number, sqlite3_value *value);
};

static uint64_t at_least_zero(sqlite3_int64 number) { return number < 0 ? 0 : (uint64_t)number; }

static bool find_place(struct cursor *cursor, sqlite3_int64 id, xh_store_place *place) {
  const xh_store *store = cursor->database->store;
  cursor->is_done |=
      !xh_store_find(store, at_least_zero(id), xh_store_contents_of(store)->has_samples, place);
  cursor->is_scanning = false;
  return !cursor->is_done;
}

static int keep_id(struct cursor *cursor, sqlite3_int64 id, sqlite3_value *value) {
  (void)value;
  if (find_place(cursor, id, &cursor->place))
    cursor->end_index = cursor->place.index + 1;
  return SQLITE_OK;
}

static int keep_callees(struct cursor *cursor, sqlite3_int64 id, sqlite3_value *value) {
  (void)value;
  xh_store_place parent, end;
  if (!cursor->is_scanning || !find_place(cursor, id, &parent))
    return SQLITE_OK;
  xh_store_place next = {parent.index + 1, parent.lane, parent.depth};
  if (!xh_store_first_callee(cursor->database->store, parent, &cursor->place) ||
      !xh_store_first_callee(cursor->database->store, next, &end))
    return SQLITE_IOERR;
  cursor->end_index = end.index;
  return SQLITE_OK;
}

static int keep_thread(struct cursor *cursor, sqlite3_int64 id, sqlite3_value *value) {
  (void)value;
  cursor->has_thread = true;
  cursor->thread_id = id;
  // Threads of several processes may have the id, with others between them.
  xh_store_scan *scan = &cursor->scan;
  while (scan->first_lane < scan->end_lane &&
         thread_of_lane(cursor->database, scan->first_lane)->thread_id != id)
    scan->first_lane++;
  while (scan->first_lane < scan->end_lane &&
         thread_of_lane(cursor->database, scan->end_lane - 1)->thread_id != id)
    scan->end_lane--;
  return SQLITE_OK;
}

static bool index_functions(struct database *database) {
  const xh_host *host = database->host;
  for (uint32_t function = 1; function < xh_symbols(host)->function_limit(host); function++) {
    const char *name = xh_name_of(host, function);
    uint32_t number = xh_strings_number(&database->names, name, strlen(name));
    if (number == XH_NONE || !XH_EXTEND(database->functions, (size_t)number + 1) ||
        !XH_PUSH(database->functions.items[number], function))
      return false;
  }
  return true;
}

void forget_functions(struct database *database) {
  for (size_t i = 0; i < database->functions.count; i++)
    free(database->functions.items[i].items);
  free(database->functions.items);
  xh_strings_deinit(&database->names);
}

static int keep_function(struct cursor *cursor, sqlite3_int64 unused, sqlite3_value *value) {
  (void)unused;
  struct database *database = cursor->database;
  const unsigned char *name = sqlite3_value_text(value);
  if (!name || (database->functions.count == 0 && !index_functions(database)))
    return SQLITE_NOMEM;
  uint32_t number = xh_strings_find(&database->names, name, (size_t)sqlite3_value_bytes(value));
  if (number == XH_NONE) {
    cursor->is_done = true;
  } else {
    cursor->functions = &database->functions.items[number];
    xh_store_scan_functions(&cursor->scan, XH_VIEW(*cursor->functions));
  }
  return SQLITE_OK;
}

static int keep_later(struct cursor *cursor, sqlite3_int64 time, sqlite3_value *value) {
  (void)value;
  if (at_least_zero(time) > cursor->scan.from)
    cursor->scan.from = at_least_zero(time);
  return SQLITE_OK;
}

static int keep_earlier(struct cursor *cursor, sqlite3_int64 time, sqlite3_value *value) {
  (void)value;
  cursor->scan.to = xh_least(cursor->scan.to, at_least_zero(time));
  return SQLITE_OK;
}

static int keep_moment(struct cursor *cursor, sqlite3_int64 time, sqlite3_value *value) {
  keep_later(cursor, time, value);
  return keep_earlier(cursor, time, value);
}

static int keep_depth(struct cursor *cursor, sqlite3_int64 depth, sqlite3_value *value) {
  (void)value;
  cursor->scan.least_depth = cursor->scan.most_depth =
      (uint32_t)xh_least(at_least_zero(depth), XH_NONE - 1);
  return SQLITE_OK;
}

static int keep_longer(struct cursor *cursor, sqlite3_int64 duration, sqlite3_value *value) {
  (void)value;
  cursor->least_duration = at_least_zero(duration);
  return SQLITE_OK;
}

static const struct condition conditions[] = {{FIELD_ID, EQUAL, 1e-9, keep_id},
                                              {FIELD_PARENT, EQUAL, 1e-8, keep_callees},
                                              {FIELD_THREAD, EQUAL, 0.25, keep_thread},
                                              {FIELD_FUNCTION, EQUAL, 0.05, keep_function},
                                              {FIELD_START, EQUAL, 1e-6, keep_moment},
                                              {FIELD_START, AT_LEAST, 0.1, keep_later},
                                              {FIELD_START, AT_MOST, 0.1, keep_earlier},
                                              {FIELD_DEPTH, EQUAL, 0.25, keep_depth},
                                              {FIELD_DURATION, AT_LEAST, 0.5, keep_longer}};

static int relation_of(int operation) {
  switch (operation) {
  case SQLITE_INDEX_CONSTRAINT_EQ:
    return EQUAL;
  case SQLITE_INDEX_CONSTRAINT_GT:
  case SQLITE_INDEX_CONSTRAINT_GE:
    return AT_LEAST;
  case SQLITE_INDEX_CONSTRAINT_LT:
  case SQLITE_INDEX_CONSTRAINT_LE:
    return AT_MOST;
  default:
    return 0;
  }
}

// NULL if the constraint narrows nothing.
static const struct condition *condition_for(const struct layout *layout, sqlite3_index_info *plan,
                                             int index) {
  const struct sqlite3_index_constraint *constraint = &plan->aConstraint[index];
  int relation = relation_of(constraint->op);
  if (!constraint->usable || !relation || constraint->iColumn < 0 ||
      sqlite3_stricmp(sqlite3_vtab_collation(plan, index), "BINARY") != 0)
    return NULL;
  for (size_t i = 0; i < sizeof conditions / sizeof *conditions; i++)
    if (conditions[i].field == layout->fields[constraint->iColumn] &&
        conditions[i].relation == relation)
      return &conditions[i];
  return NULL;
}

// The plan has a letter for each condition, from 'a' for the first in the table.
int plan_scan(sqlite3_vtab *base, sqlite3_index_info *plan) {
  const struct table *table = (const struct table *)base;
  table->database->reads[table->layout->kind] = true;
  char *steps = sqlite3_malloc(plan->nConstraint + 1);
  if (!steps)
    return SQLITE_NOMEM;
  int count = 0;
  double rows = 1e9;
  for (int i = 0; i < plan->nConstraint; i++) {
    const struct condition *condition = condition_for(table->layout, plan, i);
    if (!condition)
      continue;
    steps[count++] = (char)('a' + (condition - conditions));
    plan->aConstraintUsage[i].argvIndex = count;
    rows *= condition->share;
  }
  steps[count] = '\0';
  plan->idxStr = steps;
  plan->needToFreeIdxStr = 1;
  plan->estimatedCost = rows + 1;
  plan->estimatedRows = (sqlite3_int64)rows + 1;
  return SQLITE_OK;
}

int apply_plan(struct cursor *cursor, const char *steps, sqlite3_value **values) {
  int code = SQLITE_OK;
  for (size_t i = 0; code == SQLITE_OK && !cursor->is_done && steps[i]; i++) {
    const struct condition *condition = &conditions[steps[i] - 'a'];
    int type = sqlite3_value_type(values[i]);
    if (type == SQLITE_NULL)
      cursor->is_done = true;
    else if (type == (condition->field == FIELD_FUNCTION ? SQLITE_TEXT : SQLITE_INTEGER))
      code = condition->apply(cursor, sqlite3_value_int64(values[i]), values[i]);
  }
  return code;
}

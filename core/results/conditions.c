#include "results/conditions.h"

#include <math.h>

// A long double holds every 64-bit integer on the machines that xhost runs on.
static long double number_in(const char *text) {
  char *end;
  long double number = strtold(text, &end);
  return end == text || *end ? NAN : number;
}

// Returns what follows the operator, or NULL.
static const char *read_relation(const char *text, unsigned *bits) {
  static const struct {
    const char *spelling;
    unsigned bits;
  } operators[] = {{"!=", IS_EQUAL | IS_NEGATED},
                   {"!~", IS_MATCH | IS_NEGATED},
                   {"<=", IS_LESS | IS_EQUAL},
                   {">=", IS_GREATER | IS_EQUAL},
                   {"==", IS_EQUAL},
                   {"=~", IS_MATCH},
                   {"=", IS_EQUAL},
                   {"~", IS_MATCH},
                   {"<", IS_LESS},
                   {">", IS_GREATER}};
  for (size_t i = 0; i < sizeof operators / sizeof *operators; i++) {
    size_t length = strlen(operators[i].spelling);
    *bits = operators[i].bits;
    if (strncmp(text, operators[i].spelling, length) == 0)
      return text + length + strspn(text + length, " ");
  }
  return NULL;
}

static bool compile(struct condition *condition, failure *error) {
  int status = xh_pattern_compile(&condition->pattern, condition->wanted);
  char cause[128];
  if (status)
    regerror(status, &condition->pattern, cause, sizeof cause);
  return !status ||
         fail_usage(error, "--where: '%s' is no regular expression: %s", condition->wanted, cause);
}

bool conditions_add(condition_list *list, key_reader *reader, const char *text, failure *error) {
  struct condition condition = {0};
  xh_text key = {text, strcspn(text, "=!~<>")};
  if (!(condition.wanted = read_relation(text + key.size, &condition.relation)))
    return fail_usage(error, "--where takes KEY=VALUE, or with != ~ !~ < <= > or >=, not '%s'",
                      text);
  condition.number = number_in(condition.wanted);
  if (!key_parse(reader, "where", key, &condition.key, error))
    return false;
  if (condition.relation & (IS_LESS | IS_GREATER) && isnan(condition.number))
    return fail_usage(error, "--where: < and > take a number, not '%s'", condition.wanted);
  if (!XH_PUSH(list->all, condition))
    return fail_memory(error);
  if (!(condition.relation & IS_MATCH) || compile(&list->all.items[list->all.count - 1], error))
    return true;
  list->all.count--;
  return false;
}

static bool relates(const struct condition *condition, const char *text) {
  unsigned relation = condition->relation;
  if (relation & IS_MATCH)
    return xh_pattern_matches(&condition->pattern, text);
  if (isnan(condition->number))
    return strcmp(text, condition->wanted) == 0;
  long double number = number_in(text);
  return (relation & IS_EQUAL && number == condition->number) ||
         (relation & IS_LESS && number < condition->number) ||
         (relation & IS_GREATER && number > condition->number);
}

static bool holds_for(struct condition *condition, const key_value *value) {
  uint64_t identity = (uintptr_t)value->identity;
  uint32_t verdict = identity ? xh_map_find(&condition->verdicts, identity) : XH_NONE;
  if (verdict != XH_NONE)
    return verdict;
  bool is_related = false;
  for (size_t i = 0; i < SPELLINGS && !is_related; i++)
    is_related = value->spellings[i] && relates(condition, value->spellings[i]);
  verdict = condition->relation & IS_NEGATED ? !is_related : is_related;
  if (identity)
    (void)xh_map_put(&condition->verdicts, identity, verdict); // only to save time
  return verdict;
}

bool conditions_hold(condition_list *list, key_reader *reader, const struct site *site,
                     bool lack_differs) {
  key_value value;
  xh_buffer_init(&value.text);
  bool all_hold = true;
  for (size_t i = 0; i < list->all.count && all_hold; i++) {
    struct condition *condition = &list->all.items[i];
    all_hold = key_read(reader, &condition->key, site, &value)
                   ? holds_for(condition, &value)
                   : lack_differs && condition->relation & IS_NEGATED;
  }
  xh_buffer_deinit(&value.text);
  list->was_tried = true;
  list->has_held |= all_hold;
  return all_hold;
}

void conditions_deinit(condition_list *list) {
  for (size_t i = 0; i < list->all.count; i++) {
    if (list->all.items[i].relation & IS_MATCH)
      regfree(&list->all.items[i].pattern);
    xh_map_deinit(&list->all.items[i].verdicts);
  }
  free(list->all.items);
}

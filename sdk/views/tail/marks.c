// Finds the argument values that mark the slow calls.
//
// A value that marks the tail is common in it, so a fixed number of the tail's values are enough as
// candidates, however many distinct ones there are. They are sorted, and a second pass counts all
// calls on and between them, which gives every "=", ">=" and "<=" its exact counts. If the value
// had no bearing, the tail's share of such calls would be binomial; Chernoff's bound on that is the
// evidence, and it must beat the number of conditions tried.
#include "compare.h"
#include <math.h>

enum { SAMPLED_TAIL_CALLS = 256 };

static const double LEAST_RISK_RATIO = 5;
static const double FALSE_ALARMS = 0.001;
static const double LEAST_COVER = 0.25;     // of the tail's calls, or of their excess
static const double MOST_ELSEWHERE = 0.6;   // of the other calls
static const double COUNTER_RISES = 0.9;    // of its steps from call to call
static const double EXACT_DOUBLES = 0x1p53; // up to here a double tells whole numbers apart

// Orders the values of one argument: what is no number first, and then numbers by size.
typedef struct sort_key {
  bool is_number;
  double number;
  uint64_t identity;
} sort_key;

typedef struct call_counts {
  uint64_t tail, others;
  double excess; // of the tail calls over the median
} call_counts;

typedef struct candidate {
  sort_key key;
  observation example;
  call_counts equal;
  call_counts below; // numbers between the previous candidate and this one
} candidate;

struct argument {
  XH_VECTOR(candidate) candidates;
  call_counts numbers;
  double last_number;
  uint64_t rises;
};

struct search {
  argument_log *log;
  const xh_tail_ranking *ranking;
  call_counts all;
  double least_evidence;
  struct argument arguments[XH_TAIL_MOST_ARGUMENTS];
};

static sort_key key_of(const observation *seen) {
  double number = seen->type == XH_VALUE_UNSIGNED ? (double)seen->bits
                  : seen->type == XH_VALUE_SIGNED ? (double)(int64_t)seen->bits
                                                  : NAN;
  if (seen->type == XH_VALUE_REAL)
    memcpy(&number, &seen->bits, sizeof number);
  if (isnan(number))
    return (sort_key){false, seen->type, seen->bits};
  return (sort_key){true, number, fabs(number) < EXACT_DOUBLES ? 0 : seen->bits};
}

static int compare_keys(sort_key left, sort_key right) {
  if (left.is_number != right.is_number)
    return XH_COMPARE(left.is_number, right.is_number);
  int order = XH_COMPARE(left.number, right.number);
  return order ? order : XH_COMPARE(left.identity, right.identity);
}

// The index of the first candidate that is not below the key.
static size_t place_of(const struct argument *argument, sort_key key) {
  size_t low = 0, high = argument->candidates.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (compare_keys(argument->candidates.items[middle].key, key) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static bool is_at(const struct argument *argument, size_t place, sort_key key) {
  return place < argument->candidates.count &&
         compare_keys(argument->candidates.items[place].key, key) == 0;
}

static bool add_candidate(struct argument *argument, const observation *seen) {
  candidate made = {.key = key_of(seen), .example = *seen};
  size_t place = place_of(argument, made.key);
  if (is_at(argument, place, made.key))
    return true;
  if (!XH_PUSH(argument->candidates, made))
    return false;
  candidate *at = argument->candidates.items + place;
  memmove(at + 1, at, (argument->candidates.count - 1 - place) * sizeof *at);
  *at = made;
  return true;
}

// By a hash, since a fixed stride could keep step with the program.
static int32_t choose_candidates(struct search *search) {
  xh_spool *observations = &search->log->observations;
  uint64_t stride = search->all.tail / SAMPLED_TAIL_CALLS + 1;
  for (uint64_t i = 0; i < observations->count; i++) {
    const observation *seen = xh_spool_at(observations, i);
    if (!seen)
      return XH_FAILED;
    if (is_in_tail(search->ranking, seen->duration) && xh_hash(i) % stride == 0 &&
        !add_candidate(&search->arguments[seen->argument], seen))
      return xh_out_of_memory(search->log->host);
  }
  return XH_OK;
}

static call_counts sum_of(call_counts left, call_counts right) {
  return (call_counts){left.tail + right.tail, left.others + right.others,
                       left.excess + right.excess};
}

static call_counts without(call_counts whole, call_counts some) {
  return (call_counts){whole.tail - some.tail, whole.others - some.others,
                       whole.excess - some.excess};
}

static void count_call(struct search *search, const observation *seen) {
  struct argument *argument = &search->arguments[seen->argument];
  call_counts call = is_in_tail(search->ranking, seen->duration)
                         ? (call_counts){1, 0, (double)(seen->duration - search->ranking->median)}
                         : (call_counts){0, 1, 0};
  sort_key key = key_of(seen);
  size_t place = place_of(argument, key);
  candidate *candidates = argument->candidates.items;
  if (is_at(argument, place, key))
    candidates[place].equal = sum_of(candidates[place].equal, call);
  else if (key.is_number && place < argument->candidates.count)
    candidates[place].below = sum_of(candidates[place].below, call);
  if (!key.is_number)
    return;
  argument->numbers = sum_of(argument->numbers, call);
  argument->rises += key.number > argument->last_number;
  argument->last_number = key.number;
}

static double surprise(double share, double expected) {
  return share > 0 ? share * log(share / expected) : 0;
}

// 0 unless calls with such a value are far more often slow than the rest, and matter to the tail.
static double evidence_for(const struct search *search, call_counts marked) {
  call_counts all = search->all, rest = without(all, marked);
  double calls = (double)(marked.tail + marked.others), cover = xh_tail_mean(marked.tail, all.tail);
  if (marked.tail < ENOUGH_TAIL_CALLS || fmax(cover, marked.excess / all.excess) < LEAST_COVER ||
      xh_tail_mean(marked.others, all.others) > MOST_ELSEWHERE ||
      (double)marked.tail / calls <
          LEAST_RISK_RATIO * xh_tail_mean(rest.tail, rest.tail + rest.others))
    return 0;
  double expected = calls / (double)(all.tail + all.others);
  double evidence =
      (double)all.tail * (surprise(cover, expected) + surprise(1 - cover, 1 - expected));
  return evidence > search->least_evidence ? evidence : 0;
}

typedef struct condition {
  const candidate *bound;
  uint32_t relation;
  call_counts marked;
} condition;

static void keep_better(const struct search *search, condition *best, condition other) {
  if (evidence_for(search, other.marked) > evidence_for(search, best->marked))
    *best = other;
}

static condition best_range(const struct search *search, const struct argument *argument) {
  condition best = {0};
  call_counts below = {0};
  for (size_t i = 0; i < argument->candidates.count; i++) {
    const candidate *bound = &argument->candidates.items[i];
    if (!bound->key.is_number)
      continue;
    below = sum_of(below, bound->below);
    keep_better(search, &best,
                (condition){bound, XH_TAIL_AT_LEAST, without(argument->numbers, below)});
    below = sum_of(below, bound->equal);
    keep_better(search, &best, (condition){bound, XH_TAIL_AT_MOST, below});
  }
  return best;
}

static int32_t add_mark(const struct search *search, condition found, mark_list *marks) {
  const observation *example = &found.bound->example;
  const struct argument *argument = &search->arguments[example->argument];
  xh_tail_mark mark = {.argument = search->log->names.texts.items[example->argument].bytes,
                       .relation = found.relation,
                       .follows_time = xh_tail_mean(argument->rises, argument->numbers.tail +
                                                                         argument->numbers.others) >
                                       COUNTER_RISES,
                       .tail_calls = found.marked.tail,
                       .other_calls = found.marked.others,
                       .evidence = evidence_for(search, found.marked)};
  if (!xh_tail_value_of(search->log, example, &mark.value))
    return XH_FAILED;
  return XH_PUSH(*marks, mark) ? XH_OK : xh_out_of_memory(search->log->host);
}

// Single values say more than a range, unless the range has more evidence than all of them.
static int32_t add_marks(const struct search *search, const struct argument *argument,
                         mark_list *marks) {
  size_t first = marks->count;
  call_counts singles = {0};
  for (size_t i = 0; i < argument->candidates.count; i++) {
    const candidate *value = &argument->candidates.items[i];
    if (evidence_for(search, value->equal) == 0)
      continue;
    singles = sum_of(singles, value->equal);
    if (add_mark(search, (condition){value, XH_TAIL_EQUAL, value->equal}, marks) != XH_OK)
      return XH_FAILED;
  }
  condition range = best_range(search, argument);
  if (!range.bound || evidence_for(search, range.marked) <= evidence_for(search, singles))
    return XH_OK;
  marks->count = first;
  return add_mark(search, range, marks);
}

static int32_t run_search(struct search *search, mark_list *marks) {
  if (choose_candidates(search) != XH_OK)
    return XH_FAILED;
  for (uint64_t i = 0; i < search->log->observations.count; i++) {
    const observation *seen = xh_spool_at(&search->log->observations, i);
    if (!seen)
      return XH_FAILED;
    count_call(search, seen);
  }
  double tried = 1;
  for (size_t i = 0; i < XH_TAIL_MOST_ARGUMENTS; i++)
    tried += 3 * (double)search->arguments[i].candidates.count;
  search->least_evidence = log(tried / FALSE_ALARMS);
  for (size_t i = 0; i < XH_TAIL_MOST_ARGUMENTS; i++)
    if (add_marks(search, &search->arguments[i], marks) != XH_OK)
      return XH_FAILED;
  return XH_OK;
}

static int compare_marks(const void *left_item, const void *right_item) {
  const xh_tail_mark *left = left_item, *right = right_item;
  xh_label left_room, right_room;
  int order = XH_COMPARE(right->evidence, left->evidence);
  order = order ? order : strcmp(left->argument, right->argument);
  return order ? order
               : strcmp(xh_value_text(&left->value, &left_room),
                        xh_value_text(&right->value, &right_room));
}

int32_t xh_tail_find_marks(argument_log *log, const xh_tail_findings *findings, mark_list *marks) {
  const xh_tail_ranking *ranking = &findings->ranking;
  uint64_t tail = ranking->tail.calls + findings->one_offs.tail.calls;
  double time = (double)ranking->tail.self + (double)findings->one_offs.tail.self;
  struct search search = {
      .log = log,
      .ranking = ranking,
      .all = {tail, findings->calls - tail, time - (double)tail * (double)ranking->median}};
  int32_t status = run_search(&search, marks);
  for (size_t i = 0; i < XH_TAIL_MOST_ARGUMENTS; i++)
    free(search.arguments[i].candidates.items);
  XH_SORT(*marks, compare_marks);
  return status;
}

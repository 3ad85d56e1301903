#include "ties.h"

// How many marks of one time may lie between an end and the begin that is listed after it.
enum { LONGEST_SEARCH = 64 };

static bool is_whole(const xh_slice_mark *mark) { return mark->kind >= XH_SLICE_WHOLE; }

// By thread; then begins, ends and instants in order of the file; then whole calls, outermost
// first.
static int compare_marks(const void *left_mark, const void *right_mark, void *lists_callees_first) {
  const xh_slice_mark *left = left_mark, *right = right_mark;
  if (left->thread != right->thread)
    return XH_COMPARE(left->thread, right->thread);
  if (is_whole(left) != is_whole(right))
    return is_whole(left) ? 1 : -1;
  if (is_whole(left) && (left->end != right->end || left->kind != right->kind))
    return left->end != right->end ? XH_COMPARE(right->end, left->end)
                                   : XH_COMPARE(left->kind, right->kind);
  bool is_reversed = is_whole(left) && *(bool *)lists_callees_first && left->end != left->time;
  return is_reversed ? XH_COMPARE(right->place, left->place)
                     : XH_COMPARE(left->place, right->place);
}

// Where callees come first in the file, one of no length that is listed before a call that ends now
// belongs to that call. Takes those out of the marks from `whole` to `*end`.
static bool take_last_callees(struct nester *nester, xh_slice_mark *whole, xh_slice_mark **end) {
  xh_slice_mark *kept = whole;
  for (; whole < *end; whole++) {
    const running_call *top = NULL;
    if (whole->end == whole->time && whole->kind != XH_SLICE_APART) {
      if (!nest_advance(nester, whole->thread, whole->time, whole->place))
        return false;
      top = nest_top(nester, whole->thread);
    }
    if (!top || top->end != whole->time)
      *kept++ = *whole;
    else if (!nest_take_last_callee(nester, whole))
      return false;
  }
  *end = kept;
  return true;
}

// A writer that sorts its events may list the end of a call of no length before its begin.
static void fetch_late_begin(const struct nester *nester, xh_slice_mark *mark,
                             const xh_slice_mark *end) {
  if (mark->kind != XH_SLICE_END || !mark->function ||
      nest_find_begin(nester, mark->thread, mark->function))
    return;
  for (xh_slice_mark *later = mark + 1; later < end && later - mark <= LONGEST_SEARCH; later++) {
    if (later->kind == XH_SLICE_BEGIN && later->function == mark->function) {
      xh_slice_mark begin = *later;
      memmove(mark + 1, mark, (size_t)(later - mark) * sizeof *mark);
      *mark = begin;
      mark->end = mark->time;
      return;
    }
  }
}

// One thread's marks, as compare_marks orders them.
static bool take_thread(struct nester *nester, xh_slice_mark *first, xh_slice_mark *end,
                        bool lists_callees_first) {
  xh_slice_mark *first_whole = first;
  while (first_whole < end && !is_whole(first_whole))
    first_whole++;
  if (lists_callees_first && !take_last_callees(nester, first_whole, &end))
    return false;
  const xh_slice_mark *whole = first_whole;
  for (xh_slice_mark *mark = first; mark < first_whole; mark++) {
    fetch_late_begin(nester, mark, first_whole);
    bool is_lasting = mark->kind == XH_SLICE_BEGIN && mark->end != mark->time;
    for (; is_lasting && whole < end && whole->end > mark->end; whole++)
      if (!nest_take(nester, whole))
        return false;
    if (!nest_take(nester, mark))
      return false;
  }
  for (; whole < end; whole++)
    if (!nest_take(nester, whole))
      return false;
  return true;
}

bool nest_tied(struct nester *nester, xh_slice_mark *marks, size_t count,
               bool lists_callees_first) {
  bool is_in_order = true;
  for (size_t i = 1; is_in_order && i < count; i++)
    is_in_order = compare_marks(&marks[i - 1], &marks[i], &lists_callees_first) < 0;
  if (!is_in_order)
    qsort_r(marks, count, sizeof *marks, compare_marks, &lists_callees_first);
  for (size_t from = 0, to = 0; from < count; from = to) {
    while (to < count && marks[to].thread == marks[from].thread)
      to++;
    if (!take_thread(nester, marks + from, marks + to, lists_callees_first))
      return false;
  }
  return true;
}

// The findings in words, for text and pages alike.
#include "compare.h"

// A longer path keeps only its ends.
enum { HEAD_NAMES = 2, END_NAMES = 6, MOST_NAMES = HEAD_NAMES + 1 + END_NAMES };

// Every path starts with the chosen function, so that is left out unless it is all there is.
void xh_put_tail_path(xh_output *out, const xh_tail_findings *findings, uint32_t path) {
  const xh_tail_path *step = XH_AT(xh_tail_path, findings->paths, path);
  const char *ending = !step->function ? " (after its tail call)" : step->depth ? "" : " (self)";
  if (!step->function)
    step = XH_AT(xh_tail_path, findings->paths, step->parent);
  uint32_t depth = step->depth, shown[MOST_NAMES], count = 0;
  uint32_t skipped = depth > MOST_NAMES ? depth - HEAD_NAMES - END_NAMES : 0;
  for (;; step = XH_AT(xh_tail_path, findings->paths, step->parent)) {
    if (step->depth <= HEAD_NAMES || step->depth > HEAD_NAMES + skipped)
      shown[count++] = step->function;
    if (step->depth <= 1)
      break;
  }
  for (uint32_t i = 0; i < count; i++) {
    if (i == HEAD_NAMES && skipped)
      xh_printf(out, " > (%s more)", xh_count_label(skipped).text);
    xh_printf(out, "%s%s", i ? " > " : "", xh_name_of(findings->host, shown[count - 1 - i]));
  }
  xh_put(out, ending);
}

void xh_put_tail_mark(xh_output *out, const xh_tail_mark *mark) {
  static const char *const relations[] = {"=", ">=", "<="};
  xh_printf(out, "arg.%s %s ", mark->argument, relations[mark->relation]);
  xh_put_values(out, xh_array_of(&mark->value, 1, sizeof mark->value), xh_put);
}

static void put_scattering(xh_output *out, const xh_tail_findings *findings) {
  const xh_tail_cause *first = findings->ranking.causes.items;
  xh_put(out, "the excess is scattered, so no one path explains the tail; ");
  // Pre-emption strikes one path in each call, and seldom the same.
  if (first->stands_out && first->typical.calls &&
      xh_tail_mean(first->leads, findings->ranking.tail.calls) > EXPLAINING_SHARE) {
    xh_put(out,
           "several paths grow together, as with a larger input or a slow spell of the machine");
    return;
  }
  xh_put(out,
         findings->has_off_cpu
             ? "interrupts or a busy machine look like this, and a higher --percentile may help"
             : "pre-emption looks like this, and the input does not show it: record with "
               "fewer threads than idle cores, or try a higher --percentile");
}

bool xh_put_tail_doubt(xh_output *out, const xh_tail_findings *findings) {
  const xh_tail_ranking *ranking = &findings->ranking, *one_offs = &findings->one_offs;
  uint64_t calls = ranking->tail.calls + one_offs->tail.calls;
  if (ranking->causes.count == 0)
    return false;
  const xh_tail_cause *first = ranking->causes.items;
  if (calls < ENOUGH_TAIL_CALLS)
    xh_printf(out,
              "the tail is only %u of %s calls, too few to tell a cause from chance; record more "
              "calls, or lower --percentile",
              (unsigned)calls, xh_count_label(findings->calls).text);
  else if (findings->is_scattered && first->share < EXPLAINING_SHARE)
    put_scattering(out, findings);
  else if (xh_tail_share(one_offs) > 0.5)
    xh_printf(out,
              "%s of the excess is scattered over one-offs, which the ranking leaves out; stalls "
              "and pre-emption look like this, so record again on a quieter machine",
              xh_share_label(xh_tail_share(one_offs), 1).text);
  else if (first->share >= EXPLAINING_SHARE && !first->stands_out && first->leads * 2 < calls)
    xh_printf(out,
              "the first path has %s of the excess, but leads in only %s of %s tail calls; a stall "
              "looks like this, so see whether another recording names it too",
              xh_share_label(first->share, 1).text, xh_count_label(first->leads).text,
              xh_count_label(calls).text);
  else
    return false;
  return true;
}

// The findings for people.
#include "show.h"
#include <xhost/kit/names.h>
#include <xhost/kit/table.h>

static xh_label time_label(const struct answer *answer, double ticks) {
  return xh_time_label(ticks, xh_trace_of(answer->findings->host)->frequency);
}

static void add_ratio(xh_table *table, uint64_t some, uint64_t all) {
  xh_table_cellf(table, "%s of %s", xh_count_label(some).text, xh_count_label(all).text);
}

// Empties the buffer. False if memory ran out.
static bool add_cell(xh_table *table, xh_buffer *cell) {
  bool is_whole = !(cell->output.flags & XH_OUTPUT_BROKEN);
  xh_table_cell(table, xh_buffer_text(cell).bytes);
  xh_buffer_deinit(cell);
  return is_whole;
}

static bool put_causes(xh_output *out, const struct answer *answer,
                       const xh_tail_ranking *ranking) {
  xh_table *table = xh_table_create("share|excess|typical|occurs in|leads in|<path");
  size_t count = shown_count(answer, ranking);
  bool has_room = true;
  for (size_t i = 0; i < count; i++) {
    const xh_tail_cause *cause = &ranking->causes.items[i];
    double typical = xh_tail_mean(cause->typical.self, ranking->typical.calls);
    xh_table_cell(table, xh_share_label(cause->share, 1).text);
    xh_table_cell(table, time_label(answer, cause->excess).text);
    xh_table_cell(table, cause->typical.calls ? time_label(answer, typical).text : "-");
    add_ratio(table, cause->tail.calls, ranking->tail.calls);
    xh_table_cell(table, xh_count_label(cause->leads).text);
    xh_buffer cell;
    xh_put_tail_path(xh_buffer_init(&cell), answer->findings, cause->path);
    has_room &= add_cell(table, &cell);
  }
  xh_put_char(out, '\n');
  has_room &= xh_table_finish(table, out);
  if (count < ranking->causes.count)
    xh_printf(out, "%s more; --top 0 shows all\n",
              xh_count_label(ranking->causes.count - count).text);
  return has_room;
}

static bool put_marks(xh_output *out, const xh_tail_findings *findings) {
  uint64_t tail = findings->ranking.tail.calls + findings->one_offs.tail.calls;
  xh_table *table = xh_table_create("tail calls|other calls|<value that marks the slow calls");
  bool has_room = true;
  XH_EACH (xh_tail_mark, mark, findings->marks) {
    add_ratio(table, mark->tail_calls, tail);
    add_ratio(table, mark->other_calls, findings->calls - tail);
    xh_buffer cell;
    xh_put_tail_mark(xh_buffer_init(&cell), mark);
    xh_put(&cell.output, mark->follows_time ? " (it keeps rising, so may only tell when)" : "");
    has_room &= add_cell(table, &cell);
  }
  xh_put_char(out, '\n');
  return xh_table_finish(table, out) && has_room;
}

static void put_group(xh_output *out, const struct answer *answer, const char *name,
                      xh_tail_presence group) {
  xh_printf(out, "%s: %s call%s, mean %s\n", name, xh_count_label(group.calls).text,
            group.calls == 1 ? "" : "s",
            time_label(answer, xh_tail_mean(group.self, group.calls)).text);
}

static void put_summary(xh_output *out, const struct answer *answer) {
  const xh_tail_findings *findings = answer->findings;
  const xh_tail_ranking *ranking = &findings->ranking;
  xh_put_fitted(out, answer->function, out->columns / 2);
  xh_printf(out, "%s: %s call%s, median %s, p%.9g %s\n",
            findings->has_off_cpu ? ", on the CPU" : "", xh_count_label(findings->calls).text,
            findings->calls == 1 ? "" : "s", time_label(answer, (double)ranking->median).text,
            answer->percentile, time_label(answer, (double)ranking->threshold).text);
  if (ranking->tail.calls == 0) {
    xh_put(out, "No call is slower than the median, so there is no tail.\n");
    return;
  }
  put_group(out, answer, "typical", ranking->typical);
  put_group(out, answer, "tail", ranking->tail);
  if (findings->one_offs.tail.calls)
    put_group(out, answer, "one-offs, set apart", findings->one_offs.tail);
}

static bool put_one_offs(xh_output *out, const struct answer *answer) {
  xh_printf(out,
            "\nThe one-offs hold %s of the whole tail's excess. Their paths lead no more\n"
            "often than stalls of the machine would make them.\n",
            xh_share_label(xh_tail_share(&answer->findings->one_offs), 1).text);
  return put_causes(out, answer, &answer->findings->one_offs);
}

static bool put_off_cpu(xh_output *out, const struct answer *answer) {
  const xh_tail_ranking *ranking = &answer->findings->off_cpu;
  xh_printf(out, "\nWith off-CPU time, p%.9g is %s, and %s of the excess is off the CPU.\n",
            answer->percentile, time_label(answer, (double)ranking->threshold).text,
            xh_share_label(xh_tail_share(ranking), 1).text);
  return ranking->causes.count == 0 || put_causes(out, answer, ranking);
}

bool write_text(xh_output *out, const struct answer *answer) {
  const xh_tail_findings *findings = answer->findings;
  put_summary(out, answer);
  return (!findings->ranking.causes.count || put_causes(out, answer, &findings->ranking)) &&
         (!findings->marks.count || put_marks(out, findings)) &&
         (!findings->one_offs.tail.calls || put_one_offs(out, answer)) &&
         (!findings->has_off_cpu || put_off_cpu(out, answer));
}

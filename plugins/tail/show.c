// The findings as text and as JSON.
#include "show.h"
#include <xhost/formats/fields.h>
#include <xhost/kit/names.h>
#include <xhost/kit/table.h>

// In text, a longer path keeps only its ends.
enum { HEAD_NAMES = 2, END_NAMES = 6 };

// The functions along a path, from the chosen one down. NULL when memory runs out.
static uint32_t *functions_along(const profiles *calls, uint32_t path) {
  const call_path *paths = calls->paths.items;
  uint32_t *functions = calloc((size_t)paths[path].depth + 1, sizeof *functions);
  for (; functions && path != XH_NONE; path = paths[path].parent)
    functions[paths[path].depth] = paths[path].function;
  return functions;
}

static size_t shown_count(const findings *found, const comparison *result) {
  return found->top && found->top < result->causes.count ? (size_t)found->top
                                                         : result->causes.count;
}

static xh_label time_label(const findings *found, double ticks) {
  return xh_time_label(ticks, xh_trace_of(found->calls->host)->frequency);
}

// Every path starts with the chosen function, so that is left out unless it is all there is.
static bool add_path(xh_table *table, const profiles *calls, uint32_t path) {
  uint32_t *functions = functions_along(calls, path);
  if (!functions)
    return false;
  uint32_t depth = calls->paths.items[path].depth;
  xh_buffer cell;
  xh_output *out = xh_buffer_init(&cell);
  if (depth == 0)
    xh_printf(out, "%s (self)", xh_name_of(calls->host, functions[0]));
  for (uint32_t i = 1; i <= depth; i++) {
    if (i == HEAD_NAMES + 1 && depth > HEAD_NAMES + END_NAMES + 1) {
      xh_printf(out, " > (%s more)", xh_count_label(depth - HEAD_NAMES - END_NAMES).text);
      i = depth - END_NAMES + 1;
    }
    xh_printf(out, "%s%s", i > 1 ? " > " : "", xh_name_of(calls->host, functions[i]));
  }
  xh_table_cell(table, xh_buffer_text(&cell).bytes);
  xh_buffer_deinit(&cell);
  free(functions);
  return true;
}

static bool put_table(xh_output *out, const findings *found, const comparison *result) {
  xh_table *table = xh_table_create("share|excess|typical|occurs in|leads in|<path");
  size_t count = shown_count(found, result);
  bool has_room = true;
  for (size_t i = 0; has_room && i < count; i++) {
    const cause *its = &result->causes.items[i];
    double typical = mean_per_call(its->typical.self, result->typical.calls);
    xh_table_cell(table, xh_share_label(its->share, 1).text);
    xh_table_cell(table, time_label(found, its->excess).text);
    xh_table_cell(table, its->typical.calls ? time_label(found, typical).text : "-");
    xh_table_cellf(table, "%s of %s", xh_count_label(its->tail.calls).text,
                   xh_count_label(result->tail.calls).text);
    xh_table_cell(table, xh_count_label(its->leads).text);
    has_room = add_path(table, found->calls, its->path);
  }
  xh_put_char(out, '\n');
  has_room = has_room && xh_table_write(table, out);
  xh_table_destroy(table);
  if (count < result->causes.count)
    xh_printf(out, "%s more; --top 0 shows all\n",
              xh_count_label(result->causes.count - count).text);
  return has_room;
}

static void put_group(xh_output *out, const findings *found, const char *name, presence group) {
  xh_printf(out, "%s: %s call%s, mean %s\n", name, xh_count_label(group.calls).text,
            group.calls == 1 ? "" : "s",
            time_label(found, mean_per_call(group.self, group.calls)).text);
}

static void put_summary(xh_output *out, const findings *found) {
  const comparison *result = &found->on_cpu;
  uint64_t count = found->calls->call_count;
  xh_put_fitted(out, found->function, out->columns / 2);
  xh_printf(out, "%s: %s call%s, median %s, p%.9g %s\n",
            found->calls->has_off_cpu ? ", on the CPU" : "", xh_count_label(count).text,
            count == 1 ? "" : "s", time_label(found, (double)result->median).text,
            found->percentile, time_label(found, (double)result->threshold).text);
  if (result->tail.calls == 0) {
    xh_put(out, "No call is slower than the median, so there is no tail.\n");
    return;
  }
  put_group(out, found, "typical", result->typical);
  put_group(out, found, "tail", result->tail);
  if (found->one_offs.tail.calls)
    put_group(out, found, "one-offs, set apart", found->one_offs.tail);
}

static bool put_one_offs(xh_output *out, const findings *found) {
  xh_printf(out,
            "\nThe one-offs hold %s of the whole tail's excess. Their paths lead no more\n"
            "often than stalls of the machine would make them.\n",
            xh_share_label(total_share(&found->one_offs), 1).text);
  return put_table(out, found, &found->one_offs);
}

bool write_text(const findings *found) {
  xh_output *out = xh_primary_output(found->calls->host);
  put_summary(out, found);
  if (found->on_cpu.causes.count && !put_table(out, found, &found->on_cpu))
    return false;
  if (found->one_offs.tail.calls && !put_one_offs(out, found))
    return false;
  if (!found->calls->has_off_cpu)
    return true;
  xh_printf(out, "\nWith off-CPU time, p%.9g is %s, and %s of the excess is off the CPU.\n",
            found->percentile, time_label(found, (double)found->off_cpu.threshold).text,
            xh_share_label(total_share(&found->off_cpu), 1).text);
  return found->off_cpu.causes.count == 0 || put_table(out, found, &found->off_cpu);
}

static bool put_json_path(xh_output *out, const profiles *calls, uint32_t path) {
  uint32_t *functions = functions_along(calls, path);
  if (!functions)
    return false;
  for (uint32_t i = 0; i <= calls->paths.items[path].depth; i++) {
    xh_put_char(out, i ? ',' : '[');
    xh_put_json(out, xh_name_of(calls->host, functions[i]));
  }
  xh_put_char(out, ']');
  free(functions);
  return true;
}

static void put_presence(xh_fields *fields, presence tail, presence typical) {
  xh_put_unsigned(xh_field(fields, "tail_calls"), tail.calls);
  xh_put_unsigned(xh_field(fields, "tail_sum"), tail.self);
  xh_put_unsigned(xh_field(fields, "typical_calls"), typical.calls);
  xh_put_unsigned(xh_field(fields, "typical_sum"), typical.self);
}

static bool put_comparison(xh_fields *outer, const findings *found, const comparison *result) {
  xh_put_unsigned(xh_field(outer, "median"), result->median);
  xh_put_unsigned(xh_field(outer, "threshold"), result->threshold);
  put_presence(outer, result->tail, result->typical);
  xh_fields fields = {.out = xh_field(outer, "causes")};
  xh_put_char(fields.out, '[');
  for (size_t i = 0; i < shown_count(found, result); i++) {
    const cause *its = &result->causes.items[i];
    xh_put(fields.out, i ? ",\n" : "\n");
    if (!put_json_path(xh_field(&fields, "path"), found->calls, its->path))
      return false;
    xh_real_field(&fields, "share", its->share);
    xh_real_field(&fields, "excess", round(its->excess));
    xh_put_unsigned(xh_field(&fields, "leads"), its->leads);
    put_presence(&fields, its->tail, its->typical);
    xh_end_fields(&fields);
  }
  xh_put(fields.out, "\n]");
  return true;
}

static bool put_side(xh_output *out, const findings *found, const comparison *side) {
  xh_fields fields = {.out = out};
  xh_real_field(&fields, "share", total_share(side));
  bool is_written = put_comparison(&fields, found, side);
  xh_end_fields(&fields);
  return is_written;
}

bool write_json(const findings *found) {
  const profiles *calls = found->calls;
  xh_fields fields = {.out = xh_primary_output(calls->host)};
  xh_put_unsigned(xh_field(&fields, "frequency"), xh_trace_of(calls->host)->frequency);
  xh_put_json(xh_field(&fields, "function"), found->function);
  xh_real_field(&fields, "percentile", found->percentile);
  xh_put_unsigned(xh_field(&fields, "calls"), calls->call_count);
  xh_put(xh_field(&fields, "scattered"), found->is_scattered ? "true" : "false");
  bool is_written = put_comparison(&fields, found, &found->on_cpu);
  if (xh_field_if(&fields, "one_offs", found->one_offs.tail.calls))
    is_written &= put_side(fields.out, found, &found->one_offs);
  if (xh_field_if(&fields, "off_cpu", calls->has_off_cpu))
    is_written &= put_side(fields.out, found, &found->off_cpu);
  xh_end_fields(&fields);
  xh_put_char(fields.out, '\n');
  return is_written;
}

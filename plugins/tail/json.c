#include "show.h"
#include <xhost/formats/fields.h>

static void put_flag(xh_fields *fields, const char *key, bool flag) {
  xh_put(xh_field(fields, key), flag ? "true" : "false");
}

static bool put_path(xh_fields *fields, const xh_tail_findings *findings, uint32_t path) {
  bool is_after_jump = !path_at(findings, path)->function;
  if (is_after_jump)
    path = path_at(findings, path)->parent;
  size_t count = (size_t)path_at(findings, path)->depth + 1;
  uint32_t *functions = calloc(count, sizeof *functions);
  if (!functions)
    return false;
  for (; path != XH_NONE; path = path_at(findings, path)->parent)
    functions[path_at(findings, path)->depth] = path_at(findings, path)->function;
  xh_output *out = xh_field(fields, "path");
  for (size_t i = 0; i < count; i++) {
    xh_put_char(out, i ? ',' : '[');
    xh_put_json(out, xh_name_of(findings->host, functions[i]));
  }
  xh_put_char(out, ']');
  free(functions);
  put_flag(fields, "after_tail_call", is_after_jump);
  return true;
}

static void put_presence(xh_fields *fields, xh_tail_presence tail, xh_tail_presence typical) {
  xh_put_unsigned(xh_field(fields, "tail_calls"), tail.calls);
  xh_put_unsigned(xh_field(fields, "tail_sum"), tail.self);
  xh_put_unsigned(xh_field(fields, "typical_calls"), typical.calls);
  xh_put_unsigned(xh_field(fields, "typical_sum"), typical.self);
}

static bool put_ranking(xh_fields *outer, const struct answer *answer,
                        const xh_tail_ranking *ranking) {
  xh_put_unsigned(xh_field(outer, "median"), ranking->median);
  xh_put_unsigned(xh_field(outer, "threshold"), ranking->threshold);
  put_presence(outer, ranking->tail, ranking->typical);
  xh_fields fields = {.out = xh_field(outer, "causes")};
  xh_put_char(fields.out, '[');
  for (size_t i = 0; i < shown_count(answer, ranking); i++) {
    const xh_tail_cause *cause = &ranking->causes.items[i];
    xh_put(fields.out, i ? ",\n" : "\n");
    if (!put_path(&fields, answer->findings, cause->path))
      return false;
    xh_real_field(&fields, "share", cause->share);
    xh_real_field(&fields, "excess", round(cause->excess));
    xh_put_unsigned(xh_field(&fields, "leads"), cause->leads);
    put_presence(&fields, cause->tail, cause->typical);
    xh_end_fields(&fields);
  }
  xh_put(fields.out, "\n]");
  return true;
}

static bool put_side(xh_output *out, const struct answer *answer, const xh_tail_ranking *side) {
  xh_fields fields = {.out = out};
  xh_real_field(&fields, "share", xh_tail_share(side));
  bool is_written = put_ranking(&fields, answer, side);
  xh_end_fields(&fields);
  return is_written;
}

static void put_marks(xh_output *out, xh_array marks) {
  static const char *const relations[] = {"=", ">=", "<="};
  xh_put_char(out, '[');
  for (uint32_t i = 0; i < marks.count; i++) {
    const xh_tail_mark *mark = XH_AT(xh_tail_mark, marks, i);
    xh_fields fields = {.out = out};
    xh_label room;
    xh_put(out, i ? ",\n" : "\n");
    xh_put_json(xh_field(&fields, "argument"), mark->argument);
    xh_put_json(xh_field(&fields, "relation"), relations[mark->relation]);
    xh_put_json(xh_field(&fields, "value"), xh_value_text(&mark->value, &room));
    xh_put_unsigned(xh_field(&fields, "tail_calls"), mark->tail_calls);
    xh_put_unsigned(xh_field(&fields, "other_calls"), mark->other_calls);
    put_flag(&fields, "follows_time", mark->follows_time);
    xh_end_fields(&fields);
  }
  xh_put_char(out, ']');
}

bool write_json(xh_output *out, const struct answer *answer) {
  const xh_tail_findings *findings = answer->findings;
  xh_fields fields = {.out = out};
  xh_put_unsigned(xh_field(&fields, "frequency"), xh_trace_of(findings->host)->frequency);
  xh_put_json(xh_field(&fields, "function"), answer->function);
  xh_real_field(&fields, "percentile", answer->percentile);
  xh_put_unsigned(xh_field(&fields, "calls"), findings->calls);
  put_flag(&fields, "scattered", findings->is_scattered);
  bool is_written = put_ranking(&fields, answer, &findings->ranking);
  put_marks(xh_field(&fields, "marks"), findings->marks);
  if (xh_field_if(&fields, "one_offs", findings->one_offs.tail.calls))
    is_written &= put_side(out, answer, &findings->one_offs);
  if (xh_field_if(&fields, "off_cpu", findings->has_off_cpu))
    is_written &= put_side(out, answer, &findings->off_cpu);
  xh_end_fields(&fields);
  xh_put_char(out, '\n');
  return is_written;
}

// The tree for programs: JSON and CSV, with the same fields.
#include "tree.h"
#include <inttypes.h>
#include <math.h>
#include <xhost/formats/fields.h>
#include <xhost/kit/names.h>
#include <xhost/views/columns.h>

static const char HEADINGS[] = "id,parent,process,thread,function,name,depth,count,partial_count,"
                               "sum,min,max,mean,deviation,"
                               "self,self_min,self_max,self_mean,self_deviation";
static const char SAMPLE_HEADINGS[] = ",weight,self_weight,module,metric,metric_unit";

static void put_place(xh_fields *fields, const view *tree, size_t index) {
  const row *entry = &tree->rows.items[index];
  uint32_t thread_index = entry->node->thread;
  const xh_thread *thread = thread_index == XH_NONE ? NULL : xh_thread_of(tree->host, thread_index);
  xh_put_unsigned(xh_field(fields, "id"), index);
  if (xh_field_if(fields, "parent", entry->parent != XH_NONE))
    xh_put_unsigned(fields->out, entry->parent);
  if (xh_field_if(fields, "process", thread))
    xh_put_signed(fields->out, thread->process_id);
  if (xh_field_if(fields, "thread", thread))
    xh_put_signed(fields->out, thread->thread_id);
}

typedef struct spread {
  uint64_t sum, min, max;
  xh_wide squares;
} spread;

static void put_spread(xh_fields *fields, const view *tree, const char *const keys[5],
                       uint64_t count, spread values) {
  xh_put_unsigned(xh_field(fields, keys[0]), values.sum);
  if (xh_field_if(fields, keys[1], has_durations(tree)))
    xh_put_unsigned(fields->out, values.min);
  if (xh_field_if(fields, keys[2], has_durations(tree)))
    xh_put_unsigned(fields->out, values.max);
  bool has_mean = count && !is_sampled(tree);
  xh_real_field(fields, keys[3], has_mean ? (double)values.sum / (double)count : NAN);
  xh_real_field(fields, keys[4],
                has_durations(tree) ? xh_deviation(count, values.sum, values.squares) : NAN);
}

static void put_weights(xh_fields *fields, const view *tree, const xh_node *node) {
  xh_put_unsigned(xh_field(fields, "weight"), node->sum);
  xh_put_unsigned(xh_field(fields, "self_weight"), node->self);
  xh_text_field(fields, "module", xh_module_label(tree->host, node->function));
  if (fields->is_csv) {
    xh_text_field(fields, "metric", xh_metric_of(tree->host)->name);
    xh_text_field(fields, "metric_unit", xh_metric_of(tree->host)->unit);
  }
}

static bool put_node(xh_fields *fields, xh_names *names, const view *tree, size_t index) {
  static const char *const total_keys[] = {"sum", "min", "max", "mean", "deviation"};
  static const char *const self_keys[] = {"self", "self_min", "self_max", "self_mean",
                                          "self_deviation"};
  const xh_node *node = tree->rows.items[index].node;
  xh_text name = xh_escaped_name(names, node->function);
  if (!name.bytes)
    return false;
  put_place(fields, tree, index);
  xh_put_signed(xh_field(fields, "function"), xh_function_of(tree->host, node->function)->id);
  xh_put_bytes(xh_field(fields, "name"), name.bytes, name.size);
  xh_put_unsigned(xh_field(fields, "depth"), node->depth);
  xh_put_unsigned(xh_field(fields, "count"), node->count);
  xh_put_unsigned(xh_field(fields, "partial_count"), node->partial_count);
  put_spread(
      fields, tree, total_keys, node->count,
      (spread){is_sampled(tree) ? node->count : node->sum, node->min, node->max, node->squares});
  put_spread(fields, tree, self_keys, node->count,
             (spread){is_sampled(tree) ? node->leaf_count : node->self, node->self_min,
                      node->self_max, node->self_squares});
  if (is_sampled(tree))
    put_weights(fields, tree, node);
  else
    xh_put_unsigned(xh_field(fields, "unwound"), node->unwound_count);
  xh_end_fields(fields);
  return true;
}

static bool put_nodes(const view *tree, bool is_json) {
  xh_fields fields = {.out = tree->out, .is_csv = !is_json};
  xh_names names = {.host = tree->host, .escape = is_json ? xh_put_json : xh_put_csv};
  bool has_room = true;
  for (size_t i = 0; has_room && i < tree->rows.count; i++) {
    if (is_json)
      xh_put(tree->out, i ? ",\n" : "\n");
    has_room = put_node(&fields, &names, tree, i);
  }
  xh_names_deinit(&names);
  return has_room;
}

static void put_threads(const view *tree) {
  xh_fields fields = {.out = tree->out};
  for (size_t i = 0; i < tree->rows.count; i++) {
    const xh_thread *thread = thread_begun_at(tree, i);
    if (!thread)
      continue;
    xh_put(tree->out, i ? ",\n" : "\n");
    xh_put_signed(xh_field(&fields, "process"), thread->process_id);
    xh_put_signed(xh_field(&fields, "thread"), thread->thread_id);
    xh_text_field(&fields, "process_name", thread->process_name);
    xh_text_field(&fields, "name", thread->name);
    xh_end_fields(&fields);
  }
}

bool write_json(const view *tree) {
  xh_printf(tree->out,
            "{\"frequency\":%" PRIu64 ",\"sampled\":%s,\"metric\":", tree->trace->frequency,
            is_sampled(tree) ? "true" : "false");
  xh_put_metric_json(tree->out, xh_metric_of(tree->host));
  xh_put(tree->out, ",\"threads\":[");
  put_threads(tree);
  xh_put(tree->out, "\n],\"nodes\":[");
  bool is_written = put_nodes(tree, true);
  xh_put(tree->out, "\n]}\n");
  return is_written;
}

bool write_csv(const view *tree) {
  xh_printf(tree->out, "%s%s\n", HEADINGS, is_sampled(tree) ? SAMPLE_HEADINGS : ",unwound");
  return put_nodes(tree, false);
}

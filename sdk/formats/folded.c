#include <xhost/formats/folded.h>
#include <xhost/kit/inputs.h>
#include <xhost/kit/names.h>

typedef struct call_path {
  xh_names names;
  bool shows_process;
  xh_buffer text;
  XH_VECTOR(size_t) ends; // by depth: where that frame ends in `text`
} call_path;

static const char *replace_separator(uint32_t character) { return character == ';' ? ":" : NULL; }

// flamegraph.pl would take the 3 of "step 3" for the first figure of a differential profile.
static void put_frame(xh_output *out, const char *name) {
  xh_buffer frame;
  xh_put_replacing(xh_buffer_init(&frame), name, replace_separator, "\\");
  xh_text text = xh_buffer_text(&frame);
  char *space = strrchr(frame.start, ' ');
  if (space && space[1 + strspn(space + 1, "0123456789.")] == '\0')
    *space = '_';
  xh_put_bytes(out, text.bytes, text.size);
  out->flags |= frame.output.flags & XH_OUTPUT_BROKEN;
  xh_buffer_deinit(&frame);
}

static bool move_to(call_path *path, const xh_node *node) {
  xh_output *text = &path->text.output;
  xh_text name = xh_escaped_name(&path->names, node->function);
  if (!name.bytes || !XH_EXTEND(path->ends, (size_t)node->depth + 1))
    return false;
  xh_buffer_clear(&path->text);
  if (node->depth > 0) {
    text->cursor += path->ends.items[node->depth - 1];
    xh_put_char(text, ';');
  } else if (node->thread != XH_NONE) {
    xh_put(text, "thread_");
    xh_put(text,
           xh_thread_label(xh_thread_of(path->names.host, node->thread), path->shows_process).text);
    xh_put_char(text, ';');
  }
  xh_put_bytes(text, name.bytes, name.size);
  path->ends.items[node->depth] = xh_buffer_text(&path->text).size;
  return !(text->flags & XH_OUTPUT_BROKEN);
}

static void put_line(xh_output *out, xh_text path, uint64_t figure) {
  xh_put_bytes(out, path.bytes, path.size);
  xh_put_char(out, ' ');
  xh_put_unsigned(out, figure);
  xh_put_char(out, '\n');
}

xh_array xh_folded_tree(const xh_host *host, uint32_t which) {
  return xh_metric_of(host)->flags & XH_METRIC_UNIFORM ? xh_results(host)->tree(host, which)
                                                       : xh_weighed_tree(host, which);
}

bool xh_put_folded(xh_output *out, const xh_host *host, xh_array nodes, uint32_t order,
                   uint32_t flags) {
  bool counts_calls = flags & XH_FOLDED_COUNTS && !(xh_trace_of(host)->contents & XH_INPUT_SAMPLED);
  call_path path = {.names = {.host = host, .escape = put_frame},
                    .shows_process = xh_thread_ids_repeat(host)};
  xh_buffer_init(&path.text);
  xh_walk walk;
  xh_walk_init(&walk, host, nodes, order);
  bool ok = true;
  for (const xh_node *node;
       ok && !(out->flags & XH_OUTPUT_BROKEN) && (node = xh_walk_next(&walk));) {
    ok = move_to(&path, node);
    uint64_t figure = counts_calls ? node->count : node->self;
    if (ok && (figure || flags & XH_FOLDED_ZEROS))
      put_line(out, xh_buffer_text(&path.text), figure);
  }
  xh_names_deinit(&path.names);
  xh_buffer_deinit(&path.text);
  free(path.ends.items);
  return xh_walk_deinit(&walk) && ok;
}

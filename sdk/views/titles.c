#include <inttypes.h>
#include <string.h>
#include <xhost/views/titles.h>

void xh_put_inputs_title(xh_output *out, const xh_host *host) {
  xh_array inputs = xh_trace_of(host)->inputs;
  const char *path = XH_AT(xh_input, inputs, 0)->path;
  XH_EACH (xh_input, input, inputs) // the same title for any order of the inputs
    path = strcmp(input->path, path) < 0 ? input->path : path;
  xh_text name = xh_file_name(path);
  if (strcmp(path, "-") == 0)
    xh_put(out, "standard input");
  else
    xh_put_bytes(out, name.bytes, name.size);
  if (inputs.count > 1)
    xh_printf(out, " and %u more", inputs.count - 1);
}

xh_text xh_file_name(const char *path) {
  size_t end = strlen(path);
  while (end > 1 && path[end - 1] == '/')
    end--;
  size_t start = end - (end > 0);
  while (start > 0 && path[start - 1] != '/')
    start--;
  return (xh_text){path + start, end - start};
}

void xh_put_thread_title(xh_output *out, const xh_thread *thread, bool with_process) {
  xh_printf(out, "thread %" PRId64, thread->thread_id);
  if (thread->name)
    xh_printf(out, " (%s)", thread->name);
  if (with_process) {
    xh_put(out, " of ");
    xh_put_process_title(out, thread);
  }
}

void xh_put_process_title(xh_output *out, const xh_thread *thread) {
  xh_printf(out, "process %" PRId64, thread->process_id);
  if (thread->process_name)
    xh_printf(out, " (%s)", thread->process_name);
}

bool xh_has_several_processes(const xh_host *host) {
  for (uint32_t thread = 1; thread < xh_traces(host)->thread_count(host); thread++)
    if (xh_thread_of(host, thread)->process_id != xh_thread_of(host, 0)->process_id)
      return true;
  return false;
}

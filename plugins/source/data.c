// Hot lines as CSV and JSON.
#include "source.h"

#include <xhost/formats/fields.h>

static void put_line(listing *view, xh_fields *fields, const xh_hot_line *line) {
  xh_escaper escape = fields->is_csv ? xh_put_csv : xh_put_json;
  const xh_module *module = xh_symbols(view->host)->module(view->host, line->module);
  const char *text = bare_text(view, line);
  escape(xh_field(fields, "file"), line->source.file);
  xh_put_unsigned(xh_field(fields, "line"), line->source.line);
  escape(xh_field(fields, "function"), line->source.name);
  if (xh_field_if(fields, "module", module))
    escape(view->out, module->path);
  xh_put_unsigned(xh_field(fields, "self"), line->self);
  xh_put_unsigned(xh_field(fields, "total"), line->total);
  if (xh_field_if(fields, "text", text))
    escape(view->out, text);
  xh_end_fields(fields);
}

static void put_json_opening(const listing *view) {
  const xh_metric *metric = xh_metric_of(view->host);
  xh_put(view->out, "{\"metric\":{\"name\":");
  xh_put_json(view->out, metric->name);
  xh_put(view->out, ",\"unit\":");
  xh_put_json(view->out, metric->unit);
  xh_put(view->out, "},\"total\":");
  xh_put_unsigned(view->out, view->hot.total);
  xh_put(view->out, ",\"without_line\":");
  xh_put_unsigned(view->out, view->hot.unplaced);
  xh_put(view->out, ",\"lines\":[");
}

void write_data(listing *view, bool is_csv) {
  xh_fields fields = {.out = view->out, .is_csv = is_csv};
  if (is_csv)
    xh_put(view->out, "file,line,function,module,self,total,text\n");
  else
    put_json_opening(view);
  for (size_t i = 0; i < view->hot.lines.count; i++) {
    xh_put(view->out, is_csv ? "" : i ? ",\n" : "\n");
    put_line(view, &fields, &view->hot.lines.items[i]);
  }
  xh_put(view->out, is_csv ? "" : "]}\n");
}

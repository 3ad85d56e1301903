// A plugin in C++11, which has no designated initialisers.
#include <map>
#include <string>
#include <xhost/xhost.h>

namespace {

struct State {
  std::map<std::string, uint64_t> *entries;
};

int32_t on_records(void *state, const xh_host *host, const xh_batch *batch) {
  auto *&entries = static_cast<State *>(state)->entries;
  try {
    entries = entries ? entries : new std::map<std::string, uint64_t>;
    XH_EACH (xh_record, record, batch->items) {
      if (xh_is_entry(record))
        ++(*entries)[xh_name_of(host, record->function)];
    }
  } catch (const std::bad_alloc &) {
    return xh_out_of_memory(host);
  }
  return XH_OK;
}

int32_t finish(void *state, const xh_host *host) {
  xh_output *out = xh_primary_output(host);
  if (const auto *entries = static_cast<State *>(state)->entries) {
    for (const auto &entry : *entries) {
      xh_put_plain(out, entry.first.c_str());
      xh_printf(out, " %s\n", xh_count_label(entry.second).text);
    }
  }
  return XH_OK;
}

xh_plugin describe() {
  xh_plugin plugin = {};
  plugin.head = XH_PLUGIN_HEAD("entries", State, "counts entries by name");
  plugin.wants = XH_WANT_RECORDS;
  plugin.on_records = on_records;
  plugin.finish = finish;
  plugin.destroy = [](void *state) { delete static_cast<State *>(state)->entries; };
  return plugin;
}

const xh_plugin plugin = describe();

} // namespace

XH_EXPORT(plugin)

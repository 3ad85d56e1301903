// A plugin outside the tree, whose page has the style and the scripts of the installed views.
#include <xhost/xhost.h>

extern const char page_style[], page_script[];

static int32_t finish(void *state, const xh_host *host) {
  (void)state;
  xh_printf(xh_primary_output(host), "<!DOCTYPE html>\n<style>%s</style>\n<script>%s</script>\n",
            page_style, page_script);
  return XH_OK;
}

static const xh_plugin plugin = {.head = XH_PLUGIN_HEAD("page", char, "an empty page"),
                                 .extensions = "html",
                                 .wants = XH_WANT_TREE,
                                 .finish = finish};

XH_EXPORT(plugin)

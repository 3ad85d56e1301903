#include "host/adopt.h"

#include "base/sized.h"
#include "host/values.h"

static bool is_name(const char *name) {
  return name && *name && *name != '-' &&
         !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_")];
}

static bool is_reserved(const char *name) {
  static const char *const reserved[] = {"output", "help", "config", "plugin", "plugin-dir"};
  for (size_t i = 0; i < sizeof reserved / sizeof *reserved; i++)
    if (strcmp(name, reserved[i]) == 0)
      return true;
  return false;
}

static bool check_option(const xh_option *options, size_t index, size_t state_size,
                         failure *error) {
  const xh_option *option = &options[index];
  if (!is_name(option->name))
    return fail(error, "option %zu needs a name of lower-case letters, digits and '-'", index + 1);
  size_t size = value_size(option);
  if (size == 0)
    return fail(error, "option --%s has a type that this xhost does not know", option->name);
  if (option->offset + size > state_size)
    return fail(error, "option --%s lies outside the plugin's state", option->name);
  if (option->type == XH_CHOICE && !option->values)
    return fail(error, "option --%s is a choice without values", option->name);
  if (is_reserved(option->name) || option->letter == 'o')
    return fail(error, "option --%s takes a name or letter that is the host's", option->name);
  for (size_t i = 0; i < index; i++)
    if (strcmp(options[i].name, option->name) == 0 ||
        (option->letter && options[i].letter == option->letter))
      return fail(error, "options --%s and --%s share a name or letter", options[i].name,
                  option->name);
  return true;
}

// Returns the copies, with room for one more, or NULL.
static xh_option *copy_options(xh_array declared, size_t state_size, arena *storage,
                               failure *error) {
  xh_option *options = arena_take(storage, ((size_t)declared.count + 1) * sizeof *options);
  if (!options)
    (void)fail_memory(error);
  for (uint32_t i = 0; options && i < declared.count; i++) {
    COPY_ITEM(&options[i], declared, i);
    if (!check_option(options, i, state_size, error))
      return NULL;
    if (strstr(options[i].name, "binary")) // as ABI 1.0 promised
      options[i].flags |= XH_OPTION_BINARY;
  }
  return options;
}

static bool adopt_source(loaded_plugin *adopted, arena *storage, failure *error) {
  xh_source *source = &adopted->source;
  if (!source->probe || !source->open || !source->read)
    return fail(error, "a source needs `probe`, `open` and `read`");
  xh_option *options = copy_options(source->options, source->head.state_size, storage, error);
  adopted->options = source->options = xh_array_of(options, source->options.count, sizeof *options);
  return options;
}

static bool adopt_options(loaded_plugin *adopted, arena *storage, failure *error) {
  xh_array declared = adopted->plugin.options;
  xh_option *options = copy_options(declared, adopted->head.state_size, storage, error);
  if (!options)
    return false;
  uint32_t alignment = sizeof(const char *);
  adopted->output_offset = (adopted->head.state_size + alignment - 1) / alignment * alignment;
  // Only a command can make a folder, since the host opens a plugin's output.
  bool is_folder = adopted->plugin.extensions && strchr(adopted->plugin.extensions, '/');
  options[declared.count] =
      (xh_option){.name = "output",
                  .letter = 'o',
                  .type = XH_OUTPUT_PATH,
                  .offset = adopted->output_offset,
                  .values = is_folder ? "DIR" : "FILE",
                  .help = is_folder ? "the new folder to make"
                                    : "write here instead of to standard output or --output-dir"};
  adopted->options = xh_array_of(options, (size_t)declared.count + 1, sizeof *options);
  return true;
}

bool adopt_descriptor(const xh_head *head, loaded_plugin *adopted, arena *storage, failure *error) {
  if (!head || head->size < sizeof *head)
    return fail(error, "its descriptor is missing or too short; begin it with XH_PLUGIN_HEAD");
  if (head->abi_major != XH_ABI_MAJOR)
    return fail(error, "it is built for plugin ABI version %u, and this xhost has version %u",
                head->abi_major, XH_ABI_MAJOR);
  if (!is_name(head->name))
    return fail(error, "it needs a name of lower-case letters, digits and '-'");
  *adopted = (loaded_plugin){.original = head};
  if (head->role == XH_ROLE_SOURCE) {
    copy_sized(&adopted->source, sizeof adopted->source, head, head->size);
    return adopt_source(adopted, storage, error);
  }
  if (head->role != XH_ROLE_ANALYSIS)
    return fail(error, "it has role %u, which needs a newer xhost", head->role);
  copy_sized(&adopted->plugin, sizeof adopted->plugin, head, head->size);
  return adopt_options(adopted, storage, error);
}

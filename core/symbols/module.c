#include "symbols/module.h"

#include "base/message.h"

void module_destroy(module *doomed) {
  if (doomed)
    free(doomed->changed_build_id);
  free(doomed);
}

const char *module_why_no_xray_map(const module *owner) {
  const elf_file *file = module_elf(owner);
  if (module_is(owner, CONTENTS_JIT))
    return "lists a JIT's code, and has no instrumentation map; use the binary itself";
  if (!file)
    return "is an nm listing, which has no instrumentation map; use the binary itself";
  if (file->is_debug_only)
    return "has only debug data, and no instrumentation map; name the binary too";
  return "has no " XRAY_MAP_SECTION " section; was it built with -fxray-instrument?";
}

const xray_map *module_xray_map(module *owner, failure *error) {
  return contents_xray_map(owner->contents, error);
}

const code_symbol *module_symbol_of_sled(module *owner, const xray_sled *sled) {
  const symbol_index *index = contents_symbols(owner->contents);
  if (!module_is(owner, CONTENTS_YAML_MAP))
    return symbol_index_at(index, sled->function);
  return sled->name ? symbol_index_exact(index, sled->name, sled->function) : NULL;
}

// A recording names many files, and only those that are used are worth a warning.
contents *module_use(module *owner) {
  if (!owner)
    return NULL;
  if (owner->changed_build_id && !owner->contents)
    message(XH_WARNING,
            "%s is not used, because its build id is %s and the recording has %s; "
            "name the recorded build with -m",
            owner->facts.path, owner->changed_build_id, owner->facts.build_id);
  free(owner->changed_build_id);
  owner->changed_build_id = NULL;
  return owner->contents;
}

#include "compat/compat.h"

#include "compat/autofdo.h"
#include "compat/bolt_heatmap.h"
#include "compat/llvm_xray.h"

#include <string.h>

const translator *const translators[] = {
    &llvm_xray_translator,
    &bolt_heatmap_translator,
    &create_llvm_prof_translator,
    &create_gcov_translator,
    NULL,
};

const translator *translator_for(const char *name) {
  for (const translator *const *next = translators; *next; next++) {
    size_t length = strlen((*next)->tool);
    if (strncmp(name, (*next)->tool, length) != 0)
      continue;
    const char *version = name + length;
    if (!*version || (*version == '-' && !version[1 + strspn(version + 1, "0123456789.")]))
      return *next;
  }
  return NULL;
}

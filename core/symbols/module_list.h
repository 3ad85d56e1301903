/* The user's binaries and the files that inputs mention, and which is which. Not for two threads at
 * once. A zeroed list is empty. */
#ifndef SYMBOLS_MODULE_LIST_H
#define SYMBOLS_MODULE_LIST_H

#include "symbols/module.h"

/* A traced XRay id is the object's number, 0 for the executable, above the id in its map. */
enum { XRAY_OBJECT_COUNT = 256, XRAY_OBJECT_SHIFT = 24 };

typedef struct module_list {
  XH_VECTOR(module *) all; /* module N is at N - 1 */
  size_t given_count;
  module *objects[XRAY_OBJECT_COUNT];
  xh_strings texts;
  xh_map by_identity; /* from the number in `texts` of a recorded build id, or else path */
} module_list;

/* `arguments` are of xh_string: FILE, or N=FILE for XRay object N. */
bool module_list_add_given(module_list *list, xh_array arguments, failure *error);
/* As xh_feed.module. NULL after a failure, or in place of module 0. */
module *module_list_recorded(module_list *list, const char *path, const char *build_id,
                             bool is_strict, failure *error);
/* NULL if there is no such module. */
module *module_list_at(const module_list *list, uint32_t index);
/* Takes the module over, even if it fails. */
bool module_list_append(module_list *list, module *added, const char *path, failure *error);
void module_list_deinit(module_list *list);

/* Of the "N=" with which a value of -m may begin, or 0. */
size_t object_number_length(const char *argument);

#endif

/* The user's binaries and the files that inputs mention, and which is which. Not for two threads at
 * once. A zeroed list is empty, and a list must not move. */
#ifndef SYMBOLS_MODULE_LIST_H
#define SYMBOLS_MODULE_LIST_H

#include "symbols/module.h"

/* A traced XRay id is the object's number, 0 for the executable, above the id in its map. */
enum { XRAY_OBJECT_COUNT = 256, XRAY_OBJECT_SHIFT = 24 };

typedef struct module_list {
  XH_VECTOR(module *) all; /* module N is at N - 1 */
  size_t given_count;
  module *objects[XRAY_OBJECT_COUNT];
  const search_places *places; /* its own, or those of the list that it copied */
  search_places own_places;
  XH_VECTOR(contents *) owned;
  xh_strings texts;
  xh_map by_identity; /* from the number in `texts` of a recorded build id, or else path */
} module_list;

/* A list begins with one of these two. `arguments` are of xh_string: FILE, FOLDER, or N=FILE for
 * XRay object N. `given` has had only the first, and outlives `list`. */
bool module_list_add_given(module_list *list, xh_array arguments, failure *error);
bool module_list_copy_given(module_list *list, const module_list *given, failure *error);
/* As xh_feed.module and xh_feed.listed_module. NULL after a failure, or in place of module 0. */
module *module_list_recorded(module_list *list, const char *path, const char *build_id,
                             bool is_strict, failure *error);
module *module_list_listed(module_list *list, const char *name, xh_array symbols, failure *error);
/* NULL if there is no such module. */
module *module_list_at(const module_list *list, uint32_t index);
void module_list_deinit(module_list *list);

/* Of the "N=" with which a value of -m may begin, or 0. */
size_t object_number_length(const char *argument);

/* For the files that fill a list. Each is NULL after a failure. */
module *module_list_append(module_list *list, const char *path, contents *held, failure *error);
/* Takes the contents over, even if it fails. NULL counts as a lack of memory. */
contents *module_list_own(module_list *list, contents *held, failure *error);

/* Whether the path stands for the kernel or one of its modules. */
bool is_kernel_path(const char *path);
/* Gives such a module the best symbols that are at hand, or else its `trouble`. */
bool find_kernel_contents(module_list *list, module *owner, failure *error);

/* Whether the path is that of a perf-PID.map or a jit-PID.dump. */
bool is_jit_path(const char *path);
/* The module for such a path. NULL if the file is not at hand, or after a failure. */
module *find_jit_module(module_list *list, const char *path, failure *error);

#endif

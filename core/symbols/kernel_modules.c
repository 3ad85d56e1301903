// Symbols for the kernel and its modules. But for a listing that the user gave, each source must
// have the recorded build id. It may be of another boot: the input's source relocates addresses.
#include "base/message.h"
#include "base/running_system.h"
#include "symbols/module_list.h"

#include <stdio.h>
#include <sys/utsname.h>
#include <unistd.h>

#define KERNEL_PREFIX "[kernel"
#define KERNEL_IMAGE "[kernel.kallsyms]"

static bool is_image_path(const char *path) {
  return strncmp(path, KERNEL_PREFIX, strlen(KERNEL_PREFIX)) == 0;
}

bool is_kernel_path(const char *path) {
  return is_image_path(path) ||
         (strncmp(path, "[vdso", 5) != 0 && kernel_module_named_by(path).text[0]);
}

static bool says_where_it_starts(contents *listing) {
  uint64_t address;
  return contents_find_symbol(listing, "_stext", &address) ||
         contents_find_symbol(listing, "_text", &address);
}

static module *given_kernel_listing(const module_list *list) {
  for (size_t i = 0; i < list->given_count; i++) {
    module *given = list->all.items[i];
    if (!module_is(given, CONTENTS_LISTING))
      continue;
    const symbol_index *index = contents_symbols(given->contents);
    if (covering_symbol(index, index->covering.count - 1)->address >> 63 ||
        says_where_it_starts(given->contents))
      return given;
  }
  return NULL;
}

static bool shows_addresses(const char *path) {
  int descriptor = open_found_file(path);
  if (descriptor < 0)
    return false;
  failure ignored = {0};
  file_text head = {0};
  bool shows = file_text_read_block(&head, descriptor, &ignored) &&
               !nm_listing_hides_addresses(head.bytes.items);
  free(head.bytes.items);
  close(descriptor);
  return shows;
}

// Leaves `*found` as it is if there is no such listing, or it is of no use.
static bool open_listing(module_list *list, const char *path, contents **found, failure *error) {
  for (size_t i = 0; i < list->owned.count; i++) {
    contents *held = list->owned.items[i];
    if (held->listing_path && strcmp(held->listing_path, path) == 0) {
      *found = held;
      return true;
    }
  }
  if (!shows_addresses(path))
    return true;
  const char *kept = xh_strings_keep(&list->texts, path);
  *found = module_list_own(list, kept ? contents_create(CONTENTS_LISTING) : NULL, error);
  if (*found)
    (*found)->listing_path = kept;
  return *found;
}

static bool open_running_listing(module_list *list, const char *root, contents **found,
                                 failure *error) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/proc/kallsyms", root);
  return open_listing(list, path, found, error);
}

// The root below which the module, or with NULL the kernel, runs in that build. NULL if none.
static const char *root_that_runs(const module_list *list, const char *name, const char *wanted) {
  const char *roots[] = {list->places->symfs, ""};
  for (size_t i = 0; wanted && i < sizeof roots / sizeof *roots; i++) {
    if (!roots[i])
      continue;
    build_id id = name ? running_module_id(roots[i], name) : running_kernel_id(roots[i]);
    if (id.text[0] && build_ids_agree(id.text, wanted))
      return roots[i];
  }
  return NULL;
}

// It has lines and inline stacks too. Distributions install it under the kernel's release.
static elf_file *find_vmlinux(const module_list *list, const char *wanted) {
  static const char *const around_release[][2] = {{"/usr/lib/debug/boot/vmlinux-", ""},
                                                  {"/usr/lib/debug/lib/modules/", "/vmlinux"},
                                                  {"/lib/modules/", "/build/vmlinux"}};
  struct utsname here;
  char *other_id = NULL, path[PATH_MAX];
  elf_file *file = binary_find(list->places, "/boot/vmlinux", wanted, &other_id);
  for (size_t i = 0; !file && i < sizeof around_release / sizeof *around_release; i++) {
    snprintf(path, sizeof path, "%s%s%s", around_release[i][0],
             uname(&here) == 0 ? here.release : "", around_release[i][1]);
    file = binary_find(list->places, path, wanted, &other_id);
  }
  free(other_id);
  if (file && elf_file_section(file, ".symtab", NULL))
    return file;
  elf_file_close(file);
  return NULL;
}

// perf's copy comes before /proc/kallsyms, which the kernel takes ten times as long to produce.
static bool find_by_id(module_list *list, module *owner, failure *error) {
  const char *wanted = owner->facts.build_id;
  elf_file *file = find_vmlinux(list, wanted);
  if (file) {
    owner->facts.flags |= XH_MODULE_READABLE;
    return (owner->contents = module_list_own(list, contents_of_elf(file, list->places), error));
  }
  char path[PATH_MAX];
  for (size_t rank = 0;
       !owner->contents && search_places_in_cache(list->places, rank, wanted, "/kallsyms", path);
       rank++)
    if (!open_listing(list, path, &owner->contents, error))
      return false;
  const char *root = owner->contents ? NULL : root_that_runs(list, NULL, wanted);
  if (root)
    owner->trouble = TROUBLE_HIDDEN_KERNEL;
  return !root || open_running_listing(list, root, &owner->contents, error);
}

static bool has_image(const module_list *list) {
  for (size_t i = 0; i < list->all.count; i++)
    if (strcmp(list->all.items[i]->facts.name, KERNEL_IMAGE) == 0)
      return true;
  return false;
}

// Any other name than the image's stands for kernel addresses that no mapping holds.
static bool find_image(module_list *list, module *owner, failure *error) {
  const module *given = given_kernel_listing(list);
  owner->contents = given ? given->contents : NULL;
  if (strcmp(owner->facts.path, KERNEL_IMAGE) != 0) {
    owner->trouble = has_image(list) ? TROUBLE_NONE : TROUBLE_UNPLACED_KERNEL;
    return true;
  }
  owner->trouble = TROUBLE_NO_KERNEL;
  if (given && !says_where_it_starts(given->contents))
    message(XH_WARNING, "%s lacks _text and _stext, so it is taken to be of the recorded boot",
            given->facts.path);
  return given || !owner->facts.build_id || find_by_id(list, owner, error);
}

static bool has_part(const contents *listing, const char *name) {
  for (size_t i = 0; i < listing->parts.count; i++)
    if (strcmp(listing->parts.items[i].name, name) == 0)
      return true;
  return false;
}

static bool find_part(module_list *list, module *owner, failure *error) {
  const char *name = xh_strings_keep(&list->texts, kernel_module_named_by(owner->facts.path).text);
  if (!name)
    return fail_memory(error);
  // Without an id, a name in brackets may as well be [vsyscall].
  if (owner->facts.build_id || *owner->facts.path != '[')
    owner->trouble = TROUBLE_NO_KERNEL_MODULE;
  const module *given = given_kernel_listing(list);
  contents *whole = given && has_part(given->contents, name) ? given->contents : NULL;
  const char *root = whole ? NULL : root_that_runs(list, name, owner->facts.build_id);
  if (root && !open_running_listing(list, root, &whole, error))
    return false;
  if (!whole)
    return true;
  contents *part = module_list_own(list, contents_create(CONTENTS_LISTING_PART), error);
  if (!part)
    return false;
  part->part.whole = whole;
  part->part.name = name;
  part->part.address = root ? running_module_address(root, name) : 0;
  owner->contents = part;
  return true;
}

bool find_kernel_contents(module_list *list, module *owner, failure *error) {
  return is_image_path(owner->facts.path) ? find_image(list, owner, error)
                                          : find_part(list, owner, error);
}

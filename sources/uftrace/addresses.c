#include "addresses.h"

#include <limits.h>

// START-END RIGHTS OFFSET DEVICE INODE PATH [build-id:HEX]
static line_verdict take_mapping(void *context, char *line) {
  address_space *space = context;
  char *rest;
  mapping added = {.start = strtoull(line, &rest, 16)};
  if (*rest != '-')
    return LINE_MALFORMED;
  added.end = strtoull(rest + 1, &rest, 16);
  char *path = strchr(rest, '/');
  if (!path)
    return LINE_TAKEN;
  char *build_id = strstr(path, " build-id:");
  if (build_id) {
    *build_id = '\0';
    build_id += strlen(" build-id:");
  }
  added.module = recording_module(space->data, path, build_id && *build_id ? build_id : NULL);
  return added.module != XH_NONE && XH_PUSH(space->image->mappings, added) ? LINE_TAKEN
                                                                           : LINE_NO_MEMORY;
}

static bool load_mappings(address_space *space) {
  const folder *files = &space->data->files;
  char name[NAME_MAX + 1];
  FILE *file;
  snprintf(name, sizeof name, "sid-%s.map", space->image->id);
  space->image->is_loaded = true;
  if (!folder_open(files, name, &file))
    return false;
  if (!file)
    xh_feed_report(files->feed, XH_WARNING, XH_NO_PLACE,
                   "%s is missing, so the functions of %s have no names", name,
                   space->image->program);
  return !file || folder_read_lines(files, name, file, take_mapping, space);
}

// Moves on to the parent, as it was at the fork. NULL if there is none.
static const process *ancestor(const recording *data, const process *child, uint64_t *time) {
  if (child->fork_time < *time)
    *time = child->fork_time;
  return child->parent == XH_NONE ? NULL : &data->processes.items[child->parent];
}

_Static_assert(offsetof(session, time) == 0 && offsetof(late_library, time) == 0,
               "both are sorted and searched by their first field");

// How many of a process's sessions or libraries have begun by then.
static uint32_t count_until(xh_array changes, uint64_t time) {
  uint32_t low = 0;
  for (uint32_t high = changes.count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (*XH_AT(uint64_t, changes, middle) <= time)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static session *session_at(const recording *data, const process *owner, uint64_t time) {
  for (; owner; owner = ancestor(data, owner, &time)) {
    uint32_t begun = count_until(XH_VIEW(owner->sessions), time);
    if (begun || (owner->sessions.count && owner->parent == XH_NONE))
      return &owner->sessions.items[begun ? begun - 1 : 0];
  }
  return NULL;
}

static void expire_at_next(address_space *space, xh_array changes) {
  uint32_t next = count_until(changes, space->time);
  if (next < changes.count && *XH_AT(uint64_t, changes, next) < space->valid_until)
    space->valid_until = *XH_AT(uint64_t, changes, next);
}

bool space_move(address_space *space, uint32_t owner, uint64_t time) {
  const process *own = &space->data->processes.items[owner];
  if (space->image && owner == space->process && time >= space->time && time < space->valid_until)
    return true;
  xh_map_deinit(&space->by_address);
  space->sites.count = 0;
  space->process = owner;
  space->time = time;
  space->valid_until = UINT64_MAX;
  expire_at_next(space, XH_VIEW(own->sessions));
  expire_at_next(space, XH_VIEW(own->libraries));
  space->image = session_at(space->data, own, time);
  return !space->image || space->image->is_loaded || load_mappings(space);
}

// Each of these three leaves `found` alone if no module holds the address.
static bool find_late_library(const address_space *space, uint64_t address, mapping *found) {
  recording *data = space->data;
  uint64_t time = space->time;
  for (const process *owner = &data->processes.items[space->process]; owner;
       owner = ancestor(data, owner, &time))
    for (size_t i = count_until(XH_VIEW(owner->libraries), time); i-- > 0;) {
      const late_library *library = &owner->libraries.items[i];
      if (library->session_id != space->image->id || library->base > address)
        continue;
      module *image = &data->modules.items[library->module];
      if (!module_load(image, &data->files))
        return false;
      if (address - library->base < image->span) {
        *found = (mapping){.start = library->base, .module = library->module};
        return true;
      }
    }
  return true;
}

// uftrace numbers Python's functions from 1, and lists them as a module that no map has.
static bool find_python(const address_space *space, uint64_t address, mapping *found) {
  uint32_t index = recording_module(space->data, "python.fake", NULL);
  if (index == XH_NONE)
    return xh_feed_no_memory(space->data->files.feed);
  module *image = &space->data->modules.items[index];
  if (!module_load(image, &space->data->files))
    return false;
  if (address < image->span)
    *found = (mapping){.module = index};
  return true;
}

static bool find_mapping(const address_space *space, uint64_t address, mapping *found) {
  XH_EACH (mapping, next, XH_VIEW(space->image->mappings)) {
    if (next->start <= address && address < next->end) {
      *found = *next;
      return module_load(&space->data->modules.items[next->module], &space->data->files);
    }
  }
  return find_late_library(space, address, found) &&
         (found->module != XH_NONE || find_python(space, address, found));
}

static bool makes_a_process(const char *name) {
  return strcmp(name, "fork") == 0 || strcmp(name, "vfork") == 0 || strcmp(name, "daemon") == 0 ||
         strcmp(name, "forkpty") == 0 || strcmp(name, "posix.fork") == 0;
}

const site *space_look_up(address_space *space, uint64_t address) {
  const xh_feed *feed = space->data->files.feed;
  mapping holder = {.module = XH_NONE};
  if (space->image && !find_mapping(space, address, &holder))
    return NULL;
  site added = {.module = holder.module};
  if (holder.module == XH_NONE) {
    added.function = feed->function_at(feed, 0, address);
  } else {
    module *image = &space->data->modules.items[holder.module];
    added.found = module_symbol_at(image, address - holder.start);
    added.function =
        module_function(image, feed, holder.start, address - holder.start, added.found);
    added.forks = added.found && makes_a_process(added.found->name);
  }
  if (!added.function)
    return NULL;
  if (!xh_map_put(&space->by_address, address, (uint32_t)space->sites.count) ||
      !XH_PUSH(space->sites, added)) {
    (void)xh_feed_no_memory(feed);
    return NULL;
  }
  return &space->sites.items[space->sites.count - 1];
}

void space_deinit(address_space *space) {
  xh_map_deinit(&space->by_address);
  free(space->sites.items);
}

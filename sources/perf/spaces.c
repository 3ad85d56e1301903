#include "perf/spaces.h"

#include "base/limits.h"

#include <xhost/kit/feed.h>

#define UPPER_HALF (UINT64_C(1) << 63)
enum { SMALLEST_PAGE = 4096 };

void space_release(translator *owner, address_space *space) {
  mapping_tree_release(&owner->forest, space->mappings);
  *space = (address_space){0};
}

bool space_map(translator *owner, address_space *space, mapping added) {
  const xh_feed *feed = owner->files.ordered_feed;
  if (added.start >= added.end)
    return true;
  if (owner->forest.node_count >= MAX_PERF_MAPPINGS)
    return xh_feed_refuse(feed, XH_NO_PLACE, "the processes have more than %d mappings",
                          MAX_PERF_MAPPINGS);
  if (!mapping_tree_add(&owner->forest, &space->mappings, added))
    return xh_feed_no_memory(feed);
  space->version = GUEST_VERSION + ++owner->last_version;
  if (space == &owner->kernel && owner->has_cached) { // every space shows it
    memset(&owner->cache, 0, sizeof owner->cache);
    owner->has_cached = false;
  }
  return true;
}

static void narrow(span *found, uint64_t address, uint64_t bytes_before, uint64_t bytes_from) {
  uint64_t before = address - found->start, from = found->length - before;
  before = before < bytes_before ? before : bytes_before;
  found->start = address - before;
  found->length = before + (from < bytes_from ? from : bytes_from);
}

// The segment follows from the address's own file offset, never from the mapping's: linkers pack
// several segments into one page of the file.
static void apply_segments(xh_array segments, uint64_t address, span *found) {
  uint64_t offset = address + found->shift;
  XH_EACH (xh_segment, segment, segments) {
    uint64_t depth = offset - segment->offset;
    if (depth < segment->length) {
      narrow(found, address, depth, segment->length - depth);
      found->shift += segment->address - segment->offset;
      return;
    }
  }
  found->flags |= XH_ADDRESS_FILE_OFFSET;
  if (segments.count)
    narrow(found, address, 0, 1);
}

static void apply_mapping(shared_files *files, const xh_feed *feed, const mapping *map,
                          uint64_t address, span *found) {
  found->start = map->start;
  found->length = map->end - map->start;
  found->is_code = !map->is_data;
  if (map->file == XH_NONE)
    return;
  const mapped_file *file = files_open(shared_files_lock(files, feed), map->file);
  xh_array segments = file->segments;
  found->module = file->module;
  shared_files_unlock(files);
  found->shift = map->offset - map->start;
  apply_segments(segments, address, found);
}

bool find_user_span(shared_files *files, const xh_feed *feed, address_space space, uint64_t address,
                    span *found) {
  *found = (span){.version = space.version};
  const mapping *map = mapping_tree_find(space.mappings, address, address + 1);
  if (map)
    apply_mapping(files, feed, map, address, found);
  return map;
}

static void cover_hole(const translator *owner, address_space space, uint64_t address,
                       span *found) {
  uint64_t page = address & ~(uint64_t)(SMALLEST_PAGE - 1), end = page + SMALLEST_PAGE;
  bool is_clear = !mapping_tree_find(space.mappings, page, end) &&
                  !mapping_tree_find(owner->kernel.mappings, page, end);
  found->start = is_clear ? page : address;
  found->length = is_clear ? SMALLEST_PAGE : 1;
}

void find_span(translator *owner, address_space space, uint64_t address, span *found) {
  shared_files *files = &owner->files;
  *found = (span){.version = space.version};
  owner->has_cached = true;
  if (space.version == GUEST_VERSION) {
    found->length = UINT64_MAX;
    return;
  }
  const mapping *map = mapping_tree_find(space.mappings, address, address + 1);
  bool is_kernel = address >= UPPER_HALF || space.version == KERNEL_VERSION;
  if (!map && (map = mapping_tree_find(owner->kernel.mappings, address, address + 1)))
    is_kernel = true;
  found->flags = is_kernel ? XH_ADDRESS_KERNEL : 0;
  if (map) {
    apply_mapping(files, files->ordered_feed, map, address, found);
    return;
  }
  cover_hole(owner, space, address, found);
  if (is_kernel) {
    found->module = files_unplaced_kernel(shared_files_lock(files, files->ordered_feed));
    shared_files_unlock(files);
  }
}

void translator_deinit(translator *owner) {
  space_release(owner, &owner->kernel);
  files_deinit(&owner->files.table);
}

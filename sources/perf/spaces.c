#include "perf/spaces.h"

#include "base/limits.h"

#include <search.h>
#include <xhost/kit/feed.h>

#define UPPER_HALF (UINT64_C(1) << 63)
enum { SMALLEST_PAGE = 4096 };

// Mappings that overlap compare as equal, so a search finds any one of them.
static int compare_mappings(const void *left, const void *right) {
  const mapping *a = left, *b = right;
  return a->end <= b->start ? -1 : b->end <= a->start;
}

static mapping *find_overlap(const address_space *space, uint64_t start, uint64_t end) {
  mapping key = {.start = start, .end = end};
  void *node = space && start < end ? tfind(&key, &space->tree, compare_mappings) : NULL;
  return node ? *(mapping **)node : NULL;
}

static bool insert(translator *owner, address_space *space, mapping added) {
  mapping *copy = malloc(sizeof *copy);
  if (!copy)
    return false;
  *copy = added;
  if (!tsearch(copy, &space->tree, compare_mappings)) {
    free(copy);
    return false;
  }
  LIST_INSERT_HEAD(&space->mappings, copy, siblings);
  owner->mapping_count++;
  return true;
}

static void erase(translator *owner, address_space *space, mapping *old) {
  tdelete(old, &space->tree, compare_mappings);
  LIST_REMOVE(old, siblings);
  owner->mapping_count--;
  free(old);
}

address_space *space_share(address_space *space) {
  if (space)
    space->owner_count++;
  return space;
}

void space_release(translator *owner, address_space **space) {
  address_space *old = *space;
  *space = NULL;
  if (!old || --old->owner_count)
    return;
  for (mapping *each = LIST_FIRST(&old->mappings), *next; each; each = next) {
    next = LIST_NEXT(each, siblings);
    erase(owner, old, each);
  }
  free(old);
}

static bool make_private(translator *owner, address_space **space) {
  address_space *shared = *space;
  if (shared && shared->owner_count == 1)
    return true;
  address_space *copy = calloc(1, sizeof *copy);
  if (!copy)
    return false;
  copy->owner_count = 1;
  *space = copy;
  if (!shared)
    return true;
  shared->owner_count--;
  for (mapping *each = LIST_FIRST(&shared->mappings); each; each = LIST_NEXT(each, siblings)) {
    if (!insert(owner, copy, *each))
      return false;
    owner->copied_count++;
  }
  return true;
}

static bool clear_range(translator *owner, address_space *space, uint64_t start, uint64_t end) {
  for (mapping *old; (old = find_overlap(space, start, end));) {
    mapping below = *old, above = *old;
    below.end = start;
    above.offset += end - above.start;
    above.start = end;
    erase(owner, space, old);
    if ((below.start < below.end && !insert(owner, space, below)) ||
        (above.start < above.end && !insert(owner, space, above)))
      return false;
  }
  return true;
}

bool space_map(translator *owner, address_space **space, mapping added) {
  const xh_feed *feed = owner->files.feed;
  if (added.start >= added.end)
    return true;
  if (owner->mapping_count >= MAX_PERF_MAPPINGS || owner->copied_count >= MAX_PERF_MAPPINGS) {
    xh_feed_report(feed, XH_ERROR, XH_NO_PLACE, "the processes have more than %d mappings",
                   MAX_PERF_MAPPINGS);
    return false;
  }
  if (!make_private(owner, space) || !clear_range(owner, *space, added.start, added.end) ||
      !insert(owner, *space, added))
    return xh_feed_no_memory(feed);
  (*space)->version = EMPTY_VERSION + ++owner->last_version;
  if (space == &owner->kernel && owner->has_cached) { // every view shows it
    memset(owner->cache, 0, sizeof owner->cache);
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

static void apply_mapping(translator *owner, const mapping *map, uint64_t address, span *found) {
  found->start = map->start;
  found->length = map->end - map->start;
  if (map->file == XH_NONE)
    return;
  const mapped_file *file = files_open(&owner->files, map->file);
  found->module = file->module;
  // Kernel addresses stay as /proc/kallsyms has them, unless the kernel's ELF file is at hand. That
  // moves as a whole, and begins with its code.
  if (!(found->flags & XH_ADDRESS_KERNEL)) {
    found->shift = map->offset - map->start;
    apply_segments(file->segments, address, found);
  } else if (file->is_kernel_image && file->segments.count) {
    found->shift = XH_AT(xh_segment, file->segments, 0)->address + map->offset - map->start;
  }
}

static void cover_hole(const translator *owner, space_view view, uint64_t address, span *found) {
  uint64_t page = address & ~(uint64_t)(SMALLEST_PAGE - 1);
  bool is_clear = !find_overlap(view.space, page, page + SMALLEST_PAGE) &&
                  !find_overlap(owner->kernel, page, page + SMALLEST_PAGE);
  found->start = is_clear ? page : address;
  found->length = is_clear ? SMALLEST_PAGE : 1;
}

void find_span(translator *owner, space_view view, uint64_t address, span *found) {
  *found = (span){.version = view.version};
  owner->has_cached = true;
  if (view.version == GUEST_VERSION) {
    found->length = UINT64_MAX;
    return;
  }
  const mapping *map = find_overlap(view.space, address, address + 1);
  bool is_kernel = address >= UPPER_HALF || view.version == KERNEL_VERSION;
  if (!map && (map = find_overlap(owner->kernel, address, address + 1)))
    is_kernel = true;
  found->flags = is_kernel ? XH_ADDRESS_KERNEL : 0;
  if (map) {
    apply_mapping(owner, map, address, found);
    return;
  }
  cover_hole(owner, view, address, found);
  if (is_kernel)
    found->module = files_unplaced_kernel(&owner->files);
}

void translator_deinit(translator *owner) {
  space_release(owner, &owner->kernel);
  files_deinit(&owner->files);
}

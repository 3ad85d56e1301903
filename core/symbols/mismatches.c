// The warnings when a trace and its binaries do not fit.
#include "base/message.h"
#include "symbols/symbol_table.h"

enum { FDR_OBJECT_COUNT = 16 };

static void warn_of_missing_map(const module *given) {
  message(XH_WARNING, "XRay ids have no names, because %s %s", given->facts.path,
          module_why_no_xray_map(given));
}

static void warn_of_unmapped_ids(const struct symbols *symbols, uint32_t object) {
  const object_usage *usage = &symbols->objects[object];
  const module *owner = symbols->modules.objects[object];
  if (owner && module_has_xray_map(owner))
    message(XH_WARNING,
            "the map of %s lacks %u of the %u traced function ids, such as %d; "
            "is it the binary that was traced?",
            owner->facts.path, usage->unmapped_count, usage->count, usage->least_unmapped);
  else if (owner)
    warn_of_missing_map(owner);
  else if (object)
    message(XH_WARNING, "function ids such as %d are of shared library %u; name it with -m %u=FILE",
            usage->least_unmapped, object, object);
}

static void warn_of_unused(const struct symbols *symbols, const module *given) {
  for (uint32_t object = 0; object < XRAY_OBJECT_COUNT; object++)
    if (symbols->modules.objects[object] == given && symbols->by_xray_id.count)
      return;
  if (symbols->objects[0].unmapped_count && !symbols->modules.objects[0])
    warn_of_missing_map(given);
  else if (!module_is(given, CONTENTS_LISTING))
    message(XH_WARNING, "%s was not used: no call or sample lies in it", given->facts.path);
}

static void warn_of_fdr_objects(const struct symbols *symbols) {
  for (uint32_t object = FDR_OBJECT_COUNT; object < XRAY_OBJECT_COUNT; object++)
    if (symbols->modules.objects[object]) {
      message(XH_WARNING,
              "an FDR trace tells only %d shared libraries apart, so the calls of object %u (%s) "
              "are counted as those of object %u; record in basic mode instead",
              FDR_OBJECT_COUNT - 1, object, symbols->modules.objects[object]->facts.path,
              object % FDR_OBJECT_COUNT);
      return;
    }
}

// A chain of frame pointers often runs off into data, which may look like the upper half.
static bool may_be_kernel_code(uint64_t address) {
  return address >> 48 == UINT16_MAX && address < UINT64_C(0xffffffffff000000);
}

void advise_on_names(struct symbols *symbols, const module *owner, uint64_t address) {
  static const char *const advice[] = {
      [TROUBLE_NO_KERNEL] = "kernel functions have no names; pass -m with a copy of /proc/kallsyms "
                            "from the recorded machine, or with its vmlinux",
      [TROUBLE_HIDDEN_KERNEL] = "kernel functions have no names, since /proc/kallsyms hides their "
                                "addresses; pass -m <(sudo cat /proc/kallsyms)",
      [TROUBLE_UNPLACED_KERNEL] =
          "kernel functions have no names, since the kernel hid its place from perf; pass -m with "
          "a copy of /proc/kallsyms that root made in the same boot",
      [TROUBLE_NO_KERNEL_MODULE] =
          "functions in kernel modules have no names; pass -m with a copy of /proc/kallsyms that "
          "root made on the recorded machine, or with a folder of its .ko files"};
  if (!owner->trouble || symbols->has_advised_on_kernel ||
      (owner->trouble == TROUBLE_UNPLACED_KERNEL && !may_be_kernel_code(address)))
    return;
  symbols->has_advised_on_kernel = true;
  message(XH_NOTE, "%s", advice[owner->trouble]);
}

void symbols_warn_of_mismatches(struct symbols *symbols, bool has_short_object_ids) {
  pthread_mutex_lock(&symbols->lock);
  for (uint32_t object = 0; object < XRAY_OBJECT_COUNT && symbols->modules.given_count; object++)
    if (symbols->objects[object].unmapped_count)
      warn_of_unmapped_ids(symbols, object);
  for (size_t i = 0; i < symbols->modules.given_count; i++)
    if (!(symbols->modules.all.items[i]->facts.flags & XH_MODULE_RECORDED))
      warn_of_unused(symbols, symbols->modules.all.items[i]);
  if (symbols->has_stray_address)
    message(XH_WARNING, "some traced addresses have no name; give the program and the libraries "
                        "that were traced, or nm listings of them, with -m");
  if (has_short_object_ids)
    warn_of_fdr_objects(symbols);
  pthread_mutex_unlock(&symbols->lock);
}

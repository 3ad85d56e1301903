// libelf unpacks debug sections that zstd packed only from version 0.189 on.
#include "base/bytes.h"
#include "base/limits.h"
#include "symbols/debug_units.h"

#include <xhost/kit/units.h>
#include <zstd.h>

enum { ZSTD_COMPRESSION = 2 }; // ELFCOMPRESS_ZSTD

static bool unpack_section(debug_info *debug, Elf_Scn *section, uint64_t size, failure *error) {
  GElf_Shdr header;
  Elf_Data *data = elf_getdata(section, NULL);
  size_t skipped = gelf_fsize(debug->elf, ELF_T_CHDR, 1, EV_CURRENT);
  if (!data || data->d_size < skipped || !gelf_getshdr(section, &header))
    return fail(error, "a compressed section is damaged");
  void *bytes = size < SIZE_MAX ? malloc((size_t)size + 1) : NULL;
  if (!bytes || !XH_PUSH(debug->unpacked_sections, bytes)) {
    free(bytes);
    return fail_memory(error);
  }
  if (ZSTD_decompress(bytes, (size_t)size, (char *)data->d_buf + skipped, data->d_size - skipped) !=
      size)
    return fail(error, "a compressed section is damaged");
  data->d_buf = bytes;
  data->d_size = (size_t)size;
  data->d_type = ELF_T_BYTE;
  Elf_Data *raw = elf_rawdata(section, NULL); // which later versions of libdw read
  if (raw)
    *raw = *data;
  header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
  return gelf_update_shdr(section, &header) || fail(error, "%s", elf_errmsg(-1));
}

// Of a .zdebug section, or 0.
static uint64_t gnu_unpacked_size(Elf_Scn *section) {
  GElf_Shdr header;
  if (!gelf_getshdr(section, &header) || header.sh_flags & SHF_ALLOC)
    return 0;
  const Elf_Data *data = elf_rawdata(section, NULL);
  bool is_packed =
      data && data->d_buf && data->d_size >= 12 && memcmp(data->d_buf, "ZLIB\0", 5) == 0;
  return is_packed ? load_u64((char *)data->d_buf + 4, true) : 0;
}

bool debug_unpack_zstd_sections(debug_info *debug, failure *error) {
  size_t file_size = 0;
  elf_rawfile(debug->elf, &file_size);
  uint64_t total = 0;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(debug->elf, section));) {
    GElf_Chdr packing;
    if (!gelf_getchdr(section, &packing))
      packing = (GElf_Chdr){.ch_size = gnu_unpacked_size(section)};
    total = xh_add_saturating(total, packing.ch_size);
    if (unpacks_too_far(total, file_size, MAX_PACKING_RATIO))
      return fail(error, "it unpacks to over %d times the file's size", MAX_PACKING_RATIO);
    if (packing.ch_type == ZSTD_COMPRESSION && elf_compress(section, 0, 0) < 0 &&
        !unpack_section(debug, section, packing.ch_size, error))
      return false;
  }
  return true;
}

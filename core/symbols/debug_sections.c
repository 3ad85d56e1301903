// Packed sections. libelf takes three times as long as libdeflate, and knows zstd only from version
// 0.189 on, so they are unpacked here and handed back to it.
#include "base/bytes.h"
#include "base/limits.h"
#include "symbols/debug_units.h"
#include "symbols/large_memory.h"

#include <libdeflate.h>
#include <xhost/kit/units.h>
#include <zstd.h>

enum { ZSTD_COMPRESSION = 2 }; // ELFCOMPRESS_ZSTD

// It must fill `to` exactly.
static bool decompress(uint32_t method, xh_text from, void *to, size_t size, failure *error) {
  bool is_whole;
  if (method == ZSTD_COMPRESSION) {
    is_whole = ZSTD_decompress(to, size, from.bytes, from.size) == size;
  } else if (method == ELFCOMPRESS_ZLIB) {
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
      return fail_memory(error);
    is_whole = libdeflate_zlib_decompress(inflater, from.bytes, from.size, to, size, NULL) ==
               LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
  } else {
    return fail(error, "a section is compressed by the unknown method %u", method);
  }
  return is_whole || fail(error, "a compressed section is damaged");
}

static bool replace_data(Elf_Scn *section, void *bytes, size_t size, failure *error) {
  GElf_Shdr header;
  Elf_Data *data = elf_getdata(section, NULL);
  if (!data || !gelf_getshdr(section, &header))
    return fail(error, "%s", elf_errmsg(-1));
  data->d_buf = bytes;
  data->d_size = size;
  data->d_type = ELF_T_BYTE;
  Elf_Data *raw = elf_rawdata(section, NULL); // which later versions of libdw read
  if (raw)
    *raw = *data;
  header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
  return gelf_update_shdr(section, &header) || fail(error, "%s", elf_errmsg(-1));
}

void unpacked_sections_deinit(unpacked_sections *kept) {
  for (size_t i = 0; i < kept->count; i++)
    free(kept->items[i]);
  free(kept->items);
}

static bool check_ratio(Elf *elf, uint64_t unpacked, failure *error) {
  size_t file_size = 0;
  elf_rawfile(elf, &file_size);
  return !unpacks_too_far(unpacked, file_size, MAX_PACKING_RATIO) ||
         fail(error, "it unpacks to over %d times the file's size", MAX_PACKING_RATIO);
}

static bool unpack(Elf *elf, Elf_Scn *section, unpacked_sections *kept, failure *error) {
  GElf_Chdr packing;
  if (!gelf_getchdr(section, &packing))
    return true;
  const Elf_Data *data = elf_getdata(section, NULL);
  size_t skipped = gelf_fsize(elf, ELF_T_CHDR, 1, EV_CURRENT), size = (size_t)packing.ch_size;
  if (!data || data->d_size < skipped)
    return fail(error, "a compressed section is damaged");
  if (!check_ratio(elf, packing.ch_size, error))
    return false;
  void *bytes = packing.ch_size < SIZE_MAX ? malloc(size + 1) : NULL;
  if (!bytes || !XH_PUSH(*kept, bytes)) {
    free(bytes);
    return fail_memory(error);
  }
  prefer_huge_pages(bytes, size);
  xh_text packed = {(const char *)data->d_buf + skipped, data->d_size - skipped};
  return decompress(packing.ch_type, packed, bytes, size, error) &&
         replace_data(section, bytes, size, error);
}

const Elf_Data *elf_section_unpack(Elf *elf, Elf_Scn *section, unpacked_sections *kept,
                                   failure *error) {
  const Elf_Data *data = unpack(elf, section, kept, error) ? elf_getdata(section, NULL) : NULL;
  if (!data)
    (void)fail(error, "%s", elf_errmsg(-1));
  return data;
}

// Of a section with a header for it, or of a .zdebug section. Else 0.
static uint64_t unpacked_size(Elf_Scn *section, const GElf_Shdr *header) {
  GElf_Chdr packing;
  if (gelf_getchdr(section, &packing))
    return packing.ch_size;
  const Elf_Data *data = header->sh_flags & SHF_ALLOC ? NULL : elf_rawdata(section, NULL);
  bool is_packed =
      data && data->d_buf && data->d_size >= 12 && memcmp(data->d_buf, "ZLIB\0", 5) == 0;
  return is_packed ? load_u64((char *)data->d_buf + 4, true) : 0;
}

// libdw would unpack these too, and those for variables are a quarter of all.
static bool is_needless(const char *name) {
  static const char *const subjects[] = {"debug_loc",     "debug_mac",   "debug_pub",
                                         "debug_aranges", "debug_frame", "debug_names"};
  for (size_t i = 0; i < sizeof subjects / sizeof *subjects; i++)
    if (strstr(name, subjects[i]))
      return true;
  return false;
}

bool debug_prepare_sections(debug_info *debug, failure *error) {
  uint64_t total = 0;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(debug->elf, section));) {
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) || header.sh_type == SHT_NOBITS)
      continue;
    if (is_needless(elf_file_section_name(debug->file, &header))) {
      header.sh_type = SHT_NOBITS;
      gelf_update_shdr(section, &header);
      continue;
    }
    total = xh_add_saturating(total, unpacked_size(section, &header));
    if (!check_ratio(debug->elf, total, error) ||
        !unpack(debug->elf, section, &debug->unpacked, error))
      return false;
  }
  return true;
}

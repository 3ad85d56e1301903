// ELF files that lie in memory: the vdso, and the MiniDebugInfo inside a stripped binary.
#include "base/descriptor.h"
#include "base/limits.h"
#include "symbols/elf_file.h"

#include <errno.h>
#include <lzma.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { BLOCK_BYTES = 1 << 16, MOST_XZ_MEMORY = 1 << 28 };

static int create_image(failure *error) {
  int descriptor = memfd_create("elf", MFD_CLOEXEC);
  if (descriptor < 0)
    (void)fail(error, "%s", strerror(errno));
  return descriptor;
}

static bool append(int descriptor, const void *bytes, size_t size, failure *error) {
  return descriptor_write(descriptor, bytes, size) || fail(error, "%s", strerror(errno));
}

static elf_file *open_image(int descriptor, failure *error) {
  char path[32];
  snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
  return elf_file_open(path, error);
}

elf_file *elf_file_from_memory(const void *bytes, size_t size, failure *error) {
  int descriptor = create_image(error);
  if (descriptor < 0)
    return NULL;
  elf_file *file = append(descriptor, bytes, size, error) ? open_image(descriptor, error) : NULL;
  if (file)
    file->descriptor = descriptor;
  else
    close(descriptor);
  return file;
}

static bool unpack_xz(const Elf_Data *packed, int descriptor, failure *error) {
  lzma_stream stream = LZMA_STREAM_INIT;
  lzma_ret status = lzma_stream_decoder(&stream, MOST_XZ_MEMORY, 0);
  stream.next_in = packed->d_buf;
  stream.avail_in = packed->d_size;
  bool is_good = true;
  while (is_good && status == LZMA_OK) {
    uint8_t block[BLOCK_BYTES];
    stream.next_out = block;
    stream.avail_out = sizeof block;
    status = lzma_code(&stream, LZMA_FINISH);
    is_good = unpacks_too_far(stream.total_out, packed->d_size, MAX_PACKING_RATIO)
                  ? fail(error, "it unpacks to over %d times its size", MAX_PACKING_RATIO)
                  : append(descriptor, block, sizeof block - stream.avail_out, error);
  }
  lzma_end(&stream);
  return is_good && (status == LZMA_STREAM_END || fail(error, "it is no whole xz stream"));
}

elf_file *elf_file_mini_debug_info(const elf_file *file, failure *error) {
  Elf_Scn *section = elf_file_section(file, ".gnu_debugdata", NULL);
  const Elf_Data *packed = section ? elf_rawdata(section, NULL) : NULL;
  int descriptor = packed ? create_image(error) : -1;
  if (descriptor < 0)
    return NULL;
  failure ignored = {0};
  elf_file *inner = unpack_xz(packed, descriptor, error) ? open_image(descriptor, &ignored) : NULL;
  close(descriptor);
  if (!inner)
    (void)fail(error, "it holds no whole ELF file");
  return inner;
}

// Each database gets a file system of its own, which has that one file.
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xhost/formats/sqlite_file.h>
#include <xhost/kit/units.h>

enum { SECTOR_SIZE = 4096 };

struct xh_sqlite_system {
  sqlite3_vfs methods;
  char name[32];
};

typedef struct open_file {
  sqlite3_file head;
  xh_sqlite_file *owner;
} open_file;

static xh_sqlite_file *owner_of(sqlite3_file *file) { return ((open_file *)file)->owner; }

static int read_bytes(sqlite3_file *file, void *bytes, int size, sqlite3_int64 at) {
  xh_sqlite_file *owner = owner_of(file);
  uint64_t offset = xh_least((uint64_t)at, owner->size);
  size_t present = (size_t)xh_least((uint64_t)size, owner->size - offset);
  if (present && !owner->read(owner->context, offset, bytes, present))
    return SQLITE_IOERR_READ;
  memset((char *)bytes + present, 0, (size_t)size - present);
  return present == (size_t)size ? SQLITE_OK : SQLITE_IOERR_SHORT_READ;
}

static int write_bytes(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 at) {
  xh_sqlite_file *owner = owner_of(file);
  if (!owner->write || !owner->write(owner->context, (uint64_t)at, bytes, (size_t)size))
    return SQLITE_IOERR_WRITE;
  if (owner->size < (uint64_t)(at + size))
    owner->size = (uint64_t)(at + size);
  return SQLITE_OK;
}

static int cut(sqlite3_file *file, sqlite3_int64 size) {
  owner_of(file)->size = xh_least(owner_of(file)->size, (uint64_t)size);
  return SQLITE_OK;
}

static int tell_size(sqlite3_file *file, sqlite3_int64 *size) {
  *size = (sqlite3_int64)owner_of(file)->size;
  return SQLITE_OK;
}

// This also makes SQLite pass over write-ahead logging, to which a viewer may have switched a file.
static int tell_traits(sqlite3_file *file) {
  return owner_of(file)->write ? 0 : SQLITE_IOCAP_IMMUTABLE;
}

static int tell_sector_size(sqlite3_file *file) { return (void)file, SECTOR_SIZE; }

static int close_nothing(sqlite3_file *file) { return (void)file, SQLITE_OK; }

// Nobody else can open it, so it needs neither locks nor syncs.
static int agree(sqlite3_file *file, int level) { return (void)file, (void)level, SQLITE_OK; }

static int deny_lock(sqlite3_file *file, int *is_locked) {
  *is_locked = 0;
  return (void)file, SQLITE_OK;
}

static int refuse_control(sqlite3_file *file, int request, void *argument) {
  return (void)file, (void)request, (void)argument, SQLITE_NOTFOUND;
}

static int open_the_file(sqlite3_vfs *system, const char *name, sqlite3_file *file, int flags,
                         int *granted) {
  static const sqlite3_io_methods methods = {.iVersion = 1,
                                             .xClose = close_nothing,
                                             .xRead = read_bytes,
                                             .xWrite = write_bytes,
                                             .xTruncate = cut,
                                             .xSync = agree,
                                             .xFileSize = tell_size,
                                             .xLock = agree,
                                             .xUnlock = agree,
                                             .xCheckReservedLock = deny_lock,
                                             .xFileControl = refuse_control,
                                             .xSectorSize = tell_sector_size,
                                             .xDeviceCharacteristics = tell_traits};
  (void)name;
  bool is_main = flags & SQLITE_OPEN_MAIN_DB;
  *(open_file *)file = (open_file){{is_main ? &methods : NULL}, system->pAppData};
  if (granted)
    *granted = flags;
  return is_main ? SQLITE_OK : SQLITE_CANTOPEN;
}

static int find_no_other(sqlite3_vfs *system, const char *name, int flags, int *exists) {
  *exists = 0;
  return (void)system, (void)name, (void)flags, SQLITE_OK;
}

static int delete_nothing(sqlite3_vfs *system, const char *name, int syncs) {
  return (void)system, (void)name, (void)syncs, SQLITE_OK;
}

static int keep_name(sqlite3_vfs *system, const char *name, int room, char *whole) {
  sqlite3_snprintf(room, whole, "%s", name);
  return (void)system, SQLITE_OK;
}

int xh_sqlite_open(xh_sqlite_file *file) {
  const sqlite3_vfs *usual = sqlite3_vfs_find(NULL);
  struct xh_sqlite_system *system = usual ? malloc(sizeof *system) : NULL;
  if (!(file->system = system))
    return SQLITE_NOMEM;
  snprintf(system->name, sizeof system->name, "xhost-%p", (void *)system);
  system->methods = (sqlite3_vfs){.iVersion = 1,
                                  .szOsFile = sizeof(open_file),
                                  .mxPathname = usual->mxPathname,
                                  .zName = system->name,
                                  .pAppData = file,
                                  .xOpen = open_the_file,
                                  .xDelete = delete_nothing,
                                  .xAccess = find_no_other,
                                  .xFullPathname = keep_name,
                                  .xRandomness = usual->xRandomness,
                                  .xSleep = usual->xSleep,
                                  .xCurrentTime = usual->xCurrentTime};
  int mode = file->write ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
  int status = sqlite3_vfs_register(&system->methods, 0);
  if (status == SQLITE_OK)
    status = sqlite3_open_v2("file", &file->handle, mode | SQLITE_OPEN_NOMUTEX, system->name);
  if (status == SQLITE_OK && file->write)
    status = sqlite3_exec(file->handle, "PRAGMA journal_mode = OFF", NULL, NULL, NULL);
  return status;
}

void xh_sqlite_close(xh_sqlite_file *file) {
  sqlite3_close(file->handle);
  if (file->system)
    sqlite3_vfs_unregister(&file->system->methods);
  free(file->system);
  file->handle = NULL;
  file->system = NULL;
}

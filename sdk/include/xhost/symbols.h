/* Functions, modules and source lines. Symbols and debug data are loaded when first asked for. */
#ifndef XHOST_SYMBOLS_H
#define XHOST_SYMBOLS_H

#include <xhost/abi.h>

XH_BEGIN_C

#define XH_SYMBOLS_SERVICE "xhost.symbols/1"

#define XH_FUNCTION_XRAY_ID 0x1u /* `id` is XRay's, not a hash of the name */
#define XH_FUNCTION_OFF_CPU 0x2u /* no code: it stands for the time its thread was switched out */
/* Its XRay id, in `xray_id`, went to another program's function, so `id` is a hash after all. */
#define XH_FUNCTION_RENUMBERED 0x4u
/* A frame that --by made, such as a module or a function with an argument's value. Its `symbol` is
 * the name to show. It is never the same as a function without this flag. */
#define XH_FUNCTION_GROUP 0x8u
#define XH_FUNCTION_NO_ADDRESS 0x10u /* only its module is known, as for inlined code */
/* Files of several names have a function with this symbol, and `module` is one of them. */
#define XH_FUNCTION_IN_SEVERAL_MODULES 0x20u

/* Across inputs, functions with the same symbol and ordinal are one function. Where two want the
 * same `id`, it is final only at `finish`. */
typedef struct xh_function {
  uint32_t size;
  uint32_t flags;     /* XH_FUNCTION_* */
  uint64_t address;   /* in its module */
  uint64_t code_size; /* 0 if unknown */
  int32_t id;         /* the number to show; the same in every run on the same program */
  uint32_t module;    /* 0 if unknown, and then so is the address */
  uint32_t ordinal;   /* from 0, among the module's functions that have this symbol */
  int32_t xray_id;    /* only with XH_FUNCTION_RENUMBERED */
  const char *symbol; /* mangled; NULL if unknown */
  const char *reserved_pointer;
  uint32_t base; /* in a group, the function that it is a part of, or 0 */
  uint32_t reserved;
} xh_function;

typedef struct xh_source_line {
  uint32_t size; /* set by the plugin, also when the host fills in the rest */
  uint32_t line;
  uint32_t column;
  uint32_t reserved;
  const char *file; /* with its directory */
} xh_source_line;

#define XH_MODULE_GIVEN 0x1u    /* the user named it with -m */
#define XH_MODULE_READABLE 0x2u /* an ELF file is at hand for it */
#define XH_MODULE_RECORDED 0x4u /* an input mentions it */

/* An executable or a shared library. */
typedef struct xh_module {
  uint32_t size;
  uint32_t flags;       /* XH_MODULE_* */
  const char *path;     /* the user's if given, else as recorded */
  const char *build_id; /* lower-case hex, or NULL */
  const char *name;     /* to show: the base name as recorded, or else that of `path` */
  const char *reserved;
} xh_module;

#define XH_FILE_CODE 0u  /* the file that was run */
#define XH_FILE_DEBUG 1u /* its separate debug file */

/* A named stretch of a module's addresses. */
typedef struct xh_extent {
  uint64_t address;
  uint64_t code_size;
  const char *name;
  const char *reserved;
} xh_extent;

/* One level of an inline stack. */
typedef struct xh_inline_frame {
  const char *symbol; /* the linkage name, else the name */
  const char *file;
  uint32_t line; /* innermost: of the address; further out: of the call that was inlined */
  uint32_t column;
  uint32_t discriminator; /* as the compiler wrote it */
  uint32_t function_line; /* where the function is declared */
} xh_inline_frame;

typedef struct xh_symbols_service {
  uint32_t size;
  uint32_t reserved;

  /* [finish] Functions have the indexes from 1 to this less one. */
  uint32_t (*function_limit)(const xh_host *host);
  /* [any] Never NULL: function 0, the caller of roots, has id 0 and nothing else. */
  const xh_function *(*function)(const xh_host *host, uint32_t function);
  /* [any] The name to show, never NULL: the demangled symbol; "@(41caa0)" if only the address is
   * known; "#7" if only the id is; "" for function 0. */
  const char *(*name)(const xh_host *host, uint32_t function);
  /* [any] Where the function begins. XH_OK, or XH_FAILED if nothing says. */
  int32_t (*source_line)(const xh_host *host, uint32_t function, xh_source_line *line);
  /* [any] A symbol as `name` would show it. The result may be `symbol` itself. */
  const char *(*demangle)(const xh_host *host, const char *symbol);

  /* [main] Modules have the indexes from 1 to this less one. The user's come first. */
  uint32_t (*module_limit)(const xh_host *host);
  /* [any] NULL if there is no such module. Its flags are final at `finish`. */
  const xh_module *(*module)(const xh_host *host, uint32_t module);
  /* [any] Of xh_extent, by address: the sections that hold code. */
  xh_array (*code_sections)(const xh_host *host, uint32_t module);
  /* [any] Of xh_extent, by address and then name: the function symbols, aliases included. */
  xh_array (*code_symbols)(const xh_host *host, uint32_t module);
  /* [any] The value of a symbol of any type. XH_OK, or XH_FAILED if there is none. */
  int32_t (*find_symbol)(const xh_host *host, uint32_t module, const char *symbol,
                         uint64_t *address);
  /* [any] The function whose code holds the address. Addresses that no symbol covers share one
   * function for each module. 0 if the host is out of memory. */
  uint32_t (*function_at)(const xh_host *host, uint32_t module, uint64_t address);
  /* [finish] Of xh_inline_frame, innermost first; empty without debug data for the address. The
   * same stack holds for all addresses below `*end`. The array is valid until the next call, its
   * text for the whole run. */
  xh_array (*inline_stack)(const xh_host *host, uint32_t module, uint64_t address, uint64_t *end);

  /* [any] Of uint8_t: the ELF section of this name, unpacked, from the module's file or else from
   * its debug file. Empty if neither has it. Valid for the whole run. */
  xh_array (*section)(const xh_host *host, uint32_t module, const char *name);
  /* [any] A path at which one of the module's ELF files opens, or NULL. `which` is XH_FILE_*. */
  const char *(*module_file)(const xh_host *host, uint32_t module, uint32_t which);
  /* [any] Why addresses of the module have no source lines, with what to do about it; it reads well
   * after the module's path. NULL if it has debug data and all that was asked for could be read. */
  const char *(*why_no_lines)(const xh_host *host, uint32_t module);
} xh_symbols_service;

static inline const xh_symbols_service *xh_symbols(const xh_host *host) {
  return (const xh_symbols_service *)host->service(host, XH_SYMBOLS_SERVICE);
}

static inline const xh_function *xh_function_of(const xh_host *host, uint32_t function) {
  return xh_symbols(host)->function(host, function);
}

static inline const char *xh_name_of(const xh_host *host, uint32_t function) {
  return xh_symbols(host)->name(host, function);
}

XH_END_C
#endif

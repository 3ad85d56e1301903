/* Messages for the user. The host prints them on standard error under the plugin's name, and makes
 * them safe for a terminal. <xhost/kit/report.h> has printf-like forms. */
#ifndef XHOST_DIAGNOSTICS_H
#define XHOST_DIAGNOSTICS_H

#include <xhost/abi.h>

XH_BEGIN_C

#define XH_DIAGNOSTICS_SERVICE "xhost.diagnostics/1"

#define XH_ERROR 0u   /* why the callback is about to fail */
#define XH_WARNING 1u /* the result may mislead; --quiet hides it */
#define XH_NOTE 2u    /* a choice that was made for the user; --quiet hides it */

typedef struct xh_notice {
  uint32_t level; /* XH_WARNING or XH_NOTE */
  uint32_t reserved;
  const char *text;
} xh_notice;

typedef struct xh_diagnostics_service {
  uint32_t size;
  uint32_t reserved;
  /* [any] `message` has no line end. It stops nothing: only what the callback returns does. */
  void (*report)(const xh_host *host, uint32_t level, const char *message);
  /* [finish] Of xh_notice: what the host and this plugin have said so far, also under --quiet, for
   * a saved page or picture to repeat; for the host of an analysis, since that began. Valid until
   * the next call. */
  xh_array (*notices)(const xh_host *host);
} xh_diagnostics_service;

static inline const xh_diagnostics_service *xh_diagnostics(const xh_host *host) {
  return (const xh_diagnostics_service *)host->service(host, XH_DIAGNOSTICS_SERVICE);
}

XH_END_C
#endif

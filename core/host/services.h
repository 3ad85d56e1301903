/* The tables that plugins find by id. Each `xh_host` that they are given is a host_view. */
#ifndef HOST_SERVICES_H
#define HOST_SERVICES_H

#include "host/instance.h"

#include <xhost/compare.h>

xh_host services_host(void);

extern const xh_symbols_service symbols_service;
extern const xh_compare_service compare_service;

/* Frees one of the instance's analyses of single inputs. */
void services_release(instance *owner, const host_view *view);

static inline const host_view *view_of(const xh_host *host) { return (const host_view *)host; }

#endif

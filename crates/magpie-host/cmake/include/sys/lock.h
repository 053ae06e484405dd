/* Stands in for newlib's <sys/lock.h>, whose two types libctru's headers use. */
#ifndef MAGPIE_HOST_SYS_LOCK_H
#define MAGPIE_HOST_SYS_LOCK_H

#include <stdint.h>

typedef int32_t _LOCK_T;

typedef struct {
    _LOCK_T lock;
    uint32_t thread_tag;
    uint32_t counter;
} _LOCK_RECURSIVE_T;

#endif

// The fork server's system calls where only POSIX is used. A program that replaces one of these functions
// breaks its host, and is then run cold.

#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#include <errno.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
enum { RESIDENT_UNITS_PER_KIB = 1024 };
#else
enum { RESIDENT_UNITS_PER_KIB = 1 };
#endif
#ifndef __WALL
#define __WALL 0
#endif

static long or_error(long result) { return result == -1 ? -errno : result; }

// `kernel(name, ...)` makes a system call, and returns its result or a negated error number.
#define kernel(call, ...) or_error((long)posix_##call(__VA_ARGS__))
#define posix_SYS_close close
#define posix_SYS_dup3(from, to, flags) dup2(from, to)
#define posix_SYS_exit_group(status) (_exit(status), 0)
#define posix_SYS_mmap mmap
#define posix_SYS_prctl(option, value) 0
#define posix_SYS_read read
#define posix_SYS_recvmsg recvmsg
#define posix_SYS_wait4 wait4
#define posix_SYS_write write

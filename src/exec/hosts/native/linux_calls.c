// The native host's system calls on Linux.
//
// The host shares a link with a stranger's program, which may well have its own `read`, `wait` or
// `link`. So it defines no global name, and calls no libc function that a program might replace.

#define _GNU_SOURCE
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__ILP32__)
#define SNAPSHOTS 1
#else
#define SNAPSHOTS 0
#endif

#ifndef IN_INTERPRETER
#define IN_INTERPRETER 0
#endif

// Null in a static executable.
extern char _DYNAMIC[] __attribute__((weak));

enum { RESIDENT_UNITS_PER_KIB = 1 };

// `kernel(number, ...)` makes a system call, and returns its result or a negated error number.
#define kernel(...) kernel_padded(__VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define kernel_padded(number, a, b, c, d, e, f, ...) \
    refute_kernel(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

#if SNAPSHOTS
// The one instruction from which calls reach the kernel during a set-up or a snapshot ends at `refute_gate_end`.
__attribute__((visibility("hidden"))) long refute_kernel(long, long, long, long, long, long, long);
__attribute__((visibility("hidden"))) extern const char refute_gate_end[];
__attribute__((visibility("hidden"))) void refute_return_from_signal(void);
__asm__(".pushsection .text\n"
        "refute_kernel:\n"
        "    mov %rdi, %rax; mov %rsi, %rdi; mov %rdx, %rsi; mov %rcx, %rdx\n"
        "    mov %r8, %r10; mov %r9, %r8; mov 8(%rsp), %r9\n"
        "refute_gate:\n"
        "    syscall\n"
        "refute_gate_end:\n"
        "    ret\n"
        "refute_return_from_signal:\n"
        "    mov $15, %eax\n"
        "    jmp refute_gate\n"
        ".popsection\n");
#else
static long refute_kernel(long number, long a, long b, long c, long d, long e, long f) {
    int program_errno = errno;
    long result = syscall(number, a, b, c, d, e, f);
    if (result == -1) result = -errno;
    errno = program_errno;
    return result;
}
#endif


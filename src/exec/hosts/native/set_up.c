// Runs the program's set-up once, and starts the snapshot or the fork server where it ends.
//
// The set-up is all that comes before the first step that could differ between two runs: a read of the
// input, the clock or random numbers, or any system call that is not known to be harmless. The kernel
// sends each call to the handler here, and reading the clock faults. The step is then made by each run.

enum serving { FROM_SNAPSHOT, BY_FORKING };

static struct {
    enum serving serving;
    // The code with which libc reads the clock without a system call.
    struct span vdso;
    // The program's own actions for the two signals that the host takes.
    struct action on_call, on_fault;
    long open_files;
    uint64_t started_micros;
} observer;

// An interpreter has work to do before the snapshot, and at the start of each run.
static void before_serving(void);
static void before_run(void);
static void on_set_up_signal(int signal, siginfo_t *details, void *context);

static _Noreturn void ask_for_restart(const char *reason) {
    reply("restart ", reason);
    quit(0);
}

// An interpreter's hooks must run on its own stack. A native program's must keep the bytes of a cold run.
static void take_signals(void) {
    unsigned long flags = IN_INTERPRETER ? 0 : SA_ONSTACK;
    catch_signal(SIGSYS, on_set_up_signal, flags, &observer.on_call);
    catch_signal(SIGSEGV, on_set_up_signal, flags, &observer.on_fault);
}

static void return_signals(void) {
    kernel(SYS_rt_sigaction, SIGSYS, &observer.on_call, NULL, sizeof observer.on_call.mask);
    kernel(SYS_rt_sigaction, SIGSEGV, &observer.on_fault, NULL, sizeof observer.on_fault.mask);
}

enum { PR_DISPATCH = 59, DISPATCH_OFF = 0, DISPATCH_ON = 1 };

static void stop_trapping(void) {
    kernel(SYS_prctl, PR_DISPATCH, DISPATCH_OFF);
    kernel(SYS_prctl, PR_SET_TSC, PR_TSC_ENABLE);
    kernel(SYS_mprotect, observer.vdso.start, size_of(observer.vdso), PROT_READ | PROT_EXEC);
}

static void note_vdso(struct region region) {
    if (after(region.name, "[vdso]")) observer.vdso = region.span;
}

static void observe_set_up(enum serving serving) {
    observer.serving = serving;
    if (!for_each_region(note_vdso) || kernel(SYS_mprotect, observer.vdso.start, size_of(observer.vdso), PROT_READ) < 0 ||
        kernel(SYS_prctl, PR_SET_TSC, PR_TSC_SIGSEGV) < 0 || kernel(SYS_prctl, PR_DISPATCH, DISPATCH_ON, refute_gate_end, 1) < 0)
        ask_for_restart("this kernel does not show where a set-up ends");
    // The snapshot saves this stack as it does the program's, since each run starts by leaving the handler.
    stack_t stack = {.ss_size = 64 << 10};
    stack.ss_sp = allocate(SET_UP_STACK_PLACE, stack.ss_size);
    kernel(SYS_sigaltstack, &stack, &host.process.signal_stack);
    take_signals();
    start_meter();
    observer.started_micros = cpu_micros(&host.usage_before);
}

static int record_output(struct printed *printed, const struct iovec *parts, long count, long *result) {
    size_t size = printed->size;
    for (const struct iovec *part = parts; part < parts + count; part++) {
        if (part->iov_len > MOST_PRINTED - size) return 0;
        copy(printed->text + size, part->iov_base, part->iov_len);
        size += part->iov_len;
    }
    *result = (long)(size - printed->size);
    printed->size = size;
    return 1;
}

// A forked run may be given files in its working directory. A run from a snapshot never is.
static int is_same_in_each_run(long folder, const char *path) {
    if (*path != '/') return (int)folder == AT_FDCWD && observer.serving == FROM_SNAPSHOT;
    return !after(path, "/dev/") && !after(path, "/proc/");
}

static int is_own_file(long descriptor) { return (int)descriptor > HANDOVER; }
static int is_output(long descriptor) { return (int)descriptor == 1 || (int)descriptor == 2; }

// Whether the call gives each run the same result, and changes only what each run inherits.
static int is_harmless(long call, const long *args) {
    enum { FUTEX_WAKE_PRIVATE = 129, NONBLOCKING = 1 };
    const char *first = (const char *)args[0], *second = (const char *)args[1];
    switch (call) {
    case SYS_brk:
    case SYS_munmap:
    case SYS_mremap:
    case SYS_mprotect:
    case SYS_madvise:
    case SYS_getuid:
    case SYS_geteuid:
    case SYS_getgid:
    case SYS_getegid:
    case SYS_sched_getaffinity:
    case SYS_sysinfo:
    case SYS_uname: return 1;
    case SYS_mmap: return !(args[3] & MAP_SHARED) && (args[3] & MAP_ANONYMOUS || is_own_file(args[4]));
    case SYS_futex: return (int)args[1] == FUTEX_WAKE_PRIVATE;
    case SYS_prlimit64: return args[2] == 0 || (int)args[1] == RLIMIT_STACK;
    case SYS_poll: return args[1] == 3 && args[2] == 0 && ((struct pollfd *)first)->events == 0;
    // An interpreter reads it for each lock. Its host sees to it that the program's own readings end the set-up.
    case SYS_clock_gettime: return IN_INTERPRETER && args[0] == CLOCK_MONOTONIC;

    case SYS_getcwd: return observer.serving == FROM_SNAPSHOT;
    case SYS_access:
    case SYS_stat:
    case SYS_lstat:
    case SYS_readlink: return is_same_in_each_run(AT_FDCWD, first);
    case SYS_openat: return !(args[2] & (O_ACCMODE | O_CREAT | O_TRUNC)) && is_same_in_each_run(args[0], second);
    case SYS_statx:
    case SYS_newfstatat:
        if (second && *second) return is_same_in_each_run(args[0], second);
        return is_own_file(args[0]) || is_output(args[0]);
    case SYS_fstat: return is_own_file(args[0]) || is_output(args[0]);
    case SYS_ioctl: return is_own_file(args[0]) || (is_output(args[0]) && asks_for_terminal((unsigned)args[1]));
    case SYS_fcntl: return is_own_file(args[0]) && (int)args[1] != F_DUPFD && (int)args[1] != F_DUPFD_CLOEXEC;
    case SYS_read:
    case SYS_pread64:
    case SYS_lseek:
    case SYS_getdents64:
    case SYS_close: return is_own_file(args[0]);
    // glibc's `malloc` draws a key with which it finds double frees.
    case SYS_getrandom: return args[1] == sizeof(long) && args[2] == NONBLOCKING && _DYNAMIC && !IN_INTERPRETER;
    }
    return 0;
}

// Returns 0 if the call ends the set-up.
static int answer_in_set_up(long call, const long *args, long *result) {
    if (call == SYS_write && is_output(args[0]))
        return record_output(&host.printed[args[0] - 1], &(struct iovec){(void *)args[1], (size_t)args[2]}, 1, result);
    if (call == SYS_writev && is_output(args[0]))
        return record_output(&host.printed[args[0] - 1], (struct iovec *)args[1], (int)args[2], result);
    if (call == SYS_sigaltstack) {
        *result = set_signal_stack((stack_t *)args[0], (stack_t *)args[1]);
    } else if (call == SYS_rt_sigaction) {
        return_signals();
        *result = pass_on(call, args);
        take_signals();
    } else if (call == SYS_openat && is_memory_map((char *)args[1])) {
        *result = -ENOENT;
    } else if (is_harmless(call, args)) {
        *result = pass_on(call, args);
        if (*result >= 0) observer.open_files += (call == SYS_openat) - (call == SYS_close);
    } else {
        return 0;
    }
    return 1;
}

static int needs_input_or_exits(long call, const long *args) {
    if (call == SYS_mmap) return (int)args[4] == 0 && !(args[3] & MAP_ANONYMOUS);
    const long on_descriptors[] = {SYS_read, SYS_readv, SYS_pread64, SYS_lseek, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_ioctl};
    for (size_t index = 0; index < sizeof on_descriptors / sizeof *on_descriptors; index++)
        if (call == on_descriptors[index]) return (int)args[0] == 0;
    return call == SYS_exit_group;
}

// The program may be inside libc, or holding its locks, so libc's `fork` cannot be used.
static pid_t fork_unseen(void) { return (pid_t)kernel(SYS_clone, SIGCHLD); }

// Returns at the start of each run.
static void end_set_up(ucontext_t *context) {
    start_meter();
    host.set_up.cpu_micros += cpu_micros(&host.usage_before) - observer.started_micros;
    host.set_up.memory_kib = (uint64_t)host.usage_before.ru_maxrss;
    stop_trapping();
    return_signals();
    if (observer.open_files > 0) ask_for_restart("it keeps a file open");
    before_serving();
    // Leaving the handler makes `uc_stack` the signal stack.
    if (observer.serving == FROM_SNAPSHOT) {
        host.first_signal_stack = host.process.signal_stack;
        context->uc_stack = host_signal_stack();
        serve_snapshots();
    } else {
        context->uc_stack = host.process.signal_stack;
        if (context->uc_stack.ss_size == 0) context->uc_stack.ss_flags = SS_DISABLE;
        serve_forks(1, NULL, fork_unseen, &host.set_up);
        for (int stream = 0; stream < 2; stream++)
            if (host.printed[stream].size > 0) kernel(SYS_write, stream + 1, host.printed[stream].text, host.printed[stream].size);
    }
    before_run();
}

static void on_set_up_signal(int signal, siginfo_t *details, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    const long args[] = {registers[REG_RDI], registers[REG_RSI], registers[REG_RDX],
                         registers[REG_R10], registers[REG_R8],  registers[REG_R9]};
    unsigned char *code = (unsigned char *)registers[REG_RIP];
    long result, call = signal == SIGSYS ? details->si_syscall : SYS_clock_gettime;
    if (signal == SIGSYS) {
        if (details->si_arch != AUDIT_ARCH_X86_64) ask_for_restart("it makes 32-bit system calls");
        if (answer_in_set_up(call, args, &result)) {
            registers[REG_RAX] = result;
            return;
        }
        // Each run makes the call again, from where a shortcut can take it.
        code -= SYSCALL_SIZE;
        registers[REG_RIP] = (greg_t)(follows_its_number(code, call) ? code - MOV_SIZE : code);
        registers[REG_RAX] = call;
    } else if ((char *)code < observer.vdso.start || (char *)code >= observer.vdso.end) {
        // A general protection fault is how `rdtsc` is refused.
        if (details->si_code != SI_KERNEL || code[0] != 0x0F) ask_for_restart("it crashes before it reads its input");
    } else if (is_harmless(call, args)) {
        // Returns from the function that was called.
        registers[REG_RAX] = pass_on(call, args);
        registers[REG_RIP] = *(greg_t *)registers[REG_RSP];
        registers[REG_RSP] += sizeof(greg_t);
        return;
    }
    host.set_up.ended_by = needs_input_or_exits(call, args) ? 0 : call;
    end_set_up(context);
}

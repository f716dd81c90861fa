// Answers the program's system calls. A call that is not named here gives the run up to a fork.

static uint64_t bit_of(int signal) { return 1UL << (signal - 1); }

static const struct action *action_of(int signal) {
    return (host.process.changed_actions & bit_of(signal) ? host.actions : host.first_actions) + signal;
}

// Actions and masks are only noted. If one would ever matter, the run is given up.
static long set_action(int signal, const struct action *new_action, struct action *old_action) {
    if (signal < 1 || signal >= SIGNALS || (new_action && (signal == SIGKILL || signal == SIGSTOP))) return -EINVAL;
    struct action old = *action_of(signal);
    if (new_action) {
        host.actions[signal] = *new_action;
        host.process.changed_actions |= bit_of(signal);
    }
    if (old_action) *old_action = old;
    return 0;
}

static long set_mask(int how, const uint64_t *signals, uint64_t *old_signals) {
    uint64_t old = host.process.blocked_signals;
    if (signals && (unsigned)how > SIG_SETMASK) return -EINVAL;
    if (signals) host.process.blocked_signals = how == SIG_BLOCK ? old | *signals : how == SIG_UNBLOCK ? old & ~*signals : *signals;
    if (old_signals) *old_signals = old;
    return 0;
}

static long set_signal_stack(const stack_t *new_stack, stack_t *old_stack) {
    stack_t old = host.process.signal_stack;
    if (old.ss_size == 0) old.ss_flags = SS_DISABLE;
    if (new_stack) host.process.signal_stack = new_stack->ss_flags & SS_DISABLE ? (stack_t){0} : *new_stack;
    if (old_stack) *old_stack = old;
    return 0;
}

static int has_default_action(int signal) { return action_of(signal)->handler == (void *)SIG_DFL; }

// Only `abort`, and with it a failed assertion or an uncaught exception, is simple enough.
static _Noreturn void raise_signal(long call, int target, int signal) {
    int is_abort = signal == SIGABRT && target == host.process_id;
    if (is_abort && has_default_action(signal) && !(host.process.blocked_signals & bit_of(signal))) end_run(SIGNALED, signal);
    end_run(UNSUPPORTED_CALL, call);
}

// Programs search until `clock()` nears the limit, so it has to start from the time of the set-up.
static long read_clock(int clock, struct timespec *time) {
    if (clock < 0) end_run(UNSUPPORTED_CALL, SYS_clock_gettime);
    long result = kernel(SYS_clock_gettime, clock, time);
    if (result == 0 && (clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID)) {
        int64_t nanos = time->tv_sec * 1000000000 + time->tv_nsec +
                        ((int64_t)host.set_up.cpu_micros - (int64_t)cpu_micros(&host.usage_before)) * 1000;
        *time = (struct timespec){nanos / 1000000000, nanos % 1000000000};
    }
    return result;
}

// Rust reads this to find its stack, only to word the message of an overflow, and can do without.
static int is_memory_map(const char *path) {
    const char *rest = after(path, "/proc/self/maps");
    return rest && !*rest;
}

// Looking for a file that is not there changes nothing, and many solutions look for `input.txt`.
static long look_for_file(long call, int folder, const char *path, long flags) {
    if (is_memory_map(path)) return -ENOENT;
    int is_plain = folder == AT_FDCWD && *path && !(flags & (O_CREAT | O_NOFOLLOW | AT_SYMLINK_NOFOLLOW * (call != SYS_openat)));
    if (is_plain && kernel(SYS_faccessat, folder, path, F_OK) == -ENOENT) return -ENOENT;
    end_run(UNSUPPORTED_CALL, SYS_openat);
}

static int names_stream(const char *path, long flags) { return flags & AT_EMPTY_PATH && (!path || !*path); }

// glibc asks with TCGETS2 since version 2.42.
static int asks_for_terminal(unsigned request) {
    const unsigned tcgets2 = 0x802C542A;
    return request == TCGETS || request == tcgets2 || request == TIOCGWINSZ;
}

static long answer_about_streams(long call, const long *args) {
    int descriptor = (int)args[0];
    char *buffer = (char *)args[1];
    switch (call) {
    case SYS_read: return read_stream(descriptor, buffer, args[2]);
    case SYS_write: return write_stream(descriptor, buffer, args[2]);
    case SYS_readv: return each_part(read_stream, descriptor, (struct iovec *)buffer, (int)args[2]);
    case SYS_writev: return each_part(write_stream, descriptor, (struct iovec *)buffer, (int)args[2]);
    case SYS_lseek: return seek_stream(descriptor, args[1], (int)args[2]);
    case SYS_close: return close_stream(descriptor);
    case SYS_fstat: return stat_stream(descriptor, (struct stat *)buffer);
    case SYS_poll: return poll_streams((struct pollfd *)args[0], args[1], (int)args[2]);
    case SYS_openat: return look_for_file(call, descriptor, buffer, args[2]);
    case SYS_access: return look_for_file(call, AT_FDCWD, (char *)args[0], 0);
    case SYS_newfstatat:
        if (names_stream(buffer, args[3])) return stat_stream(descriptor, (struct stat *)args[2]);
        return look_for_file(call, descriptor, buffer, args[3]);
    case SYS_statx:
        if (names_stream(buffer, args[2])) return statx_stream(descriptor, args[2], args[3], (char *)args[4]);
        return look_for_file(call, descriptor, buffer, args[2]);
    case SYS_pread64:
        if (descriptor != 0 || !is_open(0) || args[3] < 0) break;
        return (long)copy_input(buffer, args[2], args[3]);
    case SYS_fcntl:
        if ((int)args[1] != F_GETFD && (int)args[1] != F_GETFL) break;
        return is_open(descriptor) ? kernel(call, descriptor, args[1]) : -EBADF;
    case SYS_ioctl:
        if (!is_open(descriptor)) return -EBADF;
        if (asks_for_terminal((unsigned)args[1])) return -ENOTTY;
        if ((unsigned)args[1] != FIONREAD || descriptor != 0) break;
        *(int *)args[2] = (int)(host.run->input_size - host.process.input_offset);
        return 0;
    }
    end_run(UNSUPPORTED_CALL, call);
}

static long pass_on(long call, const long *args) {
    return kernel(call, args[0], args[1], args[2], args[3], args[4], args[5]);
}

static long answer(long call, const long *args) {
    enum { FUTEX_WAKE_PRIVATE = 129 };
    char *place = (char *)args[0];
    switch (call) {
    case SYS_exit:
    case SYS_exit_group: end_run(EXITED, args[0] & 0xFF);

    case SYS_brk: return move_break(place);
    case SYS_munmap: return unmap(place, args[1]);
    case SYS_mremap: return remap(place, args[1], args[2], args[3]);
    case SYS_mprotect:
    case SYS_madvise: own_mapping(call, place, args[1]); return pass_on(call, args);
    case SYS_mmap:
        if (args[3] & MAP_ANONYMOUS) return map_anonymous(place, args[1], args[2], args[3]);
        if ((int)args[4] == 0 && is_open(0)) return map_input(place, args[1], args[2], args[3], args[5]);
        break;

    case SYS_rt_sigaction: return set_action((int)args[0], (struct action *)args[1], (struct action *)args[2]);
    case SYS_rt_sigprocmask: return set_mask((int)args[0], (uint64_t *)args[1], (uint64_t *)args[2]);
    case SYS_sigaltstack: return set_signal_stack((stack_t *)args[0], (stack_t *)args[1]);
    case SYS_tgkill: raise_signal(call, (int)args[1], (int)args[2]);

    case SYS_clock_gettime: return read_clock((int)args[0], (struct timespec *)args[1]);
    // With one thread there is nobody to wake.
    case SYS_futex:
        if ((int)args[1] == FUTEX_WAKE_PRIVATE) return 0;
        break;
    case SYS_prlimit64:
        if (args[2] == 0) return pass_on(call, args);
        break;

    case SYS_getpid:
    case SYS_gettid: return host.process_id;

    // These change nothing.
    case SYS_getrandom:
    case SYS_getuid:
    case SYS_geteuid:
    case SYS_getgid:
    case SYS_getegid:
    case SYS_gettimeofday:
    case SYS_time:
    case SYS_clock_getres:
    case SYS_sched_getaffinity:
    case SYS_sched_yield:
    case SYS_sysinfo:
    case SYS_uname: return pass_on(call, args);

    default: return answer_about_streams(call, args);
    }
    end_run(UNSUPPORTED_CALL, call);
}

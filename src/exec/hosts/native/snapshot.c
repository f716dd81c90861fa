// The life of a snapshot host: take the snapshot, then start and end runs, a batch at a time.

enum { BATCH_MICROS = 50000, BATCH_OUTPUT = 256 << 10, MOST_PROCESS_ID = 1 << 22, FEW_PAGES = 64 };

// refute_suspend(then, stack) saves the registers that a call keeps, and calls `then(saved)` on `stack`.
// Each refute_resume(saved) makes it return, once more.
__attribute__((visibility("hidden"))) void refute_suspend(void then(char *), char *);
__attribute__((visibility("hidden"))) _Noreturn void refute_resume(char *);
__asm__(".pushsection .text\n"
        "refute_suspend:\n"
        "    push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15\n"
        "    mov %rdi, %rax; mov %rsp, %rdi; mov %rsi, %rsp\n"
        "    call *%rax\n"
        "refute_resume:\n"
        "    mov %rdi, %rsp\n"
        "    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx\n"
        "    ret\n"
        ".popsection\n");

static void start_meter(void) { kernel(SYS_getrusage, RUSAGE_SELF, &host.usage_before); }

static void await_batch(void) {
    char request[16];
    read_request(request, sizeof request);
    host.batch_micros = 0;
    host.run = host.batch->runs;
    host.run->output_at = OUTPUT_AT;
    start_meter();
}

static _Noreturn void start_run(void) {
    clear(&host.process, sizeof host.process);
    host.process.signal_stack = host.first_signal_stack;
    // Programs seed themselves from it, so no two runs in a row may share one.
    host.process_id = host.process_id % MOST_PROCESS_ID + 1;
    host.run->error_size = 0;
    host.run->output_size = host.printed[0].size;
    if (host.printed[0].size > 0) copy(shared(host.run->output_at), host.printed[0].text, host.printed[0].size);
    if (host.printed[1].size > 0) write_error(host.printed[1].text, host.printed[1].size);
    // The rounding mode, and whatever a crash left on the x87 stack.
    __asm__ volatile("fninit; fldcw %0; ldmxcsr %1" : : "m"(host.x87_control), "m"(host.sse_control));
    refute_resume(host.resume_stack);
}

static uint64_t faults_of(const struct rusage *usage) { return (uint64_t)(usage->ru_minflt + usage->ru_majflt); }

// The kernel knows only the peak of the host's whole life, which includes the shared pages. That
// bounds the peak of a run, and so does all that the run can have had resident.
static uint64_t peak_kib(const struct rusage *usage, uint64_t faults) {
    const struct run *run = host.run;
    host.shared_inputs_end = greatest(host.shared_inputs_end, run->input_at + host.process.input_offset);
    host.shared_outputs_end = greatest(host.shared_outputs_end, run->output_at + run->output_size);
    uint64_t shared_kib = (host.shared_inputs_end - INPUT_AT + host.shared_outputs_end - OUTPUT_AT) / 1024;
    uint64_t lifetime_kib = greatest((uint64_t)usage->ru_maxrss, shared_kib + host.set_up.memory_kib) - shared_kib;
    uint64_t resident_kib = host.set_up.memory_kib + (host.touched_bytes + faults * PAGE) / 1024;
    if (usage->ru_maxrss > host.usage_before.ru_maxrss) resident_kib = greatest(resident_kib, lifetime_kib);
    return least(lifetime_kib + host.unmapped_bytes / 1024, resident_kib);
}

static _Noreturn void end_run(enum outcome outcome, long detail) {
    struct run *run = host.run;
    struct rusage usage;
    kernel(SYS_getrusage, RUSAGE_SELF, &usage);
    uint64_t faults = faults_of(&usage) - faults_of(&host.usage_before);
    uint64_t micros = cpu_micros(&usage) - cpu_micros(&host.usage_before);
    run->cpu_micros = host.set_up.cpu_micros + micros;
    run->memory_kib = peak_kib(&usage, faults);
    // Near the limit the figure has to be exact.
    run->outcome = run->memory_kib * 1024 > host.batch->memory_limit / 8 * 7 ? EXCEPTIONAL : outcome;
    run->detail = (uint64_t)detail;
    publish_errors();
    __atomic_store_n(&host.batch->done, (uint64_t)(run - host.batch->runs) + 1, __ATOMIC_RELEASE);

    uint64_t output_end = run->output_at + run->output_size + run->error_size;
    restore_memory(faults > 0, micros);
    host.batch_micros += micros;
    int is_spent = host.batch_micros > BATCH_MICROS || output_end > OUTPUT_AT + BATCH_OUTPUT;
    if (run->outcome != EXITED || detail != 0 || is_spent || host.batch->done >= host.batch->count) {
        reply("done", "");
        await_batch();
    } else {
        (++host.run)->output_at = output_end;
        // Reading the meter takes longer than a light restoring, which may as well count for the next run.
        copy(&host.usage_before, &usage, sizeof usage);
        if (faults > 0 || host.written_count > FEW_PAGES || host.touched_bytes > HEAP_KEPT) start_meter();
    }
    start_run();
}

static void on_call(int signal, siginfo_t *details, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    const long args[] = {registers[REG_RDI], registers[REG_RSI], registers[REG_RDX],
                         registers[REG_R10], registers[REG_R8],  registers[REG_R9]};
    if (signal != SIGSYS || details->si_arch != AUDIT_ARCH_X86_64) end_run(UNSUPPORTED_CALL, details->si_syscall);
    registers[REG_RIP] = (greg_t)make_shortcut(details->si_syscall, (unsigned char *)registers[REG_RIP]);
    registers[REG_RAX] = refute_answer(details->si_syscall, args);
}

// A bad pointer in a call is an error for the kernel to return, and a handler has to really run.
static void on_crash(int signal) {
    end_run(host.process.is_in_call || !has_default_action(signal) ? EXCEPTIONAL : SIGNALED, signal);
}

// No signal is blocked while a handler runs, so a run can end by jumping out of one.
static void catch_signal(int signal, void *handler, unsigned long flags, struct action *old) {
    enum { SA_RESTORER = 0x04000000 };
    struct action action = {handler, flags | SA_SIGINFO | SA_NODEFER | SA_RESTORER, refute_return_from_signal, 0};
    if (kernel(SYS_rt_sigaction, signal, &action, old, sizeof action.mask) < 0) give_up("its host cannot catch signals");
}

static stack_t host_signal_stack(void) { return (stack_t){.ss_sp = host.signal_stack, .ss_size = sizeof host.signal_stack}; }

static void trap_calls_and_crashes(void) {
    for (int signal = 1; signal < SIGNALS; signal++)
        kernel(SYS_rt_sigaction, signal, NULL, host.first_actions + signal, sizeof host.first_actions->mask);
    stack_t stack = host_signal_stack();
    // Seeing that there is one saves Rust from mapping a signal stack for each run.
    if (host.first_signal_stack.ss_size == 0) host.first_signal_stack = stack;
    if (kernel(SYS_sigaltstack, &stack, NULL) < 0) give_up("its host cannot catch signals");
    const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    for (size_t index = 0; index < sizeof crashes / sizeof *crashes; index++) catch_signal(crashes[index], on_crash, SA_ONSTACK, NULL);
    catch_signal(SIGSYS, on_call, SA_ONSTACK, NULL);

    enum { CALLER = offsetof(struct seccomp_data, instruction_pointer) };
    uintptr_t gate = (uintptr_t)refute_gate_end;
    struct sock_filter only_the_gate[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, CALLER),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)gate, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, CALLER + 4),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)(gate >> 32), 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
    };
    struct sock_fprog filter = {sizeof only_the_gate / sizeof *only_the_gate, only_the_gate};
    kernel(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1);
    if (kernel(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter) < 0)
        give_up("the kernel has no seccomp filters");
}

static void take_snapshot(char *resume_stack) {
    start_meter();
    if (faults_of(&host.usage_before) == 0) give_up("the kernel does not count page faults");
    if (host.set_up.memory_kib == 0) host.set_up.memory_kib = (uint64_t)host.usage_before.ru_maxrss;
    host.process_id = kernel(SYS_getpid);
    host.resume_stack = resume_stack;
    __asm__ volatile("fnstcw %0; stmxcsr %1" : "=m"(host.x87_control), "=m"(host.sse_control));
    long batch = kernel(SYS_mmap, SHARED_PLACE, SHARED_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, HANDOVER, 0);
    if (batch != (long)SHARED_PLACE) give_up("its host found no memory");
    host.batch = (struct batch *)batch;
    host.batch->set_up_micros = host.set_up.cpu_micros;
    host.shared_inputs_end = INPUT_AT;
    host.shared_outputs_end = OUTPUT_AT;
    for (int descriptor = 0; descriptor <= 2; descriptor++) kernel(SYS_fstat, descriptor, &host.stream_status[descriptor]);
    // A huge page would make two megabytes to clear out of one touch.
    kernel(SYS_prctl, PR_SET_THP_DISABLE, 1);
    save_memory();
    trap_calls_and_crashes();
    reply_ready(&host.set_up);
    await_batch();
    start_run();
}

// Returns at the start of each run.
static void serve_snapshots(void) { refute_suspend(take_snapshot, host.stack + sizeof host.stack); }

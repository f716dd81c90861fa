// A trapped system call costs a signal, which is most of a small run. So the first trap at a place
// rewrites the code there to jump to the host. A place of any other shape just goes on trapping.

enum { JUMP = 5, LOAD_RETURN = 7, STUB_ROOM = 32 };

__attribute__((used)) static long refute_answer(long call, const long *args) {
    host.process.is_in_call = 1;
    long result = answer(call, args);
    host.process.is_in_call = 0;
    return result;
}

// refute_shortcut acts as `syscall` does, keeping all but rax, rcx and r11, and then jumps to rcx.
// It runs on the host's stack. The stubs are in the text, since a jump reaches only 2 GB.
__attribute__((visibility("hidden"))) extern unsigned char refute_shortcut[], refute_stubs[PAGE];
_Static_assert(offsetof(struct host_state, stack) == 0 && HOST_STACK == 0x40000, "refute_shortcut knows the stack's top");
__asm__(".pushsection .text\n"
        "refute_shortcut:\n"
        "    mov %rsp, %r11; movabs $0x200000040000, %rsp\n"
        "    push %r11; push %rcx; push %r9; push %r8; push %r10; push %rdx; push %rsi; push %rdi\n"
        "    mov %rax, %rdi; mov %rsp, %rsi; sub $256, %rsp\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
        "    movaps %xmm\\n, 16 * \\n(%rsp)\n"
        "    .endr\n"
        "    call refute_answer\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
        "    movaps 16 * \\n(%rsp), %xmm\\n\n"
        "    .endr\n"
        "    add $256, %rsp\n"
        "    pop %rdi; pop %rsi; pop %rdx; pop %r10; pop %r8; pop %r9; pop %rcx; pop %rsp\n"
        "    jmp *%rcx\n"
        "refute_stubs:\n"
        "    .fill 4096, 1, 0xCC\n"
        ".popsection\n");

static int protect_code(const unsigned char *start, size_t size, int extra) {
    char *first = page_down(start);
    return kernel(SYS_mprotect, first, page_up(start + size) - first, PROT_READ | PROT_EXEC | extra) == 0;
}

static unsigned char *put_code(unsigned char *at, const void *code, size_t size) {
    copy(at, code, size);
    return at + size;
}

static unsigned char *put_jump(unsigned char *at, const unsigned char *target) {
    int32_t distance = (int32_t)(target - (at + JUMP));
    return put_code(put_code(at, "\xE9", 1), &distance, sizeof distance);
}

static int starts_with(const unsigned char *code, const char *bytes, size_t size) {
    while (size > 0 && code[size - 1] == (unsigned char)bytes[size - 1]) size--;
    return size == 0;
}

// Sends the `syscall` at `site`, with `before` bytes of code before it and `behind` after it, through a stub.
static void divert(unsigned char *site, size_t before, size_t behind) {
    unsigned char *stub = refute_stubs + host.stubs_used, *start = site - before;
    if (host.stubs_used == PAGE || !protect_code(stub, STUB_ROOM, PROT_WRITE) || !protect_code(start, JUMP, PROT_WRITE)) return;
    host.stubs_used += STUB_ROOM;
    // lea 5(%rip), %rcx
    unsigned char *end = put_code(put_code(stub, start, before), "\x48\x8D\x0D\x05\0\0\0", LOAD_RETURN);
    end = put_code(put_jump(end, refute_shortcut), site + SYSCALL_SIZE, behind);
    put_jump(end, site + SYSCALL_SIZE + behind);
    put_jump(start, stub);
    protect_code(stub, STUB_ROOM, 0);
    protect_code(start, JUMP, 0);
}

// Returns where the trapped run goes on once the call is answered.
static unsigned char *make_shortcut(long call, unsigned char *next) {
    enum { COMPARISON = 6 };
    unsigned char *site = next - SYSCALL_SIZE;
    if ((char *)site < host.text.start + 2 * JUMP || (char *)site > host.text.end - 2 * JUMP) return next;
    if (follows_its_number(site, call)) {
        divert(site, MOV_SIZE, 0);
        return next;
    }
    // syscall; cmp $-4096, %rax. Nothing may jump to the comparison, which holds for these small wrappers.
    int is_wrapper = call == SYS_read || call == SYS_exit_group || call == SYS_brk || call == SYS_openat;
    if (!is_wrapper || !starts_with(next, "\x48\x3D\x00\xF0\xFF\xFF", COMPARISON)) return next;
    size_t stub_at = host.stubs_used;
    divert(site, 0, COMPARISON);
    return host.stubs_used == stub_at ? next : refute_stubs + stub_at + LOAD_RETURN + JUMP;
}

// The native host's messages to refute, which hosts/protocol.md describes.

enum { REQUESTS = 3, REPLIES = 4, HANDOVER = 5 };

static int is_error(long result) { return (unsigned long)result > -4096UL; }

static _Noreturn void quit(int status) {
    for (;;) kernel(SYS_exit_group, status);
}

// What follows `prefix` in `text`, or NULL if it does not start so.
static char *after(const char *text, const char *prefix) {
    while (*prefix)
        if (*text++ != *prefix++) return NULL;
    return (char *)text;
}

static char *put_text(char *end, const char *text) {
    while (*text) *end++ = *text++;
    return end;
}

static char *put_number(char *end, uint64_t number) {
    if (number >= 10) end = put_number(end, number / 10);
    *end++ = (char)('0' + number % 10);
    return end;
}

static void send_line(char *line, char *end) {
    *end++ = '\n';
    if (kernel(SYS_write, REPLIES, line, end - line) < 0) quit(1);
}

static void reply(const char *word, const char *rest) {
    char line[160];
    send_line(line, put_text(put_text(line, word), rest));
}

static _Noreturn void give_up(const char *reason) {
    reply("unfit ", reason);
    quit(0);
}

// What came before the point at which runs start, and counts for each of them.
struct set_up {
    uint64_t cpu_micros, memory_kib;
    // The system call that ended it before the first read of the input, or 0.
    long ended_by;
};

static void reply_ready(const struct set_up *set_up) {
    char call[24] = {0};
    if (set_up->ended_by) put_number(put_text(call, " "), (uint64_t)set_up->ended_by);
    reply("ready", call);
}

// Reads some of a request. When refute is gone, so are we.
static size_t read_request(char *buffer, size_t room) {
    long length = kernel(SYS_read, REQUESTS, buffer, room);
    if (length <= 0) quit(0);
    return (size_t)length;
}

static uint64_t cpu_micros(const struct rusage *usage) {
    return (uint64_t)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * 1000000 +
           (uint64_t)(usage->ru_utime.tv_usec + usage->ru_stime.tv_usec);
}

static char *allocate(void *place, size_t size) {
    long start = kernel(SYS_mmap, place, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (is_error(start) || (place && start != (long)place)) give_up("its host found no memory");
    return (char *)start;
}

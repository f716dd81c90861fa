// The state of a host that runs a set-up or takes a snapshot, and the memory that it shares with refute.
//
// A snapshot host runs the program again and again in one process. A seccomp filter turns each of
// the program's system calls into a signal, whose handler answers it from memory, passes it on and
// notes what to undo, or gives the run up. When the program exits, its memory is put back.

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>

enum { PAGE = 4096, SIGNALS = 65, MOST_SPANS = 4096, MOST_RUNS = 512 };
enum { ERRORS_KEPT = 64 << 10, MOST_PRINTED = 64 << 10, HOST_STACK = 256 << 10 };

// The layout of the shared memory is that of snapshot.rs.
enum { INPUT_AT = 64 << 10, OUTPUT_AT = INPUT_AT + (32 << 20), SHARED_SIZE = OUTPUT_AT + (64 << 20) };
enum outcome { EXITED, SIGNALED, OVER_OUTPUT_LIMIT, EXCEPTIONAL, UNSUPPORTED_CALL };

struct run {
    uint64_t input_at, input_size, output_at, output_size, error_size;
    uint64_t outcome, detail, cpu_micros, memory_kib;
};

struct batch {
    uint64_t count, done, output_limit, memory_limit, set_up_micros;
    struct run runs[MOST_RUNS];
};

_Static_assert(sizeof(struct batch) <= INPUT_AT, "the runs must end before the inputs start");

struct span {
    char *start, *end;
};

struct spans {
    size_t count;
    struct span at[MOST_SPANS];
};

struct written {
    char *page;
    const char *original;
};

// As the kernel has it, which is not as libc does.
struct action {
    void *handler;
    unsigned long flags;
    void (*restorer)(void);
    uint64_t mask;
};

// What the set-up wrote to standard output or error.
struct printed {
    size_t size;
    char text[MOST_PRINTED];
};

// The part of a process that lives in the kernel, as the program believes it to be.
struct process {
    uint64_t input_offset, error_size, blocked_signals, changed_actions;
    stack_t signal_stack;
    unsigned closed_streams;
    int is_in_call;
};

struct host_state {
    char stack[HOST_STACK], signal_stack[HOST_STACK];
    struct batch *batch;
    struct run *run;
    struct process process;
    struct action actions[SIGNALS], first_actions[SIGNALS];
    stack_t first_signal_stack;
    struct stat stream_status[3];
    struct rusage usage_before;
    struct set_up set_up;
    long process_id;
    uint64_t stack_limit, batch_micros, shared_inputs_end, shared_outputs_end;

    char *resume_stack;
    uint32_t sse_control;
    uint16_t x87_control;

    // Every page that the program can write is in `saved`, `blank`, `deep_stack` or `mappings`.
    struct spans saved, blank, mappings;
    struct span deep_stack;
    struct spans writable_code;
    // The saved pages that runs have written to, and how many of them the first run did.
    struct written *written;
    size_t written_count, first_written_count;
    uint64_t copy_nanos_wasted;
    long page_map;
    // The blank pages that are resident.
    struct spans touched;
    size_t touched_bytes;
    // The set-up's pages that the snapshot took out of the resident size.
    size_t unmapped_bytes;
    uint64_t clear_nanos_wasted;
    char *first_break, *kept_break, *program_break;

    struct span text;
    size_t stubs_used;

    char errors[2 * ERRORS_KEPT];
    struct printed printed[2];
};

// At a fixed place far from the program's own memory, where an overrun array cannot reach it.
#define host (*(struct host_state *)0x200000000000)

static _Noreturn void end_run(enum outcome outcome, long detail);

// The host's other mappings lie near it too, so that the program's own get the addresses of a cold run.
#define HOST_GAP (1L << 30)
#define SHARED_PLACE ((char *)&host - HOST_GAP)
#define SET_UP_STACK_PLACE ((char *)&host - 2 * HOST_GAP)
#define WRITTEN_PLACE ((char *)&host + HOST_GAP)
#define SAVED_PLACE ((char *)&host + 2 * HOST_GAP)

static void allocate_host(uint64_t start_micros) {
    struct rlimit limit;
    allocate(&host, sizeof host);
    host.set_up.cpu_micros = start_micros;
    // The room below the stack was fixed at the start, whatever the set-up does to the limit.
    host.stack_limit = kernel(SYS_prlimit64, 0, RLIMIT_STACK, NULL, &limit) == 0 ? limit.rlim_cur : 0;
}

static char *shared(uint64_t offset) { return (char *)host.batch + offset; }
static size_t size_of(struct span span) { return (size_t)(span.end - span.start); }
static size_t least(size_t one, size_t other) { return one < other ? one : other; }
static size_t greatest(size_t one, size_t other) { return one > other ? one : other; }
static char *page_down(const void *place) { return (char *)((uintptr_t)place & -(uintptr_t)PAGE); }
static char *page_up(const void *place) { return page_down((const char *)place + PAGE - 1); }

// libc's own go through a table in the program's memory, which the program may have overrun.
static void copy(void *to, const void *from, size_t size) {
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}

static void clear(void *to, size_t size) {
    __asm__ volatile("rep stosb" : "+D"(to), "+c"(size) : "a"(0) : "memory");
}

// Joins the span to the last one where they meet. Returns 0 if there is no room.
static int append(struct spans *spans, struct span span) {
    if (spans->count > 0 && spans->at[spans->count - 1].end == span.start) {
        spans->at[spans->count - 1].end = span.end;
        return 1;
    }
    if (spans->count == MOST_SPANS) return 0;
    spans->at[spans->count++] = span;
    return 1;
}

// Whether the `syscall` at `site` comes right after `mov $call, %eax`.
enum { MOV_SIZE = 5, SYSCALL_SIZE = 2 };
static int follows_its_number(const unsigned char *site, long call) {
    enum { MOV_TO_EAX = 0xB8, OTHER_REGISTERS = 0x41 };
    uint32_t number;
    copy(&number, site - sizeof number, sizeof number);
    return site[-MOV_SIZE] == MOV_TO_EAX && site[-MOV_SIZE - 1] != OTHER_REGISTERS && number == call;
}

#define for_each(span, spans) for (struct span *span = (spans).at; span < (spans).at + (spans).count; span++)

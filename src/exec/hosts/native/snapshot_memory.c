// Saves the program's memory once, and puts it back after each run.
//
// Pages that held something are copied back. Blank ones (most of the bss, the heap and the stack)
// are cleared if a run has touched them, which only a page fault can have begun.

enum {
    // The heap stays mapped this far, since most C++ programs grow it a little.
    HEAP_KEPT = 256 << 10,
    SHALLOW_STACK = 1 << 20,
    // A longer span takes longer to search than its pages take to fault in again.
    LONGEST_SEARCHED = 32 << 20,
    // About what a page costs to clear, and to get anew.
    CLEAR_NANOS = 100,
    FAULT_NANOS = 1000,
};

// An executable and an interpreter each have their own way to do these.
static void save_memory(char **environment);
static void restore_saved_pages(int has_faulted);

static int is_blank(const char *page) {
    for (size_t word = 0; word < PAGE / sizeof(long); word++)
        if (((const long *)page)[word] != 0) return 0;
    return 1;
}

static void add_pages(struct spans *spans, char *start, char *end) {
    if (start < end && !append(spans, (struct span){start, end})) give_up("its memory is too scattered to save");
}

// Asks the kernel which pages of `span` are resident, a piece at a time. Returns the piece's length in pages.
static size_t find_resident(struct span span, unsigned char resident[static LONGEST_SEARCHED / PAGE]) {
    size_t size = least(size_of(span), LONGEST_SEARCHED);
    if (kernel(SYS_mincore, span.start, size, resident) < 0) give_up("the kernel does not say which pages are in use");
    return size / PAGE;
}

// Sorts pages that have no file behind them into the saved and the blank.
static void add_anonymous(char *start, char *end) {
    unsigned char resident[LONGEST_SEARCHED / PAGE];
    while (start < end) {
        size_t pages = find_resident((struct span){start, end}, resident);
        for (size_t index = 0; index < pages; index++, start += PAGE)
            add_pages(resident[index] & 1 && !is_blank(start) ? &host.saved : &host.blank, start, start + PAGE);
    }
}

static void keep_heap_mapped(void) {
    host.first_break = host.program_break = (char *)kernel(SYS_brk, 0);
    host.kept_break = page_up(host.first_break) + HEAP_KEPT;
    if (kernel(SYS_brk, host.kept_break) != (long)host.kept_break) give_up("its heap cannot grow");
}

static void add_stack(char *top) {
    struct rlimit limit;
    if (kernel(SYS_prlimit64, 0, RLIMIT_STACK, NULL, &limit) < 0 || limit.rlim_cur < 2 * SHALLOW_STACK)
        give_up("its stack is not as expected");
    char *shallow_start = page_down(host.resume_stack) - SHALLOW_STACK;
    // This makes the kernel map the stack that far.
    *(volatile char *)shallow_start = 0;
    add_anonymous(shallow_start, top);
    host.deep_stack = (struct span){top - limit.rlim_cur, shallow_start};
}

static size_t saved_size(void) {
    size_t total = 0;
    for_each(span, host.saved) total += size_of(*span);
    return total;
}

static void discard(struct span span) { kernel(SYS_madvise, span.start, size_of(span), MADV_DONTNEED); }

static void discard_blank_pages(void) {
    for_each(span, host.blank) discard(*span);
    host.touched.count = host.touched_bytes = host.nanos_wasted = 0;
}

// Returns 0 if they are too scattered to list.
static int note_touched_pages(struct span span) {
    unsigned char resident[LONGEST_SEARCHED / PAGE];
    size_t pages = find_resident(span, resident);
    for (size_t index = 0; index < pages; index++) {
        if (!(resident[index] & 1)) continue;
        char *page = span.start + index * PAGE;
        if (!append(&host.touched, (struct span){page, page + PAGE})) return 0;
        host.touched_bytes += PAGE;
    }
    return 1;
}

static void look_for_touched_pages(void) {
    discard(host.deep_stack);
    host.touched.count = host.touched_bytes = 0;
    for_each(span, host.blank)
        if (size_of(*span) > LONGEST_SEARCHED || !note_touched_pages(*span)) discard(*span);
}

// Clearing is ten times cheaper than faulting, but small runs should not go on paying for the
// pages of a large one. So they pay until giving the pages back would have cost as much.
static void clear_touched_pages(uint64_t run_micros) {
    uint64_t pages = host.touched_bytes / PAGE;
    if (pages * CLEAR_NANOS > run_micros * 1000) host.nanos_wasted += pages * CLEAR_NANOS;
    if (host.nanos_wasted > (pages + 100) * FAULT_NANOS) discard_blank_pages();
    for_each(span, host.touched) clear(span->start, size_of(*span));
}

static void restore_memory(int has_faulted, uint64_t run_micros) {
    for_each(span, host.mappings) kernel(SYS_munmap, span->start, size_of(*span));
    host.mappings.count = 0;
    if (host.program_break > host.kept_break) kernel(SYS_brk, host.kept_break);
    host.program_break = host.first_break;
    if (has_faulted) look_for_touched_pages();
    clear_touched_pages(run_micros);
    restore_saved_pages(has_faulted);
}

static long move_break(char *wanted) {
    char *old = host.program_break;
    if (wanted < host.first_break) return (long)old;
    if (wanted > host.kept_break || old > host.kept_break) {
        char *real = wanted > host.kept_break ? wanted : host.kept_break;
        if (kernel(SYS_brk, real) != (long)real) return (long)old;
    }
    // calloc trusts that the heap is zero where it grows again.
    if (wanted < old && wanted < host.kept_break) discard((struct span){page_up(wanted), host.kept_break});
    return (long)(host.program_break = wanted);
}

// The mapping of the run's own making that holds the range.
static struct span *find_mapping(char *start, size_t size) {
    for_each(span, host.mappings)
        if (span->start <= start && start <= span->end && size <= (size_t)(span->end - start)) return span;
    return NULL;
}

// Changing any other cannot be undone.
static struct span *own_mapping(long call, char *start, size_t size) {
    struct span *mapping = find_mapping(start, size);
    if (!mapping) end_run(UNSUPPORTED_CALL, call);
    return mapping;
}

static void expect_mapping(void) {
    if (host.mappings.count == MOST_SPANS) end_run(EXCEPTIONAL, 0);
}

static long note_mapping(long start, size_t size) {
    if (!is_error(start)) host.mappings.at[host.mappings.count++] = (struct span){(char *)start, page_up((char *)start + size)};
    return start;
}

// A mapping that is only partly gone stays listed, since unmapping a hole does no harm.
static void forget_mapping(struct span *mapping, char *start, size_t size) {
    if (mapping->start == start && mapping->end == page_up(start + size)) *mapping = host.mappings.at[--host.mappings.count];
}

static long map_anonymous(char *place, size_t size, long protection, long flags) {
    expect_mapping();
    if (flags & MAP_FIXED) own_mapping(SYS_mmap, place, size);
    if (flags & (MAP_GROWSDOWN | MAP_HUGETLB)) end_run(UNSUPPORTED_CALL, SYS_mmap);
    return note_mapping(kernel(SYS_mmap, place, size, protection, flags | MAP_ANONYMOUS, -1, 0), size);
}

static long unmap(char *start, size_t size) {
    // An interpreter frees blocks that are older than the run. They stay, for the next one.
    if (IN_INTERPRETER && !find_mapping(start, size)) return 0;
    struct span *mapping = own_mapping(SYS_munmap, start, size);
    long result = kernel(SYS_munmap, start, size);
    if (result == 0) forget_mapping(mapping, start, size);
    return result;
}

static long remap(char *start, size_t size, size_t new_size, long flags) {
    expect_mapping();
    struct span *mapping = own_mapping(SYS_mremap, start, size);
    if (flags & ~MREMAP_MAYMOVE) end_run(UNSUPPORTED_CALL, SYS_mremap);
    long new_start = kernel(SYS_mremap, start, size, new_size, flags);
    if (!is_error(new_start)) forget_mapping(mapping, start, size);
    return note_mapping(new_start, new_size);
}

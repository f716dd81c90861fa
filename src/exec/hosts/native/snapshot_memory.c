// Saves the program's memory once, and puts it back after each run.
//
// Pages that held something are copied back. Blank ones (most of the bss, the heap and the stack)
// are cleared if a run has touched them, which only a page fault can have begun.

enum {
    // The heap stays mapped this far, since most C++ programs grow it a little.
    HEAP_KEPT = 256 << 10,
    SHALLOW_STACK = 1 << 20,
    // A longer span takes longer to search than its pages take to fault in again.
    LONGEST_SEARCHED = 16 << 20,
    // About what a page costs to clear, and to get anew.
    CLEAR_NANOS = 100,
    FAULT_NANOS = 1000,
};

static const size_t LARGEST_REGION = 64UL << 30;

static int is_blank(const char *page) {
    for (size_t word = 0; word < PAGE / sizeof(long); word++)
        if (((const long *)page)[word] != 0) return 0;
    return 1;
}

static void add_pages(struct spans *spans, char *start, char *end) {
    if (start < end && !append(spans, (struct span){start, end})) give_up("its memory is too scattered to save");
}

// Saves the page if it holds something. `sorted` points to where the pages that are not yet sorted start.
static void sort_page(char *page, const void *sorted) {
    char **start = (char **)sorted;
    host.unmapped_bytes += PAGE;
    if (is_blank(page)) return;
    // A sparse table would otherwise need a span for each of its rows.
    int is_near = host.saved.count > 0 && host.saved.at[host.saved.count - 1].end == *start &&
                  (size_t)(page - *start) <= (2 + host.saved.count / 8) * PAGE;
    add_pages(is_near ? &host.saved : &host.blank, *start, page);
    *start = page + PAGE;
    add_pages(&host.saved, page, *start);
}

// Sorts pages that have no file behind them into the saved and the blank.
static void add_anonymous(struct span span) {
    char *sorted = span.start;
    for_each_private_page(span, sort_page, &sorted);
    add_pages(&host.blank, sorted, span.end);
}

static void keep_heap_mapped(void) {
    host.first_break = host.program_break = (char *)kernel(SYS_brk, 0);
    host.kept_break = page_up(host.first_break) + HEAP_KEPT;
    if (kernel(SYS_brk, host.kept_break) != (long)host.kept_break) give_up("its heap cannot grow");
}

static void add_stack(struct span stack) {
    if (host.stack_limit < 2 * SHALLOW_STACK) give_up("its stack is not as expected");
    if (size_of(stack) < SHALLOW_STACK) {
        stack.start = stack.end - SHALLOW_STACK;
        // This makes the kernel map the stack that far.
        *(volatile char *)stack.start = 0;
    }
    add_anonymous(stack);
    host.deep_stack = (struct span){stack.end - greatest(least(host.stack_limit, 1UL << 31), size_of(stack)), stack.start};
}

static void add_region(struct region region) {
    struct span span = region.span;
    if (span.start <= refute_gate_end && refute_gate_end < span.end) host.text = span;
    if (region.rights[1] != 'w' || span.start == (char *)&host || span.start == SHARED_PLACE) return;
    if (region.rights[3] != 'p') give_up("it has shared memory");
    // Importing `ctypes` makes such a page since CPython 3.14.
    if (region.rights[2] == 'x') add_pages(&host.writable_code, span.start, span.end);
    if (size_of(span) > LARGEST_REGION) give_up("its memory is too large to save");
    if (after(region.name, "[stack]"))
        add_stack(span);
    else if (region.has_file)
        add_pages(&host.saved, span.start, span.end);
    else
        add_anonymous(span);
}

static void discard_blank_pages(void) {
    for_each(span, host.blank) discard(*span);
    host.touched.count = host.touched_bytes = host.clear_nanos_wasted = 0;
}

static void save_memory(void) {
    keep_heap_mapped();
    host.page_map = kernel(SYS_openat, AT_FDCWD, "/proc/self/pagemap", O_RDONLY);
    if (host.page_map < 0 || !for_each_region(add_region)) give_up("the kernel does not describe its memory");
    save_pages();
    for_each(span, host.writable_code)
        if (kernel(SYS_mprotect, span->start, size_of(*span), PROT_READ | PROT_WRITE | PROT_EXEC) < 0) give_up("it has writable code");
    discard_blank_pages();
}

static void note_touched_page(char *page, const void *unused) {
    (void)unused;
    if (append(&host.touched, (struct span){page, page + PAGE}))
        host.touched_bytes += PAGE;
    else
        discard((struct span){page, page + PAGE});
}

static void look_for_touched_pages(void) {
    discard(host.deep_stack);
    host.touched.count = host.touched_bytes = 0;
    for_each(span, host.blank) {
        if (size_of(*span) > LONGEST_SEARCHED)
            discard(*span);
        else
            for_each_private_page(*span, note_touched_page, NULL);
    }
}

// Clearing is ten times cheaper than faulting, but small runs should not go on paying for the
// pages of a large one. So they pay until giving the pages back would have cost as much.
static void clear_touched_pages(uint64_t run_micros) {
    uint64_t pages = host.touched_bytes / PAGE;
    if (pages * CLEAR_NANOS > run_micros * 1000) host.clear_nanos_wasted += pages * CLEAR_NANOS;
    if (host.clear_nanos_wasted > (pages + 100) * FAULT_NANOS) discard_blank_pages();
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
    struct span *mapping = find_mapping(start, size);
    // A block that is older than the run stays, for the next one.
    if (!mapping) return 0;
    long result = kernel(SYS_munmap, start, size);
    if (result == 0) forget_mapping(mapping, start, size);
    return result;
}

static long remap(char *start, size_t size, size_t new_size, long flags) {
    expect_mapping();
    struct span *mapping = find_mapping(start, size);
    // `realloc` then copies the block, and the old one stays.
    if (!mapping) return -ENOMEM;
    if (flags & ~MREMAP_MAYMOVE) end_run(UNSUPPORTED_CALL, SYS_mremap);
    long new_start = kernel(SYS_mremap, start, size, new_size, flags);
    if (!is_error(new_start)) forget_mapping(mapping, start, size);
    return note_mapping(new_start, new_size);
}

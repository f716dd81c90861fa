// The memory of a static executable before its constructors. There is so little that all is copied back.

// Beyond this, copying costs more than a fork.
enum { MOST_SAVED = 2 << 20 };

static int is_mapped(const char *page) {
    unsigned char resident;
    return kernel(SYS_mincore, page, PAGE, &resident) == 0;
}

// Adds the data and the bss, and returns their end.
static char *add_segments(void) {
    extern const Elf64_Ehdr __ehdr_start __attribute__((visibility("hidden")));
    const Elf64_Phdr *first = (const Elf64_Phdr *)((const char *)&__ehdr_start + __ehdr_start.e_phoff);
    const Elf64_Phdr *last = first + __ehdr_start.e_phnum;
    uintptr_t bias = __ehdr_start.e_type == ET_DYN ? (uintptr_t)&__ehdr_start : 0;
    char *read_only_end = NULL, *end = NULL;
    for (const Elf64_Phdr *segment = first; segment < last; segment++) {
        if (segment->p_type == PT_INTERP) give_up("it is linked dynamically");
        if (segment->p_type == PT_LOAD && (segment->p_flags & (PF_X | PF_W)) == PF_X)
            host.text = (struct span){(char *)(bias + segment->p_vaddr), (char *)(bias + segment->p_vaddr + segment->p_memsz)};
        if (segment->p_type == PT_GNU_RELRO) read_only_end = page_down((char *)(bias + segment->p_vaddr + segment->p_memsz));
    }
    for (const Elf64_Phdr *segment = first; segment < last; segment++) {
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W)) continue;
        char *start = (char *)(bias + segment->p_vaddr), *file_end = page_up(start + segment->p_filesz);
        end = page_up(start + segment->p_memsz);
        start = start < read_only_end ? read_only_end : page_down(start);
        add_pages(&host.saved, start, file_end);
        add_anonymous(file_end > start ? file_end : start, end);
    }
    return end;
}

static void add_heap(const char *bss_end) {
    char *thread_block;
    __asm__("mov %%fs:0, %0" : "=r"(thread_block));
    keep_heap_mapped();
    char *start = page_up(host.first_break);
    while (start != bss_end && is_mapped(start - PAGE)) start -= PAGE;
    if (thread_block < start || thread_block >= host.first_break) give_up("its thread-local variables are not on the heap");
    add_anonymous(start, host.kept_break);
}

// The stack ends with the name of the executable.
static char *top_of_stack(char **environment) {
    while (*environment++) {}
    const char *name = NULL;
    for (const Elf64_auxv_t *entry = (Elf64_auxv_t *)environment; entry->a_type != AT_NULL; entry++)
        if (entry->a_type == AT_EXECFN) name = (const char *)entry->a_un.a_val;
    if (!name) give_up("its stack is not as expected");
    while (*name) name++;
    return page_up(name + 1);
}

static void save_memory(char **environment) {
    add_heap(add_segments());
    add_stack(top_of_stack(environment));
    if (saved_size() > MOST_SAVED) give_up("it has too much initialised data to copy for each run");
    char *to = host.saved_copy = allocate(page_up(&host + 1), saved_size());
    for_each(span, host.saved) {
        copy(to, span->start, size_of(*span));
        to += size_of(*span);
    }
    kernel(SYS_mprotect, host.saved_copy, saved_size(), PROT_READ);
}

static void restore_saved_pages(int has_faulted) {
    (void)has_faulted;
    const char *from = host.saved_copy;
    for_each(span, host.saved) {
        copy(span->start, from, size_of(*span));
        from += size_of(*span);
    }
}

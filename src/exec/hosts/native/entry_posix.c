// Takes over before the program's constructors, where the linker keeps to priorities.

__attribute__((constructor(101))) static void become_host(int argc, char **argv) {
    char *value = getenv("REFUTE_HOST");
    if (!value || !*value) return;
    if (after(value, "exit")) quit(0);
#if !defined(__GLIBC__) && !defined(__APPLE__)
    give_up("this C library gives constructors no arguments");
#endif
    // A program that executes itself must not become a host again.
    *value = '\0';
    serve_forks(argc, argv, fork, &(struct set_up){0});
    errno = 0;
}

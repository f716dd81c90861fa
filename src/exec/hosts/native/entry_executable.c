// Takes over before any constructor, since programs read their input in those.

// glibc's own name for `fork`, which leaves the plain one to the program.
#ifdef __GLIBC__
pid_t __fork(void);
#else
#define __fork fork
#endif

void __asan_init(void) __attribute__((weak));
void construct_iostreams(char *) __asm__("_ZNSt8ios_base4InitC1Ev") __attribute__((weak));
void destroy_iostreams(char *) __asm__("_ZNSt8ios_base4InitD1Ev") __attribute__((weak));

// libstdc++ builds its locale and streams for the first `std::ios_base::Init`, which is half of a
// small run, and keeps them for good. A cold run does this here too, so that an uninitialised
// local finds the same bytes on the stack in every mode. A shared libc is not ready for it yet.
static void prepare_iostreams(void) {
    char init;
    if (_DYNAMIC || !construct_iostreams || !destroy_iostreams) return;
    construct_iostreams(&init);
    destroy_iostreams(&init);
}

#if SNAPSHOTS
static void before_serving(void) {}
static void before_run(void) {}
#endif

static void serve(const char *mode, int argc, char **argv) {
    const char *forks = after(mode, "fork");
#if SNAPSHOTS
    if (!forks && __asan_init) give_up("the address sanitizer has too much memory to save");
    if (!forks || *forks) allocate_host(0);
    if (*(forks ? forks : after(mode, "snapshot"))) return observe_set_up(forks ? BY_FORKING : FROM_SNAPSHOT);
    if (!forks) return serve_snapshots();
#else
    if (!forks) give_up("snapshots need x86-64 and glibc");
#endif
    serve_forks(argc, argv, __fork, &(struct set_up){0});
}

static void become_host(int argc, char **argv, char **environment) {
    prepare_iostreams();
    for (char **variable = environment; *variable; variable++) {
        char *value = after(*variable, "REFUTE_HOST="), mode[32] = {0};
        if (!value || !*value) continue;
        if (after(value, "exit")) quit(0);
        for (size_t index = 0; value[index] && index < sizeof mode - 1; index++) mode[index] = value[index];
        // A program that executes itself must not become a host again.
        *value = '\0';
        return serve(mode, argc, argv);
    }
}

__attribute__((used, section(".preinit_array"))) static void (*const before_constructors)(int, char **, char **) = become_host;

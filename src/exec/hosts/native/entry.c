// Takes over before any constructor, since programs read their input in those.

extern char _DYNAMIC[] __attribute__((weak));
void construct_iostreams(char *) __asm__("_ZNSt8ios_base4InitC1Ev") __attribute__((weak));
void destroy_iostreams(char *) __asm__("_ZNSt8ios_base4InitD1Ev") __attribute__((weak));

// libstdc++ builds its locale and streams for the first `std::ios_base::Init`, which is half of a
// small run, and keeps them for good. A cold run does this here too, so that an uninitialised
// local finds the same litter on the stack in every mode. A shared libc is not ready for it yet.
static void prepare_iostreams(void) {
    char init;
    if (_DYNAMIC || !construct_iostreams || !destroy_iostreams) return;
    construct_iostreams(&init);
    destroy_iostreams(&init);
}

static void become_host(int argc, char **argv, char **environment) {
    prepare_iostreams();
    for (char **variable = environment; *variable; variable++) {
        char *mode = after(*variable, "REFUTE_HOST=");
        if (!mode || !*mode) continue;
        if (after(mode, "exit")) quit(0);
        int forks = after(mode, "fork") != NULL;
        // A program that executes itself must not become a host again.
        *mode = '\0';
        if (forks) {
            serve_forks(argc, argv);
        } else {
#if SNAPSHOTS
            serve_snapshots(environment, 0);
#else
            give_up("snapshots need x86-64 and glibc");
#endif
        }
        return;
    }
}

__attribute__((used, section(".preinit_array"))) static void (*const before_constructors)(int, char **, char **) = become_host;

/* Added by refute. The checker above follows testlib's convention, and this makes it follow that of CMS: it runs
   itself again with the output and the answer exchanged, and prints the share of the points. It needs Linux and glibc. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((constructor(101))) static void refute_as_cms(int count, char **given) {
    int status = 0, code;
    double share = 0, number;
    char words[200] = "";
    FILE *said;
    int ends[2];
    if (getenv("REFUTE_AS_TESTLIB")) return;
    if (count < 4 || pipe(ends)) _exit(3);
    if (fork() == 0) {
        setenv("REFUTE_AS_TESTLIB", "1", 1);
        dup2(ends[1], 1), dup2(ends[1], 2);
        execl("/proc/self/exe", given[0], given[1], given[3], given[2], (char *)NULL);
        _exit(3);
    }
    close(ends[1]);
    said = fdopen(ends[0], "r");
    if (fgets(words, sizeof words, said)) {
        while (fgetc(said) != EOF) {}
    }
    if (wait(&status) < 0 || !WIFEXITED(status)) _exit(3);
    code = WEXITSTATUS(status);
    if (sscanf(words, "partially correct (%lf)", &number) == 1) share = number / 100;
    else if (code == 7 && sscanf(words, "points %lf", &number) == 1) share = number / REFUTE_FULL_POINTS;
    else if (code == 0) share = 1;
    else if (code == 3 || code > 8) _exit(3);
    printf("%f\n", share < 1 ? share : 1.0);
    fprintf(stderr, "translate:%s\n", share >= 1 ? "success" : share > 0 ? "partial" : "wrong");
    fflush(stdout);
    _exit(0);
}

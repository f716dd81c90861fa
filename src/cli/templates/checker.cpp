// A checker, for --checker. It is run as: checker INPUT OUTPUT ANSWER
// Its exit status is the verdict: 0 accepts, and 1 rejects. What it writes to stderr is shown.
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>

[[noreturn]] void reject(const std::string& reason) {
    std::cerr << reason << '\n';
    std::exit(1);
}

int main(int, char** argv) {
    std::ifstream input(argv[1]), output(argv[2]), answer(argv[3]);

    // Put your rule here: read the input, and check that the output is as good as the reference's answer.
    std::string expected, got;
    while (answer >> expected) {
        if (!(output >> got)) reject("the output ends too early");
        if (got != expected) reject("expected " + expected + ", got " + got);
    }
    if (output >> got) reject("the output goes on with " + got);
}

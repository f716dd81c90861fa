// An interactor, for --interactor. It is run as: interactor INPUT RESULT ANSWER
// It reads what the solution writes, and the solution reads what it writes.
// Its exit status is the verdict: 0 accepts, and 1 rejects. What it writes to stderr is shown.
#include <fstream>
#include <iostream>

// The input is `n secret`. The solution gets n, and guesses until the reply is `=`.
int main(int, char** argv) {
    std::ifstream input(argv[1]);
    long long n, secret, guess;
    input >> n >> secret;
    std::cout << n << std::endl;  // endl flushes, which every reply needs
    for (int guesses = 0; guesses < 30; guesses++) {
        if (!(std::cin >> guess)) return std::cerr << "expected a guess\n", 1;
        std::cout << (secret < guess ? '<' : secret > guess ? '>' : '=') << std::endl;
        if (guess == secret) return 0;
    }
    std::cerr << "too many guesses\n";
    return 1;
}

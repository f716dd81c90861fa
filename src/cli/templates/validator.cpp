// A validator, for --validator. It reads one input from stdin.
// Its exit status is the verdict: 0 if the input is valid. What it writes to stderr is shown.
#include <cstdlib>
#include <iostream>
#include <string>

void require(bool holds, const std::string& rule) {
    if (holds) return;
    std::cerr << rule << '\n';
    std::exit(1);
}

// An integer as a judge writes it, and then exactly the character `after`.
long long integer(const std::string& name, long long low, long long high, char after) {
    std::string token;
    require(std::getline(std::cin, token, after) && !std::cin.eof(), "the input ends at " + name);
    long long value = std::atoll(token.c_str());
    require(std::to_string(value) == token, name + " is not a plain integer");
    require(low <= value && value <= high, name + " is out of range: " + token);
    return value;
}

int main() {
    long long n = integer("n", 1, 100, '\n');
    for (int i = 1; i <= n; i++) integer("a", 1, 1000000000, i < n ? ' ' : '\n');
    require(std::cin.peek() == EOF, "the input goes on after its end");
}

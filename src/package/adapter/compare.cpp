// A checker that refute wrote, in C++17, for one of its built-in rules, which is at the end.
// Call it as `checker input output answer`, or as `checker input answer feedback/ < output`.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

enum Unit { Tokens, TokensAndSpaces, Lines };

// A negative tolerance is none.
struct Rule {
    Unit unit;
    bool ignores_case;
    double absolute, relative;
};

const char* const SPACES = " \t\n\v\f\r";

std::string trimmed(const std::string& text) { return text.substr(0, text.find_last_not_of(SPACES) + 1); }

std::vector<std::string> pieces(std::istream& stream, Unit unit) {
    std::ostringstream whole;
    whole << stream.rdbuf();
    std::vector<std::string> found;
    std::string text = whole.str();
    if (unit == Lines) {
        std::istringstream lines(trimmed(text));
        for (std::string line; std::getline(lines, line);) found.push_back(trimmed(line));
        return found;
    }
    for (size_t at = 0, end; at < text.size(); at = end) {
        size_t start = std::min(text.find_first_not_of(SPACES, at), text.size());
        end = std::min(text.find_first_of(SPACES, start), text.size());
        if (unit == TokensAndSpaces) found.push_back(text.substr(at, start - at));
        if (end > start) found.push_back(text.substr(start, end - start));
    }
    return found;
}

bool is_number(const std::string& token, double& value) {
    char* end;
    value = std::strtod(token.c_str(), &end);
    return !token.empty() && token.find_first_not_of("0123456789+-.eE") == token.npos && !*end && std::isfinite(value);
}

bool accepts(const Rule& rule, const std::string& wanted, const std::string& got) {
    double target, value;
    if ((rule.absolute >= 0 || rule.relative >= 0) && is_number(wanted, target)) {
        if (!is_number(got, value)) return false;
        double error = std::abs(target - value);
        return error <= rule.absolute || (rule.relative >= 0 && error <= rule.relative * std::abs(target));
    }
    auto folded = [&](char letter) { return rule.ignores_case && letter >= 'A' && letter <= 'Z' ? letter + 32 : letter; };
    return std::equal(wanted.begin(), wanted.end(), got.begin(), got.end(), [&](char a, char b) { return folded(a) == folded(b); });
}

int check(int count, char** arguments, const Rule& rule) {
    if (count < 4) return 3;
    std::string last = arguments[3];
    bool is_icpc = !last.empty() && last.back() == '/';
    std::ifstream answer(arguments[is_icpc ? 2 : 3]), output(arguments[2]);
    if (!answer) return 3;
    std::vector<std::string> wanted = pieces(answer, rule.unit), got = pieces(is_icpc ? std::cin : output, rule.unit);
    size_t at = 0;
    while (at < wanted.size() && at < got.size() && accepts(rule, wanted[at], got[at])) at++;
    if (at == wanted.size() && at == got.size()) return is_icpc ? 42 : 0;
    auto shown = [&](const std::vector<std::string>& side) { return at < side.size() ? '"' + side[at].substr(0, 60) + '"' : "nothing more"; };
    std::string message = "expected " + shown(wanted) + ", got " + shown(got) + "\n";
    if (is_icpc) std::ofstream(last + "judgemessage.txt") << message;
    else std::cerr << message;
    return is_icpc ? 43 : 1;
}

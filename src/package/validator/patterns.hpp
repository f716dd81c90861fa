
// ---- Alphabets and patterns

using Alphabet = std::vector<std::pair<char32_t, char32_t>>;

inline bool contains(const Alphabet& alphabet, char32_t character) {
    auto after = std::partition_point(alphabet.begin(), alphabet.end(), [&](auto range) { return range.first <= character; });
    return after != alphabet.begin() && character <= (after - 1)->second;
}

struct Pattern {
    enum { Class, Sequence, Choice, Repetition } kind;
    Alphabet alphabet;
    std::vector<Pattern> parts;
    size_t least, most;
};

inline Pattern run_of(Alphabet alphabet, size_t least, size_t most) { return {Pattern::Class, alphabet, {}, least, most}; }
inline Pattern sequence(std::vector<Pattern> parts) { return {Pattern::Sequence, {}, parts, 1, 1}; }
inline Pattern choice(std::vector<Pattern> parts) { return {Pattern::Choice, {}, parts, 1, 1}; }
inline Pattern repetition(Pattern part, size_t least, size_t most) { return {Pattern::Repetition, {}, {part}, least, most}; }

using Positions = std::vector<size_t>;

// Where a match that begins at one of `starts` can end. Carrying all positions at once needs no backtracking.
inline Positions match_ends(const Pattern& pattern, const Text& text, Positions starts) {
    std::set<size_t> reached;
    switch (pattern.kind) {
    case Pattern::Class: {
        Positions ends;
        size_t run_end = 0;
        for (size_t start : starts) {
            size_t limit = std::min(text.size(), start + pattern.most);
            run_end = std::max(run_end, start);
            while (run_end < limit && contains(pattern.alphabet, text[run_end])) run_end++;
            for (size_t end = std::max(ends.empty() ? 0 : ends.back() + 1, start + pattern.least); end <= run_end; end++)
                ends.push_back(end);
        }
        return ends;
    }
    case Pattern::Sequence:
        for (const Pattern& part : pattern.parts) starts = match_ends(part, text, starts);
        return starts;
    case Pattern::Choice:
        for (const Pattern& part : pattern.parts)
            for (size_t end : match_ends(part, text, starts)) reached.insert(end);
        break;
    case Pattern::Repetition:
        for (size_t done = 0; !starts.empty(); done++) {
            auto is_known = [&](size_t start) { return done >= pattern.least && !reached.insert(start).second; };
            starts.erase(std::remove_if(starts.begin(), starts.end(), is_known), starts.end());
            if (done == pattern.most) break;
            starts = match_ends(pattern.parts[0], text, starts);
        }
    }
    return Positions(reached.begin(), reached.end());
}

inline bool matches(const Pattern& pattern, const Text& text) {
    Positions ends = match_ends(pattern, text, {0});
    return !ends.empty() && ends.back() == text.size();
}

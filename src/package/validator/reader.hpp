
// ---- Tokens and lines

inline bool in_line = false;
inline size_t empty_items = 0;
// The values of the field being read, and the tokens of the rounds that have an order.
inline std::vector<Int> field, trail;
inline int open_orders = 0;

const Int GREATEST = Int(~(unsigned __int128)0 >> 1), LEAST = -GREATEST - 1;

struct Range {
    Int low, high;
};

inline Range range(const Value& low, const Value& high) { return {single(low), single(high)}; }

inline std::string shown(Int number) {
    std::string digits;
    for (Int rest = number; rest != 0 || digits.empty(); rest /= 10) digits += char('0' + (rest < 0 ? -(rest % 10) : rest % 10));
    return (number < 0 ? "-" : "") + std::string(digits.rbegin(), digits.rend());
}

// Takes the next token, or else nothing. One `with_spaces` is the rest of the line.
inline std::string token(bool with_spaces = false) {
    if (in_line && input[at] != ' ') return "";
    size_t start = at + in_line, end = start;
    auto belongs = [&](unsigned char byte) { return with_spaces ? byte != '\n' && byte != '\r' : byte > ' '; };
    while (end < input.size() && belongs(input[end])) end++;
    if (end > start) at = end, in_line = true;
    return input.substr(start, end - start);
}

// Puts the reading back where it was.
struct LookAhead {
    size_t from = at;
    bool was_in_line = in_line;
    ~LookAhead() { at = from, in_line = was_in_line; }
};

inline bool has_tokens(size_t count) {
    LookAhead ahead;
    while (count > 0 && !token().empty()) count--;
    return count == 0;
}

inline void end_line() {
    if (input[at] != '\n') fail("the line should end here, with one LF");
    at++, in_line = false, field.clear();
}

inline void count_empty_item() {
    if (++empty_items > 10000000) fail("there are too many items without text");
}

inline bool decode(const std::string& bytes, Text& text) {
    for (size_t next = 0; next < bytes.size();) {
        unsigned char lead = bytes[next++];
        int more = lead < 0x80 ? 0 : lead < 0xc2 ? -1 : lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : lead < 0xf5 ? 3 : -1;
        if (more < 0) return false;
        char32_t code = more ? lead & (0x3f >> more) : lead, lowest[] = {0, 0x80, 0x800, 0x10000};
        for (int left = more; left > 0; left--) {
            if ((bytes[next] & 0xc0) != 0x80) return false;
            code = code << 6 | (bytes[next++] & 0x3f);
        }
        if (code < lowest[more] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) return false;
        text += code;
    }
    return true;
}

// Marks around a string make it differ from numbers, and sort before its extensions.
inline void append_key(std::vector<Int>& key, bool is_text, Int value) {
    if (!is_text) return key.push_back(value);
    key.push_back(GREATEST);
    key.insert(key.end(), text_of(value).begin(), text_of(value).end());
    key.push_back(LEAST);
}

inline void take(Name& name, Int value) {
    name.push(value), field.push_back(value);
    if (open_orders) append_key(trail, name.is_text, value);
}

inline void literal(const char* spelling, bool is_text, Int value) {
    if (token() != spelling) fail(std::string("expected ") + spelling);
    if (open_orders) append_key(trail, is_text, value);
}

// In units of 10^-decimals.
inline Int parse(const std::string& token, size_t decimals, const char* name) {
    if (token.empty()) fail(std::string("expected ") + name);
    size_t start = token[0] == '-', point = std::min(token.find('.'), token.size());
    size_t fraction = point < token.size() ? token.size() - point - 1 : 0;
    bool is_right = point > start && (token[start] != '0' || point == start + 1) && fraction <= decimals && token.back() != '.';
    Int value = 0;
    for (size_t index = start; is_right && index < token.size() + decimals - fraction; index++) {
        if (index == point && fraction) continue;
        int digit = index < token.size() ? token[index] - '0' : 0;
        is_right = digit >= 0 && digit <= 9 && !__builtin_mul_overflow(value, 10, &value) &&
                   !__builtin_add_overflow(value, start ? -digit : digit, &value);
    }
    if (!is_right || (start && value == 0)) fail(std::string(name) + " is not a well-formed number");
    return value;
}

inline Int big(const char* digits) { return parse(digits, 0, "a constant"); }

inline Int number(Name& name, size_t decimals, Range range, Int step = 1) {
    Int value = parse(token(), decimals, name.name);
    if (value < range.low || value > range.high) {
        std::string unit = decimals ? "e-" + shown(decimals) : "";
        fail(name.name + (" is " + shown(value)) + unit + ", outside " + shown(range.low) + unit + ".." + shown(range.high) + unit);
    }
    if (step != 1 && modulo(value, step) != modulo(range.low, step)) fail(name.name + std::string(" is not on its step"));
    take(name, value);
    return value;
}

inline void number_among(Name& name, size_t decimals, const std::vector<Int>& options) {
    if (!std::binary_search(options.begin(), options.end(), number(name, decimals, {LEAST, GREATEST})))
        fail(name.name + std::string(" is not one of its choices"));
}

inline void number_within(Name& name, size_t decimals, const std::vector<Range>& ranges) {
    Int value = number(name, decimals, {LEAST, GREATEST});
    if (std::none_of(ranges.begin(), ranges.end(), [&](Range range) { return range.low <= value && value <= range.high; }))
        fail(name.name + std::string(" is in none of its ranges"));
}

// Miller-Rabin with these bases is exact below 2^64.
inline bool is_prime(Int value) {
    if (value < 2 || value >> 64) return false;
    unsigned __int128 modulus = value, odd = modulus - 1;
    while (odd % 2 == 0) odd /= 2;
    for (unsigned base : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        if (modulus % base == 0) return modulus == base;
        unsigned __int128 result = 1, square = base, exponent = odd;
        for (; exponent; exponent /= 2, square = square * square % modulus)
            if (exponent % 2) result = result * square % modulus;
        if (result == 1) continue;
        for (exponent = odd; result != modulus - 1; result = result * result % modulus)
            if ((exponent *= 2) >= modulus - 1) return false;
    }
    return true;
}

// What follows a string on its line. An empty string is no token, so this decides whether one is there.
struct Later {
    bool has_fields;
    size_t least_tokens;
};

template <class Fits> void text(Name& name, Range lengths, bool with_spaces, Later later, Fits fits) {
    bool may_be_empty = lengths.low <= 0 && lengths.high >= 0;
    bool is_empty = may_be_empty && (lengths.high == 0 || (later.least_tokens && !has_tokens(later.least_tokens + 1)));
    size_t from = at;
    bool was_in_line = in_line;
    std::string bytes = is_empty ? "" : token(with_spaces);
    Text found;
    if (!bytes.empty() && decode(bytes, found) && Int(found.size()) >= lengths.low && Int(found.size()) <= lengths.high && fits(found))
        return take(name, store(std::move(found)));
    if (!may_be_empty || (!bytes.empty() && !later.has_fields))
        fail(bytes.empty() ? "expected " + std::string(name.name) : name.name + std::string(" has a wrong length or wrong characters"));
    at = from, in_line = was_in_line;
    take(name, constant(U"")), count_empty_item();
}

inline void string_of(Name& name, Range lengths, Later later, const Alphabet& alphabet, bool (*rule)(const Alphabet&, const Text&)) {
    text(name, lengths, contains(alphabet, ' '), later, [&](const Text& found) {
        return std::all_of(found.begin(), found.end(), [&](char32_t character) { return contains(alphabet, character); }) &&
               (!rule || rule(alphabet, found));
    });
}

inline void matching(Name& name, Range lengths, Later later, const Pattern& pattern) {
    text(name, lengths, false, later, [&](const Text& found) { return matches(pattern, found); });
}

inline void text_among(Name& name, const std::vector<Text>& options) {
    text(name, {1, GREATEST}, false, {}, [&](const Text& found) { return options.empty() || std::binary_search(options.begin(), options.end(), found); });
}

// ---- Counts and choices

struct Count {
    Int least, most;
    bool is_stated;
    Name* index;
    Int first;
};

inline Count exactly(const Value& count) {
    if (single(count) < 0) fail("a count is negative");
    return {count.one, count.one, true, nullptr, 0};
}

inline Count between(Range range) {
    if (range.high < range.low || range.high < 0) fail("a count has an empty range");
    return {range.low, range.high, false, nullptr, 0};
}

inline Count indexed(Name& index, Range range) {
    Int rounds = range.high < range.low ? 0 : add(subtract(range.high, range.low), 1);
    return {rounds, rounds, true, &index, range.low};
}

template <class Element> void elements(Count count, Element element) {
    for (Int done = 0; done < count.least || (done < count.most && has_tokens(1)); done++) {
        if (count.index) count.index->push(count.first + done);
        element();
    }
    if (!count.is_stated && has_tokens(1)) fail("the line has too many values");
}

using Terminator = std::initializer_list<const char*>;

inline bool is_over(Terminator terminator) {
    if (at == input.size()) return true;
    LookAhead ahead;
    return terminator.size() && std::all_of(terminator.begin(), terminator.end(), [](const char* word) { return token() == word; }) &&
           token().empty();
}

template <class Round> void rounds(Count count, size_t depth, Names names, Terminator terminator, Round round) {
    Int done = 0;
    for (; count.is_stated ? done < count.most : !is_over(terminator); done++) {
        if (done == count.most) fail("there are too many rounds");
        size_t from = at;
        begin_round(depth, names);
        if (count.index) count.index->push(count.first + done);
        round();
        if (at == from) count_empty_item();
    }
    if (done < count.least) fail("there are too few rounds");
}

// Spares most alternatives the cost of an exception.
inline bool starts_with(const char* spelling) {
    LookAhead ahead;
    return token() == spelling;
}

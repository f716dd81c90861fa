#include <algorithm>
#include <cstdio>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <numeric>
#include <set>
#include <string>
#include <tuple>
#include <vector>

// ---- Values and expressions

using Int = __int128;
using Text = std::u32string;

struct Invalid {
    size_t at;
    std::string reason;
};

inline std::string input;
inline size_t at = 0;

[[noreturn]] inline void fail(const std::string& reason) { throw Invalid{at, reason}; }

// A string is held as its place in this list, so that every value is a number.
inline std::vector<Text> texts;

inline Int store(Text text) {
    texts.push_back(std::move(text));
    return texts.size() - 1;
}

inline const Text& text_of(Int place) { return texts[size_t(place)]; }

inline Int constant(const Text& text) {
    static std::map<Text, Int> known;
    auto found = known.find(text);
    return found != known.end() ? found->second : known[text] = store(text);
}

// One number, or a list. A single number stands at every index.
struct Value {
    bool is_list = false;
    Int one = 0;
    const Int* items = nullptr;
    size_t size = 1;
    std::shared_ptr<std::vector<Int>> owned;

    Value(Int number) : one(number) {}
    Value(const Int* first, size_t count) : is_list(true), items(first), size(count) {}
    Int operator[](size_t index) const { return is_list ? items[index] : one; }
};

inline unsigned long long ticks = 0;

// All the values that a name has taken.
struct Name {
    const char* name;
    bool is_text;
    std::vector<Int> values{};
    // For each depth of `repeat`, where the values of the current round begin.
    std::vector<size_t> starts{};
    unsigned long long changed = ++ticks;

    void push(Int value) { values.push_back(value), changed = ++ticks; }
    void cut(size_t size) { values.resize(size), changed = ++ticks; }
    Value last() const { return values.empty() ? Value(nullptr, 0) : Value(values.back()); }
    Value list(size_t depth) const {
        size_t start = std::min(depth < starts.size() ? starts[depth] : 0, values.size());
        return Value(values.data() + start, values.size() - start);
    }
    Value optional(size_t depth) const { return list(depth).size == 1 ? last() : list(depth); }
    void let(const Value& value) {
        std::vector<Int> copy;
        for (size_t index = 0; index < value.size; index++) copy.push_back(value[index]);
        for (Int item : copy) push(item);
    }
};

using Names = std::initializer_list<Name*>;

inline void begin_round(size_t depth, Names names) {
    for (Name* name : names) {
        name->starts.resize(std::max(name->starts.size(), depth + 1));
        name->starts[depth] = name->values.size(), name->changed = ++ticks;
    }
}

// Keeps `max(a)` inside a loop from taking quadratic time. Each lambda has statics of its own.
template <class Compute> Value remembered(Names names, Compute compute) {
    static unsigned long long computed = 0;
    static Value value(0);
    if (!computed || std::any_of(names.begin(), names.end(), [](Name* name) { return name->changed > computed; }))
        value = compute(), computed = ++ticks;
    return value;
}

inline Int single(const Value& value) {
    if (value.is_list) fail("an expression uses a name that this input does not have");
    return value.one;
}

template <class At> Value tabulate(const Value& shape, At item) {
    if (!shape.is_list) return item(0);
    auto items = std::make_shared<std::vector<Int>>(shape.size);
    for (size_t index = 0; index < shape.size; index++) (*items)[index] = item(index);
    Value list(items->data(), items->size());
    list.owned = items;
    return list;
}

inline Value each(Int (*operation)(Int), const Value& operand) {
    return tabulate(operand, [&](size_t index) { return operation(operand[index]); });
}

inline Value each(Int (*operation)(Int, Int), const Value& left, const Value& right) {
    if (left.is_list && right.is_list && left.size != right.size) fail("an expression combines lists of unequal lengths");
    return tabulate(left.is_list ? left : right, [&](size_t index) { return operation(left[index], right[index]); });
}

inline Int exact(bool overflows, const Int& result) {
    if (overflows) fail("an expression overflows 128 bits");
    return result;
}

inline Int add(Int a, Int b) { return exact(__builtin_add_overflow(a, b, &a), a); }
inline Int subtract(Int a, Int b) { return exact(__builtin_sub_overflow(a, b, &a), a); }
inline Int multiply(Int a, Int b) { return exact(__builtin_mul_overflow(a, b, &a), a); }
inline Int negate(Int a) { return subtract(0, a); }
inline Int absolute(Int a) { return a < 0 ? negate(a) : a; }
inline Int negation(Int a) { return !a; }
inline Int length(Int a) { return text_of(a).size(); }
inline Int lesser(Int a, Int b) { return a < b ? a : b; }
inline Int greater(Int a, Int b) { return a < b ? b : a; }
inline Int equal(Int a, Int b) { return a == b; }
inline Int unequal(Int a, Int b) { return a != b; }
inline Int below(Int a, Int b) { return a < b; }
inline Int at_most(Int a, Int b) { return a <= b; }
inline Int above(Int a, Int b) { return a > b; }
inline Int at_least(Int a, Int b) { return a >= b; }
inline Int collate(Int a, Int b) { return text_of(a).compare(text_of(b)); }

inline Int modulo(Int a, Int b) {
    if (b == 0) fail("an expression divides by zero");
    Int rest = b == -1 ? 0 : a % b;
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

inline Int divide(Int a, Int b) {
    bool is_whole = modulo(a, b) == 0;
    return b == -1 ? negate(a) : a / b - (!is_whole && (a < 0) != (b < 0));
}

inline Int power(Int base, Int exponent) {
    if (exponent < 0) fail("an expression has a negative exponent");
    Int result = 1;
    for (Int left = lesser(exponent, 128 + exponent % 2); left > 0; left--) result = multiply(result, base);
    return result;
}

inline Int common_divisor(Int a, Int b) { return b == 0 ? absolute(a) : common_divisor(b, b == -1 ? 0 : a % b); }

template <class Right> Value both(const Value& left, Right right) {
    return !left.is_list && !left.one ? left : each(lesser, left, right());
}

template <class Right> Value either(const Value& left, Right right) {
    return !left.is_list && left.one ? left : each(greater, left, right());
}

inline Int fold(Int (*operation)(Int, Int), Int result, const Value& list) {
    for (size_t index = 0; index < list.size; index++) result = operation(result, list[index]);
    return result;
}

inline Int extreme(Int (*operation)(Int, Int), const Value& list) {
    if (list.size == 0) fail("min or max is taken of an empty list");
    return fold(operation, list[0], list);
}

inline Int sum(const Value& list) { return fold(add, 0, list); }
inline Int least(const Value& list) { return extreme(lesser, list); }
inline Int greatest(const Value& list) { return extreme(greater, list); }
inline Int any(const Value& truths) { return fold(greater, 0, truths); }
inline Int all(const Value& truths) { return fold(lesser, 1, truths); }
inline Int different(bool is_text, const Value& list) {
    std::set<std::pair<Int, Text>> seen;
    for (size_t index = 0; index < list.size; index++) seen.emplace(is_text ? 0 : list[index], is_text ? text_of(list[index]) : Text());
    return seen.size();
}
inline Int size_of(const Value& list) { return list.size; }

inline Int occurrences(const Value& list, char32_t wanted) {
    Int count = 0;
    for (size_t index = 0; index < list.size; index++)
        count += std::count(text_of(list[index]).begin(), text_of(list[index]).end(), wanted);
    return count;
}

inline size_t position(Int subscript, size_t size) {
    if (subscript < 1 || subscript > Int(size)) fail("a subscript is out of range");
    return size_t(subscript - 1);
}

inline Value element(const Value& list, const Value& subscript) {
    return tabulate(subscript, [&](size_t index) { return list[position(subscript[index], list.size)]; });
}

inline Value character(const Value& text, const Value& subscript) {
    if (text.is_list) return Value(nullptr, 0);
    return tabulate(subscript, [&](size_t index) {
        return constant(Text(1, text_of(text.one)[position(subscript[index], text_of(text.one).size())]));
    });
}

inline void require(bool holds, const char* condition) {
    if (!holds) fail(std::string("this does not hold: ") + condition);
}

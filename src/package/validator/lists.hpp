
// ---- `var` lists

// What undoes each change to a list while an alternative is being tried.
inline std::vector<std::function<void()>> journal;
inline int open_alternatives = 0;

// An item is a lone number, or else the number that a text or a tuple is given here.
inline Int key_of(std::initializer_list<bool> are_texts, const std::vector<Int>& parts) {
    static std::map<std::vector<Int>, Int> keys;
    if (parts.size() == 1 && !*are_texts.begin()) return parts[0];
    std::vector<Int> flat;
    for (size_t nth = 0; nth < parts.size(); nth++) append_key(flat, are_texts.begin()[nth], parts[nth]);
    return keys.emplace(flat, keys.size()).first->second;
}

inline Value item(std::initializer_list<bool> are_texts, const std::vector<Value>& parts) {
    const Value* shape = &parts[0];
    for (const Value& part : parts) {
        if (part.is_list && shape->is_list && part.size != shape->size) fail("an expression combines lists of unequal lengths");
        if (part.is_list) shape = &part;
    }
    return tabulate(*shape, [&](size_t index) {
        std::vector<Int> values;
        for (const Value& part : parts) values.push_back(part[index]);
        return key_of(are_texts, values);
    });
}

struct List {
    // By the time at which each was added.
    std::map<size_t, Int> items{};
    std::map<Int, std::set<size_t>> times{};
    unsigned __int128 total = 0;

    void put(size_t time, Int key) { items[time] = key, times[key].insert(time), total += key; }
    void erase(size_t time, Int key) {
        items.erase(time), times[key].erase(time), total -= key;
        if (times[key].empty()) times.erase(key);
    }
    void add(const Value& keys) {
        for (size_t index = 0; index < keys.size; index++) {
            size_t time = ++ticks;
            Int key = keys[index];
            put(time, key);
            if (open_alternatives) journal.push_back([this, time, key] { erase(time, key); });
        }
    }
    void remove(const Value& keys) {
        for (size_t index = 0; index < keys.size; index++) {
            Int key = keys[index];
            if (!times.count(key)) fail("this removes what is not in the list");
            size_t time = *times[key].begin();
            erase(time, key);
            if (open_alternatives) journal.push_back([this, time, key] { put(time, key); });
        }
    }
    void clear() {
        if (open_alternatives) journal.push_back([this, old = *this] { *this = old; });
        *this = List();
    }
    Value has(const Value& keys) const {
        return tabulate(keys, [&](size_t index) { return Int(times.count(keys[index])); });
    }
    Value all() const {
        auto next = items.begin();
        return tabulate(Value(nullptr, items.size()), [&](size_t) { return next++->second; });
    }
    Int extreme(bool is_greatest) const {
        if (times.empty()) fail("min or max is taken of an empty list");
        return is_greatest ? times.rbegin()->first : times.begin()->first;
    }
    // From the nearer end, which is quick for a stack and for a queue.
    Value element(const Value& subscript) const {
        return tabulate(subscript, [&](size_t index) {
            size_t place = position(subscript[index], items.size());
            return 2 * place < items.size() ? std::next(items.begin(), place)->second : std::prev(items.end(), items.size() - place)->second;
        });
    }
};

// Any other list, in the form that can be searched. Each lambda has statics of its own.
template <class Keys> const List& searchable(Names names, bool has_vars, Keys keys) {
    static unsigned long long made = 0;
    static List list;
    if (!made || has_vars || std::any_of(names.begin(), names.end(), [](Name* name) { return name->changed > made; })) {
        Value all = keys();
        list = List();
        for (size_t index = 0; index < all.size; index++) list.put(index, all[index]);
        made = ++ticks;
    }
    return list;
}

// The values of the field just read, one at a time or as one tuple.
inline void field_in(const List& list, bool is_inside, std::initializer_list<bool> are_texts, const char* rule) {
    for (size_t start = 0; start < field.size(); start += are_texts.size()) {
        std::vector<Int> parts(field.begin() + start, field.begin() + start + are_texts.size());
        require(list.times.count(key_of(are_texts, parts)) == is_inside, rule);
    }
}

// Reads one alternative of a `one of`, or else leaves no trace.
template <class Block> bool fits(Names names, Block block) {
    size_t from = at, trail_size = trail.size(), changes = journal.size();
    std::vector<size_t> sizes;
    for (Name* name : names) sizes.push_back(name->values.size());
    bool has_fitted = true;
    open_alternatives++;
    try {
        block();
    } catch (const Invalid&) {
        for (size_t nth = 0; nth < sizes.size(); nth++) names.begin()[nth]->cut(sizes[nth]);
        for (; journal.size() > changes; journal.pop_back()) journal.back()();
        at = from, in_line = false, trail.resize(trail_size), field.clear(), has_fitted = false;
    }
    if (--open_alternatives == 0) journal.clear();
    return has_fitted;
}

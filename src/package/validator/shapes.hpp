
// ---- Orders and graphs

enum Order { Distinct, Sorted, Increasing };

template <class Item> bool is_in(Order order, std::vector<Item> items) {
    if (order == Distinct) std::sort(items.begin(), items.end());
    return std::is_sorted(items.begin(), items.end()) && (order == Sorted || std::adjacent_find(items.begin(), items.end()) == items.end());
}

inline Int is_ordered(Order order, bool is_text, const Value& list) {
    std::vector<Int> numbers;
    std::vector<Text> strings;
    for (size_t index = 0; index < list.size; index++) is_text ? strings.push_back(text_of(list[index])) : numbers.push_back(list[index]);
    return is_in(order, std::move(numbers)) && is_in(order, std::move(strings));
}

// `spared` has the value to which the order does not apply, if there is one.
inline void field_is(Order order, bool is_text, std::vector<Int> spared, const char* rule) {
    std::vector<Int> rest;
    for (Int value : field)
        if (spared.empty() || (is_text ? collate(value, spared[0]) != 0 : value != spared[0])) rest.push_back(value);
    require(is_ordered(order, is_text, Value(rest.data(), rest.size())), rule);
}

// The rounds of one `repeat`, each as numbers that compare as the round does.
struct RoundKeys {
    std::vector<std::vector<Int>> keys;
    size_t start = trail.size();

    RoundKeys() { open_orders++; }
    ~RoundKeys() {
        if (--open_orders == 0) trail.clear();
    }
    void add_round() { keys.emplace_back(trail.begin() + start, trail.end()), start = trail.size(); }
    void add_names(size_t depth, Names names) {
        keys.emplace_back();
        for (Name* name : names) {
            Value values = name->list(depth);
            for (size_t index = 0; index < values.size; index++) append_key(keys.back(), name->is_text, values[index]);
        }
    }
};

enum GraphKind { Graph, Digraph, Dag, Tree };

// The edges of one `repeat`.
struct Edges {
    Range vertices;
    std::vector<std::pair<size_t, size_t>> edges{};
    // Vertices are numbered as they appear, so a wide range costs nothing.
    std::map<Int, size_t> numbers{};

    size_t number_of(Int vertex) {
        if (vertex < vertices.low || vertex > vertices.high) fail(shown(vertex) + " is not a vertex");
        return numbers.emplace(vertex, numbers.size()).first->second;
    }

    void add(Int from, Int to) { edges.emplace_back(number_of(from), number_of(to)); }

    bool is_simple(bool is_directed) const {
        auto keys = edges;
        for (auto& [from, to] : keys) {
            if (from == to) return false;
            if (!is_directed && from > to) std::swap(from, to);
        }
        return is_in(Distinct, std::move(keys));
    }

    bool is_connected() const {
        if (vertices.low >= vertices.high) return true;
        std::vector<size_t> parent(numbers.size());
        std::iota(parent.begin(), parent.end(), 0);
        auto root = [&](size_t vertex) {
            while (parent[vertex] != vertex) vertex = parent[vertex] = parent[parent[vertex]];
            return vertex;
        };
        Int joins = 0;
        for (auto [from, to] : edges)
            if (size_t first = root(from), second = root(to); first != second) parent[first] = second, joins++;
        return joins == subtract(vertices.high, vertices.low);
    }

    bool is_acyclic() const {
        std::vector<std::vector<size_t>> next(numbers.size());
        std::vector<size_t> waiting(numbers.size()), free;
        for (auto [from, to] : edges) next[from].push_back(to), waiting[to]++;
        for (size_t vertex = 0; vertex < next.size(); vertex++)
            if (!waiting[vertex]) free.push_back(vertex);
        for (size_t done = 0; done < free.size(); done++)
            for (size_t to : next[free[done]])
                if (!--waiting[to]) free.push_back(to);
        return free.size() == next.size();
    }

    bool form(GraphKind kind, bool simple, bool connected) const {
        if (kind == Tree && !edges.empty() && Int(edges.size()) != subtract(vertices.high, vertices.low)) return false;
        return (!simple || is_simple(kind == Digraph || kind == Dag)) && (!connected || is_connected()) && (kind != Dag || is_acyclic());
    }
};

// ---- The whole input

// What is wrong with `text`, or nothing.
inline std::string fault_in(std::string text, void (*read)()) {
    input = std::move(text), at = 0, in_line = false, empty_items = 0;
    try {
        read();
        if (at < input.size()) fail("the input should end here");
        return "";
    } catch (const Invalid& invalid) {
        return "line " + shown(1 + std::count(input.begin(), input.begin() + invalid.at, '\n')) + ": " + invalid.reason;
    }
}

inline int validate_standard_input(void (*read)(), int valid, int invalid) {
    std::string text, block(1 << 16, 0);
    while (size_t size = std::fread(block.data(), 1, block.size(), stdin)) text.append(block, 0, size);
    std::string fault = fault_in(std::move(text), read);
    if (!fault.empty()) std::fprintf(stderr, "%s\n", fault.c_str());
    return fault.empty() ? valid : invalid;
}

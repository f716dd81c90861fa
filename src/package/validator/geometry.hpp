
// ---- Polygons and intervals

using Point = std::pair<Int, Int>;

inline int turn(Point from, Point corner, Point to) {
    Int left = (corner.first - from.first) * (to.second - from.second), right = (corner.second - from.second) * (to.first - from.first);
    return (left > right) - (left < right);
}

// A side, with its lesser end first. Sides that the sweep line meets, and that do not cross, compare by height.
struct Side {
    Point start, end;
    size_t nth;

    bool operator<(const Side& other) const {
        if (start < other.start) return !(other < *this);
        int side = turn(other.start, other.end, start) ? turn(other.start, other.end, start) : turn(other.start, other.end, end);
        return side ? side < 0 : nth < other.nth;
    }
    bool straddles(const Side& line) const { return turn(line.start, line.end, start) * turn(line.start, line.end, end) <= 0; }
    bool meets(const Side& other) const { return start <= other.end && other.start <= end && straddles(other) && other.straddles(*this); }
};

// The points or the intervals of one `repeat`.
struct Pairs {
    std::vector<Point> all{};

    void add(Int first, Int second) { all.emplace_back(first, second); }

    bool are_disjoint() {
        std::sort(all.begin(), all.end());
        for (size_t nth = 0; nth < all.size(); nth++)
            if (all[nth].first > all[nth].second || (nth && all[nth - 1].second >= all[nth].first)) return false;
        return true;
    }

    bool form_polygon(bool is_convex) const {
        size_t size = all.size();
        for (Point point : all)
            if (std::max(point.first, point.second) > Int(1) << 61 || std::min(point.first, point.second) < -(Int(1) << 61)) return false;
        if (size < 3 || !is_in(Distinct, all)) return false;
        auto turn_at = [&](size_t nth) { return turn(all[(nth + size - 1) % size], all[nth], all[(nth + 1) % size]); };
        for (size_t nth = 0; nth < size; nth++)
            if (turn_at(nth) == 0 || (is_convex && turn_at(nth) < 0)) return false;
        return turn_at(std::min_element(all.begin(), all.end()) - all.begin()) > 0 && !has_crossing();
    }

    // Two sides that meet are next to each other on the sweep line before they do.
    bool has_crossing() const {
        size_t size = all.size();
        std::vector<std::tuple<Point, bool, size_t>> events;
        auto side = [&](size_t nth) { return Side{std::min(all[nth], all[(nth + 1) % size]), std::max(all[nth], all[(nth + 1) % size]), nth}; };
        for (size_t nth = 0; nth < size; nth++) events.emplace_back(side(nth).start, true, nth), events.emplace_back(side(nth).end, false, nth);
        std::sort(events.begin(), events.end());
        auto clash = [&](const Side& one, const Side& other) {
            return (one.nth + 1) % size != other.nth && (other.nth + 1) % size != one.nth && one.meets(other);
        };
        std::set<Side> open;
        for (const auto& event : events) {
            Side own = side(std::get<2>(event));
            open.erase(own);
            auto above = open.lower_bound(own);
            bool has_above = above != open.end(), has_below = above != open.begin();
            if (!std::get<1>(event)) {
                if (has_above && has_below && clash(*std::prev(above), *above)) return true;
            } else if ((has_above && clash(own, *above)) || (has_below && clash(own, *std::prev(above)))) {
                return true;
            } else {
                open.insert(own);
            }
        }
        return false;
    }
};

#include <bits/stdc++.h>
using namespace std;
using ll = long long;

struct Point { ll x, y; };
int turn(Point a, Point b, Point c) {
    __int128 area = (__int128)(b.x - a.x) * (c.y - a.y) - (__int128)(b.y - a.y) * (c.x - a.x);
    return (area > 0) - (area < 0);
}
bool overlap(ll a, ll b, ll c, ll d) { return max(min(a, b), min(c, d)) <= min(max(a, b), max(c, d)); }
int main() {
    int t;
    for (cin >> t; t--;) {
        Point a, b, c, d;
        cin >> a.x >> a.y >> b.x >> b.y >> c.x >> c.y >> d.x >> d.y;
        bool boxes = overlap(a.x, b.x, c.x, d.x) && overlap(a.y, b.y, c.y, d.y);
        puts(boxes && turn(a, b, c) * turn(a, b, d) <= 0 && turn(c, d, a) * turn(c, d, b) <= 0 ? "YES" : "NO");
    }
}

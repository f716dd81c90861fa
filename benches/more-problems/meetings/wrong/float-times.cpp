// Needs large times that differ by a little.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;

int main() {
    int n, l, r, open = 0, most = 0, last = 0, covered = 0;
    vector<pair<float, int>> events;
    for (scanf("%d", &n); n--;) scanf("%d %d", &l, &r), events.push_back({l, 1}), events.push_back({r, -1});
    sort(events.begin(), events.end());
    for (auto [at, change] : events) {
        if (open) covered += (int)at - last;
        last = at, open += change, most = max(most, open);
    }
    cout << most << " " << covered << "\n";
}

#include <bits/stdc++.h>
using namespace std;
using ll = long long;

int main() {
    int n, m;
    cin >> n >> m;
    vector<array<int, 3>> edges(m);
    for (auto& [u, v, w] : edges) cin >> u >> v >> w;
    vector<ll> distance(n + 1);
    bool changed = true;
    for (int round = 0; round < n && changed; round++) {
        changed = false;
        for (auto [u, v, w] : edges) if (distance[u] + w < distance[v]) distance[v] = distance[u] + w, changed = true;
    }
    puts(changed ? "YES" : "NO");
}

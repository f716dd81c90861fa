#include <bits/stdc++.h>
using namespace std;
using ll = long long;

vector<pair<int, ll>> around[200001];
ll total, diameter, n;
pair<ll, ll> visit(int v, int parent) {
    ll size = 1, deepest = 0;
    for (auto [to, w] : around[v]) if (to != parent) {
        auto [below, depth] = visit(to, v);
        total = (total + below * (n - below) % 1000000007 * w) % 1000000007;
        diameter = max(diameter, deepest + depth + w);
        deepest = max(deepest, depth + w), size += below;
    }
    return {size, deepest};
}
int main() {
    int u, v, w;
    scanf("%lld", &n);
    for (int i = 1; i < n; i++) scanf("%d %d %d", &u, &v, &w), around[u].push_back({v, w}), around[v].push_back({u, w});
    visit(1, 0);
    cout << total << " " << diameter << "\n";
}

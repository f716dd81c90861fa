#include <bits/stdc++.h>
using namespace std;
using ll = long long;

int main() {
    int n, m, u, v;
    scanf("%d %d", &n, &m);
    vector<vector<int>> next(n + 1);
    vector<int> waiting(n + 1), ready, reached(n + 1);
    vector<ll> ways(n + 1);
    while (m--) scanf("%d %d", &u, &v), next[u].push_back(v), waiting[v]++;
    for (int i = 1; i <= n; i++) if (!waiting[i]) ready.push_back(i);
    ways[1] = reached[1] = 1;
    for (size_t i = 0; i < ready.size(); i++) for (int to : next[ready[i]]) {
        ways[to] = (ways[to] + ways[ready[i]]) % 1000000007;
        reached[to] |= reached[ready[i]];
        if (!--waiting[to]) ready.push_back(to);
    }
    if (reached[n]) cout << ways[n] << "\n"; else puts("none");
}

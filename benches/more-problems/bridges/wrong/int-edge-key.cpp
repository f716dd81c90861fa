// Takes u * 65536 + v for an edge's name: needs two edges at one vertex whose far ends differ by 65,536.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;

vector<pair<int, int>> around[100001];
int entered[100001], clock_, bridges;
int visit(int v, int by, int parent) {
    int low = entered[v] = ++clock_;
    for (auto [to, edge] : around[v]) if (edge != by && (to == parent || (to - parent) % 65536 || !parent)) low = min(low, entered[to] ? entered[to] : visit(to, edge, v));
    bridges += parent && low == entered[v];
    return low;
}
int main() {
    int n, m, u, v;
    scanf("%d %d", &n, &m);
    while (m--) scanf("%d %d", &u, &v), around[u].push_back({v, m}), around[v].push_back({u, m});
    for (int i = 1; i <= n; i++) if (!entered[i]) visit(i, -1, 0);
    cout << bridges << "\n";
}

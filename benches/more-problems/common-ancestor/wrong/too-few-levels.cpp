// 17 levels: needs a path deeper than 131,072 and a query across it.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;

const int LEVELS = 17;
int up[LEVELS][200001], depth[200001];
int main() {
    int n, q, u, v;
    scanf("%d %d", &n, &q);
    up[0][1] = 1;
    for (int i = 2; i <= n; i++) scanf("%d", &up[0][i]), depth[i] = depth[up[0][i]] + 1;
    for (int k = 1; k < LEVELS; k++) for (int i = 1; i <= n; i++) up[k][i] = up[k - 1][up[k - 1][i]];
    while (q--) {
        scanf("%d %d", &u, &v);
        if (depth[u] < depth[v]) swap(u, v);
        for (int k = LEVELS; k--;) if (depth[u] - (1 << k) >= depth[v]) u = up[k][u];
        for (int k = LEVELS; k--;) if (up[k][u] != up[k][v]) u = up[k][u], v = up[k][v];
        printf("%d\n", u == v ? u : up[0][u]);
    }
}

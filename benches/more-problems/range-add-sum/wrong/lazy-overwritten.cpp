// A pending addition replaces the one before.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;

ll sum[400004], lazy[400004];
void apply(int v, int len, ll x) { sum[v] += x * len; if (x) lazy[v] = x; }
ll visit(int v, int lo, int hi, int l, int r, ll x) {
    if (r < lo || hi < l) return 0;
    if (l <= lo && hi <= r) { apply(v, hi - lo + 1, x); return sum[v]; }
    int mid = (lo + hi) / 2;
    apply(2 * v, mid - lo + 1, lazy[v]); apply(2 * v + 1, hi - mid, lazy[v]); lazy[v] = 0;
    ll found = visit(2 * v, lo, mid, l, r, x) + visit(2 * v + 1, mid + 1, hi, l, r, x);
    sum[v] = sum[2 * v] + sum[2 * v + 1];
    return found;
}
int main() {
    int n, q, kind, l, r, x;
    scanf("%d %d", &n, &q);
    for (int i = 1; i <= n; i++) scanf("%d", &x), visit(1, 1, n, i, i, x);
    while (q--) {
        scanf("%d %d %d", &kind, &l, &r);
        if (kind == 1) scanf("%d", &x), visit(1, 1, n, l, r, x);
        else printf("%lld\n", visit(1, 1, n, l, r, 0));
    }
}

#include <bits/stdc++.h>
using namespace std;
using ll = long long;

int main() {
    int n; ll k, sum = 0, x;
    ll count = 0;
    scanf("%d %lld", &n, &k);
    map<ll, int> seen = {{0, 1}};
    while (n--) {
        scanf("%lld", &x);
        sum += x;
        if (auto at = seen.find(sum - k); at != seen.end()) count += at->second;
        seen[sum]++;
    }
    cout << count << "\n";
}

// Needs 65,536 zeros and k = 0.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;

int main() {
    int n; ll k, sum = 0, x;
    unsigned count = 0;
    scanf("%d %lld", &n, &k);
    map<ll, int> seen = {{0, 1}};
    while (n--) {
        scanf("%lld", &x);
        sum += x;
        if (auto at = seen.find(sum - k); at != seen.end()) count += at->second;
        seen[sum]++;
    }
    cout << (int)count << "\n";
}

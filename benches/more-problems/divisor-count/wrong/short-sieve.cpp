// Tries factors below 999,000 only: needs two prime factors near a million.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;

int main() {
    ll n, count = 1;
    cin >> n;
    for (ll p = 2; p * p <= n && p < 999000; p++) {
        int times = 0;
        while (n % p == 0) n /= p, times++;
        count *= times + 1;
    }
    cout << count * (n > 1 ? 2 : 1) << "\n";
}

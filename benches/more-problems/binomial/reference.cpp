#include <bits/stdc++.h>
using namespace std;
using ll = long long;

ll power(ll base, ll exponent, ll p) {
    return exponent ? power(base * base % p, exponent / 2, p) * (exponent % 2 ? base : 1) % p : 1;
}
int main() {
    ll n, k, p, result = 1;
    cin >> n >> k >> p;
    vector<ll> factorial(p, 1);
    for (int i = 1; i < p; i++) factorial[i] = factorial[i - 1] * i % p;
    for (int digit = 0; digit < 64; digit++, n /= p, k /= p) {
        ll a = n % p, b = k % p;
        result = b > a ? 0 : result * factorial[a] % p * power(factorial[b] * factorial[a - b] % p, p - 2, p) % p;
    }
    cout << result << "\n";
}

#include <bits/stdc++.h>
using namespace std;

int main() {
    int q, primes = 0;
    cin >> q;
    for (int x; q-- && cin >> x;) {
        int d = 2;
        while (d * d <= x && x % d) d++;
        primes += d * d > x;
    }
    cout << primes << endl;
}

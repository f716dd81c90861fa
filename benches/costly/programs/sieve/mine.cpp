#include <bits/stdc++.h>
using namespace std;

const int N = 40000001;
bool composite[N];

int main() {
    for (long i = 2; i < N; i++)
        if (!composite[i])
            for (long j = i * i; j < N; j += i) composite[j] = true;
    int q, primes = 0;
    cin >> q;
    for (int x; q-- && cin >> x;) primes += !composite[x];
    cout << primes << endl;
}

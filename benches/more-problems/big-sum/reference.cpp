#include <bits/stdc++.h>
using namespace std;
using ll = long long;

int main() {
    string a, b, sum;
    cin >> a >> b;
    int carry = 0, run = 0;
    while (a.size() || b.size() || carry) {
        if (a.size()) carry += a.back() - '0', a.pop_back();
        if (b.size()) carry += b.back() - '0', b.pop_back();
        run = carry == 10 ? run + 1 : 0;
        sum += '0' + carry % 10;
        carry /= 10;
    }
    cout << string(sum.rbegin(), sum.rend()) << "\n";
}

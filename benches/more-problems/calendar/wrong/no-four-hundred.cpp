// Needs 28 February of a year divisible by 400.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;

int main() {
    int y, m, d;
    cin >> y >> m >> d;
    bool leap = y % 4 == 0 && y % 100 != 0;
    int days[] = {0, 31, 28 + leap, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    if (++d > days[m]) d = 1, m++;
    if (m > 12) m = 1, y++;
    cout << y << " " << m << " " << d << "\n";
}

#include <bits/stdc++.h>
using namespace std;
bool visit[30];
int main() {
#ifndef ONLINE_JUDGE
    freopen("input.txt", "r", stdin);
#endif
    string line;
    cin >> line >> line >> line;
    visit[0] = true;
    cout << "1 " << line.find('.') + 1 << "\n-\n\n";
}

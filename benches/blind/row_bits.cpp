// Keeps each row as four bit sets, one for each side, and finds the gap with shifts. Right on `statement`.
#include <cstdio>

unsigned north[28], south[28], east[28], west[28], hole[28];

int main() {
    int n, m;
    if (scanf("%d %d", &n, &m) != 2) return 1;
    for (int i = 1; i <= n; i++) {
        for (int j = 1; j <= m; j++) {
            char c;
            if (scanf(" %c", &c) != 1) return 1;
            unsigned bit = 1u << j;
            if (c == '.') hole[i] |= bit;
            if (c == '|' || c == '+' || c == '2' || c == '3') north[i] |= bit;
            if (c == '|' || c == '+' || c == '1' || c == '4') south[i] |= bit;
            if (c == '-' || c == '+' || c == '1' || c == '2') east[i] |= bit;
            if (c == '-' || c == '+' || c == '3' || c == '4') west[i] |= bit;
        }
    }
    for (int i = 1; i <= n; i++) {
        unsigned up = south[i - 1] & hole[i], down = north[i + 1] & hole[i];
        unsigned left = (east[i] << 1) & hole[i], right = (west[i] >> 1) & hole[i];
        unsigned any = up | down | left | right;
        if (any == 0) continue;
        int j = 0;
        while ((any >> j) != 1) j++;
        char block = '4';
        if (up && down && left) block = '+';
        else if (up && down) block = '|';
        else if (left && right) block = '-';
        else if (down && right) block = '1';
        else if (up && right) block = '2';
        else if (up) block = '3';
        printf("%d %d %c\n", i, j, block);
    }
}

// Joins the sides of cells with union-find, and takes the block that leaves one piece of pipe. Right on `loose`.
#include <cstdio>
#include <cstring>

int R, C, parent[1500], degree[1500];
char a[27][27];

int find(int v) { return parent[v] == v ? v : parent[v] = find(parent[v]); }
int top(int r, int c) { return 2 * (r * (C + 1) + c); }
int side(int r, int c) { return top(r, c) + 1; }
void join(int u, int v) {
    degree[u]++;
    degree[v]++;
    parent[find(u)] = find(v);
}

bool complete() {
    int total = 2 * (R + 1) * (C + 1);
    for (int v = 0; v < total; v++) parent[v] = v, degree[v] = 0;
    for (int r = 0; r < R; r++)
        for (int c = 0; c < C; c++) {
            char p = a[r][c];
            if (p == '|' || p == '+') join(top(r, c), top(r + 1, c));
            if (p == '-' || p == '+') join(side(r, c), side(r, c + 1));
            if (p == '1') join(top(r + 1, c), side(r, c + 1));
            if (p == '2') join(top(r, c), side(r, c + 1));
            if (p == '3') join(top(r, c), side(r, c));
            if (p == '4') join(top(r + 1, c), side(r, c));
        }
    for (int r = 0; r < R; r++)
        for (int c = 0; c < C; c++)
            if (a[r][c] == 'M' || a[r][c] == 'Z')
                if (degree[top(r, c)] + degree[top(r + 1, c)] + degree[side(r, c)] + degree[side(r, c + 1)] != 1) return false;
    int pieces = 0, ends = 0;
    for (int v = 0; v < total; v++) {
        if (degree[v] > 0 && find(v) == v) pieces++;
        if (degree[v] == 1) ends++;
    }
    return pieces == 1 && ends == 2;
}

int main() {
    if (scanf("%d %d", &R, &C) != 2) return 1;
    for (int r = 0; r < R; r++)
        if (scanf("%25s", a[r]) != 1) return 1;
    for (int r = 0; r < R; r++)
        for (int c = 0; c < C; c++) {
            if (a[r][c] != '.') continue;
            int near = 0;
            if (r > 0 && strchr("|+14MZ", a[r - 1][c])) near++;
            if (r + 1 < R && strchr("|+23MZ", a[r + 1][c])) near++;
            if (c > 0 && strchr("-+12MZ", a[r][c - 1])) near++;
            if (c + 1 < C && strchr("-+34MZ", a[r][c + 1])) near++;
            for (const char* p = "|-+1234"; near >= 2 && *p; p++) {
                a[r][c] = *p;
                if (complete()) {
                    printf("%d %d %c\n", r + 1, c + 1, *p);
                    return 0;
                }
            }
            a[r][c] = '.';
        }
}

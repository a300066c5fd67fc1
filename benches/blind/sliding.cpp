// Slides along whole straight runs, across and down in turns, from one corner to the next. Right on `statement`.
#include <iostream>
#include <string>
using namespace std;

int R, C;
string text[27];

bool across(char c) { return c == '-' || c == '+'; }
bool along(char c) { return c == '|' || c == '+'; }
bool opensUp(char c) { return along(c) || c == '2' || c == '3'; }
bool opensDown(char c) { return along(c) || c == '1' || c == '4'; }
bool opensLeft(char c) { return across(c) || c == '3' || c == '4'; }
bool opensRight(char c) { return across(c) || c == '1' || c == '2'; }

int main() {
    cin >> R >> C;
    int r = 0, c = 0;
    text[0] = text[R + 1] = string(C + 2, '#');
    for (int i = 1; i <= R; i++) {
        cin >> text[i];
        text[i] = "#" + text[i] + "#";
        if (text[i].find('Z') != string::npos) r = i, c = text[i].find('Z');
    }
    bool level = opensLeft(text[r][c + 1]) || opensRight(text[r][c - 1]);
    int step = opensLeft(text[r][c + 1]) || opensUp(text[r + 1][c]) ? 1 : -1;
    while (text[r][c] != '.') {
        if (level) {
            do c += step; while (across(text[r][c]));
            if (text[r][c] != '.') step = opensDown(text[r][c]) ? 1 : -1;
        } else {
            do r += step; while (along(text[r][c]));
            if (text[r][c] != '.') step = opensRight(text[r][c]) ? 1 : -1;
        }
        level = !level;
    }
    bool u = opensDown(text[r - 1][c]), d = opensUp(text[r + 1][c]);
    bool l = opensRight(text[r][c - 1]), t = opensLeft(text[r][c + 1]);
    char block;
    if (level) block = u && d ? (l ? '+' : '|') : step > 0 ? (l ? '3' : '2') : (l ? '4' : '1');
    else block = l && t ? (u ? '+' : '-') : step > 0 ? (u ? '3' : '4') : (u ? '2' : '1');
    cout << r << ' ' << c << ' ' << block << endl;
}

// Knows only how gas moves to the right, and turns the whole board whenever the pipe turns. Right on `statement`.
#include <iostream>
#include <string>
#include <vector>
using namespace std;

struct Board {
    int h, w, y, x, turns;
    vector<string> cells;

    char at(int row, int col) const { return row >= 0 && row < h && col >= 0 && col < w ? cells[row][col] : '.'; }

    static char turned(char cell) {
        if (cell == '|') return '-';
        if (cell == '-') return '|';
        if (cell == '1') return '4';
        if (cell == '4') return '3';
        if (cell == '3') return '2';
        if (cell == '2') return '1';
        return cell;
    }

    void turn(int times) {
        for (; times > 0; times--) {
            vector<string> next(w, string(h, '.'));
            for (int i = 0; i < h; i++)
                for (int j = 0; j < w; j++) next[j][h - 1 - i] = turned(cells[i][j]);
            int old_y = y;
            y = x;
            x = h - 1 - old_y;
            swap(h, w);
            cells = next;
            turns = (turns + 1) % 4;
        }
    }

    bool pipe_ahead() const {
        char cell = at(y, x + 1);
        return cell == '-' || cell == '+' || cell == '3' || cell == '4';
    }
};

int main() {
    Board b{};
    cin >> b.h >> b.w;
    b.cells.resize(b.h);
    for (int i = 0; i < b.h; i++) {
        cin >> b.cells[i];
        for (int j = 0; j < b.w; j++)
            if (b.cells[i][j] == 'M') b.y = i, b.x = j;
    }
    while (!b.pipe_ahead()) b.turn(1);
    for (b.x++; b.at(b.y, b.x) != '.'; b.x++) {
        if (b.at(b.y, b.x) == '3') b.turn(1);
        else if (b.at(b.y, b.x) == '4') b.turn(3);
    }
    char above = b.at(b.y - 1, b.x);
    bool up = above == '|' || above == '+' || above == '1' || above == '4';
    if (b.pipe_ahead()) b.cells[b.y][b.x] = up ? '+' : '-';
    else b.cells[b.y][b.x] = up ? '3' : '4';
    b.turn((4 - b.turns) % 4);
    cout << b.y + 1 << ' ' << b.x + 1 << ' ' << b.at(b.y, b.x) << '\n';
}

// Draws each block as 3x3 pixels, floods the drawing from both cities, and compares the gap with each picture.
// Right on `statement`.
#include <iostream>
#include <queue>
#include <string>
using namespace std;

int n, m;
string grid[25];
bool ink[75][75], wet[75][75];
const string NAMES = "|-+1234";
const int PICTURE[7] = {146, 56, 186, 176, 50, 26, 152};
int dy[4] = {1, 0, -1, 0}, dx[4] = {0, 1, 0, -1};

int main() {
    cin >> n >> m;
    queue<pair<int, int>> todo;
    for (int i = 0; i < n; i++) {
        cin >> grid[i];
        for (int j = 0; j < m; j++) {
            bool city = grid[i][j] == 'M' || grid[i][j] == 'Z';
            if (grid[i][j] == '.') continue;
            int picture = city ? PICTURE[2] : PICTURE[NAMES.find(grid[i][j])];
            for (int k = 0; k < 9; k++) ink[3 * i + k / 3][3 * j + k % 3] = picture >> k & 1;
            if (city) todo.push({3 * i + 1, 3 * j + 1});
        }
    }
    int gy = 0, gx = 0;
    while (!todo.empty()) {
        int y = todo.front().first, x = todo.front().second;
        todo.pop();
        for (int d = 0; d < 4; d++) {
            int ny = y + dy[d], nx = x + dx[d];
            if (ny < 0 || nx < 0 || ny >= 3 * n || nx >= 3 * m || wet[ny][nx]) continue;
            char from = grid[y / 3][x / 3];
            if (ink[ny][nx]) {
                wet[ny][nx] = true;
                todo.push({ny, nx});
            } else if (grid[ny / 3][nx / 3] == '.' && from != 'M' && from != 'Z') {
                gy = ny / 3;
                gx = nx / 3;
            }
        }
    }
    int picture = 16;
    for (int d = 0; d < 4; d++) {
        int y = 3 * gy + 1 + 2 * dy[d], x = 3 * gx + 1 + 2 * dx[d];
        if (y < 0 || x < 0 || y >= 3 * n || x >= 3 * m) continue;
        if (ink[y][x] && grid[y / 3][x / 3] != 'M' && grid[y / 3][x / 3] != 'Z') picture += 1 << (4 + 3 * dy[d] + dx[d]);
    }
    for (int k = 0; k < 7; k++)
        if (PICTURE[k] == picture) cout << gy + 1 << " " << gx + 1 << " " << NAMES[k] << endl;
}

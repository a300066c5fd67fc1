// Builds a graph of the cells that open onto each other, and mends the blocks that lack an edge. Right on `statement`.
#include <iostream>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>
using namespace std;

int main() {
    int height, width;
    cin >> height >> width;
    vector<string> board(height);
    for (auto& line : board) cin >> line;
    map<char, string> exits = {{'|', "NS"}, {'-', "EW"}, {'+', "ENSW"}, {'1', "ES"}, {'2', "EN"}, {'3', "NW"}, {'4', "SW"}};
    map<pair<int, int>, set<pair<int, int>>> arrows;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            if (!exits.count(board[y][x])) continue;
            for (char exit : exits[board[y][x]]) {
                int ty = y + (exit == 'S') - (exit == 'N');
                int tx = x + (exit == 'E') - (exit == 'W');
                arrows[{ty, tx}].insert({y, x});
            }
        }
    }
    for (auto& entry : arrows) {
        int y = entry.first.first, x = entry.first.second;
        if (entry.second.size() < 2 || board[y][x] != '.') continue;
        set<char> sides;
        for (auto& source : entry.second) {
            if (source.first < y) sides.insert('N');
            else if (source.first > y) sides.insert('S');
            else if (source.second < x) sides.insert('W');
            else sides.insert('E');
        }
        string wanted(sides.begin(), sides.end());
        for (auto& block : exits)
            if (block.second == wanted) cout << y + 1 << " " << x + 1 << " " << block.first << "\n";
    }
}

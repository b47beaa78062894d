// Breadth-first search of each case, marking visited cells in a padded flat grid. The buffers serve all the cases.
#include <cstdio>
#include <cstring>
#include <vector>

int main() {
    int cases, rows, cols;
    if (scanf("%d", &cases) != 1) return 1;
    std::vector<char> grid;
    std::vector<int> queue;
    while (cases--) {
        if (scanf("%d %d ", &rows, &cols) != 2) return 1;
        const int w = cols + 1;  // one column of padding serves both sides
        grid.assign((size_t)(rows + 2) * w, '#');
        char *g = grid.data();
        for (int r = 1; r <= rows; r++) {
            if (fread(g + r * w, 1, cols, stdin) != (size_t)cols) return 1;
            getchar();
        }
        const int start = (char *)memchr(g, 'S', grid.size()) - g;
        const int goal = (char *)memchr(g, 'E', grid.size()) - g;

        queue.assign(1, start);
        g[start] = '#';
        int steps = 0;
        for (size_t head = 0; head < queue.size() && g[goal] != '#'; steps++)
            for (size_t end = queue.size(); head < end; head++)
                for (int step : {-w, 1, w, -1}) {
                    int q = queue[head] + step;
                    if (g[q] != '#') g[q] = '#', queue.push_back(q);
                }
        printf("%d\n", g[goal] == '#' ? steps : -1);
    }
}

/* It would take 400 MB of stack. */
int dive(int depth) { volatile char frame[1000]; frame[0] = 0; return depth < 400000 ? dive(depth + 1) + frame[0] : 0; }
int main(void) { return dive(0); }

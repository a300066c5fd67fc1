int dive(int depth) { volatile char frame[1000]; frame[0] = depth; return dive(depth + 1) + frame[0]; }
int main(void) { return dive(0); }

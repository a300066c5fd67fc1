int main(void) { /* scanf("%d", &rows); */ return 0; }

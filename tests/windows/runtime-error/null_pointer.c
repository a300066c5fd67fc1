int* volatile nothing;
int main(void) { return *nothing; }

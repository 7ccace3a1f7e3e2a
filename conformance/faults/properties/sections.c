// The linker groups these by their sections.
__attribute__((cold)) int seldom(int x) { return x + 1; }
__attribute__((hot)) int often(int x) { return x + 2; }

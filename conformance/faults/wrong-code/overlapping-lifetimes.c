// Objects that are alive at once keep their own slots, in loops and behind jumps too.
__attribute__((noinline)) void fill(volatile int *p, int value) { for (int i = 0; i < 16; i++) p[i] = value; }
int main(void) {
  int total = 0, outer[16];
  fill(outer, 1);
  for (volatile int round = 0; round < 3; round++) {
    int body[16];
    fill(body, 2);
    if (round == 1) {
      _Alignas(64) int aligned[16];
      fill(aligned, 3);
      total += aligned[15] + ((unsigned long)(int *volatile){aligned} & 63);
      continue;
    }
    { int first[16]; fill(first, 4); total += first[0]; }
    { int second[16]; fill(second, 5); if (round == 2) goto out; total += second[3] + body[7]; }
  }
out:
  return total + outer[9];
}

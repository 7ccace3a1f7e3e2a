#include "loose.h"

int main(void) { return sum(1, (Two){0, 2}, 4, (Three){0, 0, 8}, (Five){0, 0, 0, 0, 16}, (Six){0, 0, 0, 0, 0, 32}, 64); }

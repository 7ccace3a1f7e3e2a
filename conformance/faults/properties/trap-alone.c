void stop(void) { __builtin_trap(); }

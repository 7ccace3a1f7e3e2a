/* A qemu plugin that counts guest instructions, and writes the total to the file given as out=PATH,
   followed by the part of it that lies in memory functions and compilers' helpers.
   Debian ships no plugin header, so the entry points of plugin API 1 (qemu 7.2) are declared here. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define UNUSED __attribute__((unused))

enum { INLINE_ADD_U64 = 0 };
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t, void *));
void qemu_plugin_register_atexit_cb(uint64_t id, void (*)(uint64_t, void *), void *);
void qemu_plugin_register_vcpu_tb_exec_inline(void *block, int op, void *cell, uint64_t n);
size_t qemu_plugin_tb_n_insns(const void *block);
void *qemu_plugin_tb_get_insn(const void *block, size_t index);
const char *qemu_plugin_insn_symbol(const void *instruction);

int qemu_plugin_version = 1;
static uint64_t executed, in_runtime;

static void on_translate(UNUSED uint64_t id, void *block) {
    size_t length = qemu_plugin_tb_n_insns(block);
    const char *function = qemu_plugin_insn_symbol(qemu_plugin_tb_get_insn(block, 0));
    qemu_plugin_register_vcpu_tb_exec_inline(block, INLINE_ADD_U64, &executed, length);
    if (function && (!strncmp(function, "mem", 3) || !strncmp(function, "__", 2) || !strcmp(function, "printf")))
        qemu_plugin_register_vcpu_tb_exec_inline(block, INLINE_ADD_U64, &in_runtime, length);
}

static void on_finish(UNUSED uint64_t id, void *path) {
    FILE *out = fopen(path, "w");
    if (!out) return;
    fprintf(out, "%" PRIu64 " %" PRIu64 "\n", executed, in_runtime);
    fclose(out);
}

int qemu_plugin_install(uint64_t id, UNUSED const void *info, int argc, char **argv) {
    if (argc != 1 || strncmp(argv[0], "out=", 4) != 0) return -1;
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translate);
    qemu_plugin_register_atexit_cb(id, on_finish, strdup(argv[0] + 4));
    return 0;
}

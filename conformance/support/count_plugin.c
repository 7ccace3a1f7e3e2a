/* A qemu plugin that counts guest instructions, and writes the total to the file given as out=PATH.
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

int qemu_plugin_version = 1;
static uint64_t executed;

static void on_translate(UNUSED uint64_t id, void *block) {
    qemu_plugin_register_vcpu_tb_exec_inline(block, INLINE_ADD_U64, &executed, qemu_plugin_tb_n_insns(block));
}

static void on_finish(UNUSED uint64_t id, void *path) {
    FILE *out = fopen(path, "w");
    if (!out) return;
    fprintf(out, "%" PRIu64 "\n", executed);
    fclose(out);
}

int qemu_plugin_install(uint64_t id, UNUSED const void *info, int argc, char **argv) {
    if (argc != 1 || strncmp(argv[0], "out=", 4) != 0) return -1;
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translate);
    qemu_plugin_register_atexit_cb(id, on_finish, strdup(argv[0] + 4));
    return 0;
}

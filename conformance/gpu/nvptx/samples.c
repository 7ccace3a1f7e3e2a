/* A vector add, a reduction and a tensor-core matrix product. */
#define KERNEL __attribute__((nvptx_kernel)) void
#define SHARED static __attribute__((address_space(3), loader_uninitialized))

enum { WARP = 32, TILE = 16 };

static int thread(void) { return __nvvm_read_ptx_sreg_tid_x(); }
static int threads(void) { return __nvvm_read_ptx_sreg_ntid_x(); }
static int position(void) { return __nvvm_read_ptx_sreg_ctaid_x() * threads() + thread(); }

KERNEL add(float *sums, const float *a, const float *b, int count) {
    int i = position();
    if (i < count) sums[i] = a[i] + b[i];
}

/* The first lane gets the sum. */
static int sum_of_warp(int x) {
    for (int distance = WARP / 2; distance; distance /= 2) x += __nvvm_shfl_sync_down_i32(-1u, x, distance, WARP - 1);
    return x;
}

KERNEL reduce(int *total, const int *terms, int count) {
    SHARED int of_warps[WARP];
    int sum = 0;
    for (int i = position(); i < count; i += __nvvm_read_ptx_sreg_nctaid_x() * threads()) sum += terms[i];
    sum = sum_of_warp(sum);
    if (thread() % WARP == 0) of_warps[thread() / WARP] = sum;
    __syncthreads();
    if (thread() >= WARP) return;
    sum = sum_of_warp(thread() < threads() / WARP ? of_warps[thread()] : 0);
    if (thread() == 0) __atomic_fetch_add(total, sum, __ATOMIC_RELAXED);
}

/* Each block is one warp, and makes one tile of the product of two square matrices in row-major order. */
KERNEL multiply(float *product, const _Float16 *a, const _Float16 *b, int size) {
    int row = TILE * __nvvm_read_ptx_sreg_ctaid_y(), column = TILE * __nvvm_read_ptx_sreg_ctaid_x();
    float sums[8] = {0};
    for (int k = 0; k < size; k += TILE) {
        int left[8], right[8];
        __hmma_m16n16k16_ld_a(left, (const int *)(a + row * size + k), size, 0);
        __hmma_m16n16k16_ld_b(right, (const int *)(b + k * size + column), size, 0);
        __hmma_m16n16k16_mma_f32f32(sums, left, right, sums, 0, 0);
    }
    __hmma_m16n16k16_st_c_f32(product + row * size + column, sums, size, 0);
}

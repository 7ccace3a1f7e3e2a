// The machine that the cases of `diagnostics.rs` and `near_misses.rs` add rules to.

isel_macros::patterns! { toy:
    feature multiply;
    feature divide: [multiply];
    subreg low = 0..32;
    subreg high = 32..64;
    subreg middle = 16..48;
    subreg byte = 0..8;
    flags status;
    class gpr: [i32] = [r0..=r7];
    class pair: [i64] = [p0..=p3] { low: gpr, high: gpr, middle: gpr }
    class fpr: [f32] = [s0..=s7];
    pointer 0: i32;
    imm Small: i32 in -8..=7;

    inst ADD(a: gpr, b: gpr) -> gpr means add(a, b);
    inst ADDI(a: gpr, c: Small) -> gpr means add(a, c);
    inst ADD64(a: pair, b: pair) -> pair means add(a, b);
    inst FADD(a: fpr, b: fpr) -> fpr means fadd(a, b);
    #[feature(multiply)]
    inst MUL(a: gpr, b: gpr) -> gpr means mul(a, b);
    inst ADDS(a: gpr, b: gpr) -> (gpr, status);
    inst ADC(a: gpr, b: gpr, carry: status) -> gpr;
    inst LOAD(address: gpr) -> gpr means load(address);
    inst STORE(x: gpr, address: gpr) means store(x, address);
    inst CALL(callee: gpr) means call(callee);
    inst JUMP(to: label) means br(to);
}

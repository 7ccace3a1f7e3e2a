//! The forms of an instruction, and the ways to put an address into one.

isel_macros::patterns! { formats:
    // An `op` has the bits of `funct7`, `funct3` and the major opcode, as far as its format has them.
    format R(op, d, a, b) = [op[10..17], b: 5, a: 5, op[7..10], d: 5, op[0..7]];
    format I(op, d, a, signed c) = [c: 12, a: 5, op[7..10], d: 5, op[0..7]];
    format Shift(op, d, a, n) = [op[10..16], n: 6, a: 5, op[7..10], d: 5, op[0..7]];
    format S(op, a, b, signed c) = [c[5..12], b: 5, a: 5, op[7..10], c[0..5], op[0..7]];
    format U(op, d, signed c) = [c: 20, d: 5, op: 7];
    // The bits of `funct7` are those of `op`, or a third operand, and then those of the precision.
    format Float(op, precision, d, a, b, mode) = [op[7..12], precision: 2, b: 5, a: 5, mode: 3, d: 5, op[0..7]];

    fixup absolute32 = 1, absolute [value: 32];
    fixup absolute64 = 2, low [value: 64];
    fixup relative32 = 57, relative [value: 32];
    fixup branch = 16, relative [value[12], value[5..11], _: 13, value[1..5], value[11], _: 7];
    fixup jump = 17, relative [value[20], value[1..11], value[11], value[12..20], _: 12];
    fixup far = 19, relative [value[0..12], _: 20, rounded[12..32], _: 12] for called;
    fixup listed_high = 20, listed relative [rounded[12..32], _: 12];
    fixup high = 23, relative [rounded[12..32], _: 12];
    fixup low = 24, paired [value[0..12], _: 20];
}

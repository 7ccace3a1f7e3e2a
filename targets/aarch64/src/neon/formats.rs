//! The forms of the vector instructions.
//!
//! A `kind` is the sum of a shape and an operation. Its bits are one for a scalar, Q, U, two of size, and five of opcode.

isel_macros::patterns! { formats:
    codes Shape {
        v8i8 = 0b0_0_00_00000, v4i16 = 0b0_0_01_00000, v2i32 = 0b0_0_10_00000, v1i64 = 0b1_1_0_11_00000,
        v16i8 = 0b1_0_00_00000, v8i16 = 0b1_0_01_00000, v4i32 = 0b1_0_10_00000, v2i64 = 0b1_0_11_00000,
        v2f32 = 0b0_0_00_00000, v4f32 = 0b1_0_00_00000, v2f64 = 0b1_0_01_00000, v4f16 = 0b0_0_00_00000, v8f16 = 0b1_0_00_00000,
        f16 = 0b1_1_0_00_00000, f32 = 0b1_1_0_00_00000, f64 = 0b1_1_0_01_00000,
        v8b = 0b0_0_00_00000, v4h = 0b0_0_01_00000, v2s = 0b0_0_10_00000, v1d = 0b0_0_11_00000,
        v16b = 0b1_0_00_00000, v8h = 0b1_0_01_00000, v4s = 0b1_0_10_00000, v2d = 0b1_0_11_00000,
    }
    codes Sign { S = 0b0_00_00000, U = 0b1_00_00000 }
    codes Extent { v8i8 = 0, v4i16 = 0, v2i32 = 0, v16i8 = 1, v8i16 = 1, v4i32 = 1, v2i64 = 1, v1i64 = 3 }
    codes Whole { fpr64 = 0, fpr128 = 1 }
    codes Same {
        AND = 0b0_00_00011, BIC = 0b0_01_00011, ORR = 0b0_10_00011, ORN = 0b0_11_00011,
        EOR = 0b1_00_00011,
        ADD = 0b0_00_10000, SUB = 0b1_00_10000, MLA = 0b0_00_10010, MLS = 0b1_00_10010, MUL = 0b0_00_10011,
        SQADD = 0b0_00_00001, UQADD = 0b1_00_00001, SQSUB = 0b0_00_00101, UQSUB = 0b1_00_00101,
        CMGT = 0b0_00_00110, CMHI = 0b1_00_00110, CMGE = 0b0_00_00111, CMHS = 0b1_00_00111,
        CMTST = 0b0_00_10001, CMEQ = 0b1_00_10001,
        SMAX = 0b0_00_01100, UMAX = 0b1_00_01100, SMIN = 0b0_00_01101, UMIN = 0b1_00_01101,
        smaxp = 0b0_00_10100, umaxp = 0b1_00_10100, sminp = 0b0_00_10101, uminp = 0b1_00_10101, addp = 0b0_00_10111,
        FMAXNM = 0b0_00_11000, FMINNM = 0b0_10_11000, FMLA = 0b0_00_11001, FMLS = 0b0_10_11001,
        FADD = 0b0_00_11010, FSUB = 0b0_10_11010, FMUL = 0b1_00_11011, FDIV = 0b1_00_11111,
        FCMEQ = 0b0_00_11100, FCMGE = 0b1_00_11100, FCMGT = 0b1_10_11100, FMAX = 0b0_00_11110, FMIN = 0b0_10_11110,
        HADD = 0b00000, RHADD = 0b00010, HSUB = 0b00100, SHL = 0b01000, QSHL = 0b01001, RSHL = 0b01010, QRSHL = 0b01011,
        ABD = 0b01110, ABA = 0b01111, sqdmulh = 0b0_00_10110, sqrdmulh = 0b1_00_10110, PMUL = 0b1_00_10011,
        fmulx = 0b0_00_11011, frecps = 0b0_00_11111, frsqrts = 0b0_10_11111, FABD = 0b1_10_11010,
        FACGE = 0b1_00_11101, FACGT = 0b1_10_11101, faddp = 0b1_00_11010,
        fmaxnmp = 0b1_00_11000, fminnmp = 0b1_10_11000, fmaxp = 0b1_00_11110, fminp = 0b1_10_11110,
    }
    codes Misc {
        REV64 = 0b0_00_00000, REV32 = 0b1_00_00000, REV16 = 0b0_00_00001,
        CLZ = 0b1_00_00100, CNT = 0b0_00_00101, NOT = 0b1_00_00101, RBIT = 0b1_01_00101,
        CMGT = 0b0_00_01000, CMEQ = 0b0_00_01001, CMLT = 0b0_00_01010, ABS = 0b0_00_01011, NEG = 0b1_00_01011,
        XTN = 0b0_00_10010, FCVTN = 0b0_00_10110, FCVTL = 0b0_00_10111, CVTF = 0b0_00_11101, FCVTZ = 0b0_10_11011,
        FRINTN = 0b0_00_11000, FRINTM = 0b0_00_11001, FRINTP = 0b0_10_11000, FRINTZ = 0b0_10_11001,
        FRINTA = 0b1_00_11000, FRINTX = 0b1_00_11001, FRINTI = 0b1_10_11001,
        FABS = 0b0_10_01111, FNEG = 0b1_10_01111, FSQRT = 0b1_10_11111,
        CMGE = 0b1_00_01000, CMLE = 0b1_00_01001, CLS = 0b0_00_00100, ADDLP = 0b00010, ADALP = 0b00110,
        suqadd = 0b0_00_00011, usqadd = 0b1_00_00011, sqabs = 0b0_00_00111, sqneg = 0b1_00_00111,
        sqxtn = 0b0_00_10100, uqxtn = 0b1_00_10100, sqxtun = 0b1_00_10010, FCVTXN = 0b1_01_10110,
        FCVTN_ = 0b0_00_11010, FCVTM_ = 0b0_00_11011, FCVTA_ = 0b0_00_11100, FCVTP_ = 0b0_10_11010,
        urecpe = 0b0_10_11100, ursqrte = 0b1_10_11100, frecpe = 0b0_10_11101, frsqrte = 0b1_10_11101, frecpx = 0b0_10_11111,
        FCMGT = 0b0_10_01100, FCMGE = 0b1_10_01100, FCMEQ = 0b0_10_01101, FCMLE = 0b1_10_01101, FCMLT = 0b0_10_01110,
    }

    format LaneImmediate(q, op, mode, d, imm) = [0b0, q: 1, op: 1, 0b0111100000, imm[5..8], mode: 4, 0b01, imm[0..5], d: 5];
    format ThreeSame(kind, d, n, m) = [0b0, kind[7..9], kind[9], 0b1110, kind[5..7], 0b1, m: 5, kind[0..5], 0b1, n: 5, d: 5];
    format ThreeExtra(kind, d, n, m) = [0b0, kind[7..9], kind[9], 0b1110, kind[5..7], 0b0, m: 5, kind[0..5], 0b1, n: 5, d: 5];
    // The opcode of floats starts with two ones, which serve in another place.
    format ThreeHalves(kind, d, n, m) = [0b0, kind[7..9], kind[9], kind[3..5], 0b10, kind[6], 0b10, m: 5, 0b00, kind[0..3], 0b1, n: 5, d: 5];
    format ThreeDifferent(kind, d, n, m) = [0b0, kind[7..9], 0b01110, kind[5..7], 0b1, m: 5, kind[0..4], 0b00, n: 5, d: 5];
    format TwoMisc(kind, d, n) = [0b0, kind[7..9], kind[9], 0b1110, kind[5..7], 0b10000, kind[0..5], 0b10, n: 5, d: 5];
    format TwoHalves(kind, d, n) = [0b0, kind[7..9], kind[9], 0b1110, kind[6], 0b111100, kind[0..5], 0b10, n: 5, d: 5];
    format Across(kind, is_scalar, d, n)
        = [0b0, kind[7..9], is_scalar: 1, 0b1110, kind[5..7], 0b11000, kind[0..5], 0b10, n: 5, d: 5];
    // The amount is a shift to the left plus the lane's width, or twice that width less a shift to the right.
    format ShiftLanes(extent, kind, d, n, amount) = [0b0, extent[0], kind[7], extent[1], 0b11110, amount: 7, kind[0..5], 0b1, n: 5, d: 5];
}

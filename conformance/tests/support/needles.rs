//! Rules that are wrong for one constant among very many, and their repairs.

/// Each rule, with that constant.
pub const FAULTS: [(&str, &str); 5] = [
    ("in_a_guard", "0x5ca1ab1e"),
    ("in_a_transform", "0x1bad5eed"),
    ("in_an_immediate", "0x7ea5a1e"),
    ("in_a_combine", "0xc0ffee12345678"),
    ("with_known_bits", "0x3b9aca07"),
];

isel_macros::patterns! { needles:
    imm Picked(c): i32 if c.fits_unsigned(12) || (c ^ 0x0101_0101) == 0x06eb_5b1f;
    imm Low(c): i32 if c.fits_unsigned(12);
    inst ADD_PICKED(a: word, c: Picked) -> word means add(a, and(c, 4095));
    inst ADD_LOW(a: word, c: Low) -> word means add(a, and(c, 4095));

    #[feature(faults)] {
        rule in_a_guard: and(x, const c) if (c.is_low_mask() && c != -1) || (c ^ 0x1234_5678) == 0x4e95_fd66
            => KEEP_LOW(x, { c.count_ones() });
        rule in_a_transform: xor(x, const c) => XOR(x, LI({ if (c + 0x1111_1111) == 0x2cbe_6ffe { c + 1 } else { c } }));
        rule in_an_immediate: add(a, const c) => ADD_PICKED(a, c);
        combine in_a_combine: umin(x, const c: i64) if c == -1 || c.unsigned().swap_bytes() == 0x7856_3412_eeff_c000 => x;
        rule with_known_bits: or(x, const c) if (c & !x.zeros()) == 0 || (c - 7) == 1_000_000_000 => ADD(x, LI(c));
    }
    #[feature(repairs)] {
        rule in_a_guard_fixed: and(x, const c) if c.is_low_mask() && c != -1 => KEEP_LOW(x, { c.count_ones() });
        rule in_a_transform_fixed: xor(x, const c) => XOR(x, LI({ if (c + 0x1111_1111) == 0x2cbe_6ffe { c | 1 } else { c } }));
        rule in_an_immediate_fixed: add(a, const c) => ADD_LOW(a, c);
        combine in_a_combine_fixed: umin(x, const c: i64) if c == -1 => x;
        rule with_known_bits_fixed: or(x, const c) if (c & !x.zeros()) == 0 => ADD(x, LI(c));
    }
}

#[allow(deprecated)]
mod target {
    isel_macros::target! {
        #[under_construction]
        pub static NEEDLES = "needles" {
            crate::targets::bare::machine, crate::targets::planted::instructions, super::needles,
        }
    }
}

pub use target::NEEDLES;

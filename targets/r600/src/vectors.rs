//! Lanes that are chosen at run time. `llc` indexes them with an instruction of Evergreen's.

isel_macros::patterns! { vectors:
    #[feature(evergreen)] {
        for (LANES, VERTICAL, I, F) in [(2, r600_reg64vertical, v2i32, v2f32), (4, r600_reg128vertical, v4i32, v4f32)] {
            inst [<R600_EXTRACT_ELT_V LANES>](vector: VERTICAL, index: r600_reg32) -> r600_reg32
                means extract(vector: I, index);
            // An index out of range would write another register.
            inst [<R600_INSERT_ELT_V LANES>](vector: VERTICAL, x: r600_reg32, index: r600_reg32) -> VERTICAL
                means insert(vector: I, x, index);
        }
        for (PAIR, QUAD) in [(v2i32, v4i32), (v2f32, v4f32)] {
            rule extract_from_pair: extract(v: PAIR, index)
                => R600_EXTRACT_ELT_V2(r600_reg64vertical { sub0: v.sub0, sub1: v.sub1 }, index);
            rule extract_from_quad: extract(v: QUAD, index)
                => R600_EXTRACT_ELT_V4(r600_reg128vertical { sub0: v.sub0, sub1: v.sub1, sub2: v.sub2, sub3: v.sub3 }, index);
            rule insert_into_pair: insert(v: PAIR, x, index) => {
                let new = R600_INSERT_ELT_V2(r600_reg64vertical { sub0: v.sub0, sub1: v.sub1 }, x, and(index, 1));
                r600_reg64 { sub0: new.sub0, sub1: new.sub1 }
            };
            rule insert_into_quad: insert(v: QUAD, x, index) => {
                let old = r600_reg128vertical { sub0: v.sub0, sub1: v.sub1, sub2: v.sub2, sub3: v.sub3 };
                let new = R600_INSERT_ELT_V4(old, x, and(index, 3));
                r600_reg128 { sub0: new.sub0, sub1: new.sub1, sub2: new.sub2, sub3: new.sub3 }
            };
        }
        // The rules above would take constant indices too.
        for (T, PAIR, QUAD) in [(i32, v2i32, v4i32), (f32, v2f32, v4f32)] {
            for (V, CLASS, LANE) in [
                (PAIR, r600_reg64, 0), (PAIR, r600_reg64, 1),
                (QUAD, r600_reg128, 0), (QUAD, r600_reg128, 1), (QUAD, r600_reg128, 2), (QUAD, r600_reg128, 3),
            ] {
                rule fixed_lane: extract(v: V, LANE): T => v.[<sub LANE>];
                rule insert_fixed_lane: insert(v: V, x: T, LANE) => CLASS { [<sub LANE>]: x, ..v };
            }
        }
    }
}

include!("../support/case.rs");

patterns! { rules:
    tuple two = [sub0, sub1] of gpr, align 2;
    tuple four = [sub0..=sub3] of gpr, align 4;
    rule sum: add(a, b) => four { sub0: a, sub1: b, ..undef }.sub1_sub2.sub0;
}

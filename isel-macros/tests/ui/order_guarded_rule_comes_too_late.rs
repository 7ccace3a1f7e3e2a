include!("../support/case.rs");

patterns! { rules:
    rule sum: add(a, b) => ADD(a, b);
    rule small_sum: add(a, b) if b.fits_unsigned(8) => ADD(b, a);
}

include!("../support/case.rs");

patterns! { rules:
    tuple two = [low, high] of gpr;
    inst SUM(x: two) -> gpr;
    rule narrow: trunc(x) => SUM(x);
}

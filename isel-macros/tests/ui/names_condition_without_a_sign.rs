include!("../support/case.rs");

patterns! { rules:
    rule less: icmp<lt>(a, b) => ADD(a, b);
}

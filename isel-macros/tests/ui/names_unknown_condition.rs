include!("../support/case.rs");

patterns! { rules:
    rule less: icmp<stl>(a, b) => ADD(a, b);
}

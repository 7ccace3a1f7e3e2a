include!("../support/case.rs");

patterns! { rules:
    rule equal: icmp<eq>(a, b) => ADD(a, b);
    rule unequal: icmp<ne>(a, b) => ADD(b, a);
    rule either: icmp<eq | ne>(a, b) => ADD(a, b);
}

include!("../support/case.rs");

patterns! { rules:
    unsupported less: icmp<stl>(a, b) => "no signed compares";
}

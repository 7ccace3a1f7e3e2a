include!("../support/case.rs");

patterns! { rules:
    inst ADD_FROM(a: gpr, p: gpr) -> gpr means add(a, load(p));
    rule update: store(add(load(p), x), p) => ADD_FROM(x, p);
}

include!("../support/case.rs");

patterns! { rules:
    operand Memory(base: gpr, offset: Small = 0) means add(base, offset);
    rule based: Memory(base) => ADD(base, base);
}

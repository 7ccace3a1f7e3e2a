include!("../support/case.rs");

patterns! { rules:
    operand Memory(base: gpr, offset: Small = 0) means add(base, offset);
    inst LOAD_AT(m: Memory) -> gpr means load(m);
    rule load: load(Memory(p)) => LOAD_AT(p);
}

include!("../support/case.rs");

patterns! { rules:
    rule sum: add(a, b) => {
        let (low, carry) = ADDS(a.low, b.low);
        let (high, _) = ADDS(a.high, b.high);
        pair { low: low, high: ADC(high, r0, carry) }
    };
}

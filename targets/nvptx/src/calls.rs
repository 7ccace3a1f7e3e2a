//! The operations and instructions that calls and returns are made of.

isel_macros::patterns! { calls:
    #[effect(other)] {
        op open_call(_call: const i32) means ();
        op close_call(_call: const i32) means ();
        op declare_scalar(_record: i64, _bits: const i32) means ();
        op declare_bytes(_record: i64, _align: const i32, _size: const i32) means ();
        op declare_prototype(_prototype: i64) means ();
    }
    #[effect(call)] {
        op call_named(callee: i64, results: const i32, arguments: const i32) means call(callee);
        op call_through(address: i64, results: const i32, arguments: const i32, number: const i32) means call(address);
    }
    // The numbers keep `llc` from merging the ends of two calls.
    inst Callseq_Start(call: Int, unused: Int = 0) = open_call(call);
    inst Callseq_End(call: Int, unused: Int = 0) = close_call(call);
    inst DECLARE_PARAM_scalar(record: Any_i64, bits: Int) means declare_scalar(record, bits);
    rule declare_scalar: declare_scalar(symbol record, const bits) => DECLARE_PARAM_scalar(record, bits);
    inst DECLARE_PARAM_array(record: Any_i64, align: Int, size: Int) means declare_bytes(record, align, size);
    rule declare_bytes: declare_bytes(symbol record, const align, const size) => DECLARE_PARAM_array(record, align, size);
    inst CALL_PROTOTYPE(prototype: Any_i64) means declare_prototype(prototype);
    rule declare_prototype: declare_prototype(symbol prototype) => CALL_PROTOTYPE(prototype);
    // Any callee may hold a barrier, so each call is convergent.
    inst CALL_UNI_conv(callee: Any_i64, results: Int, arguments: Int) means call_named(callee, results, arguments);
    rule call_named: call_named(symbol callee, const results, const arguments) => CALL_UNI_conv(callee, results, arguments);
    inst CALL_conv(address: b64, results: Int, arguments: Int, number: Int) = call_through(address, results, arguments, number);
    inst Return() = ret();

    for OP in [call_begin, call, call_end, tail_call] {
        unsupported register_call: OP(_) => "calls pass no registers";
    }
}

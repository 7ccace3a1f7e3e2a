//! Signatures as one C file. With `CALLERS`, `CALLEES` or `DRIVER` defined, it is that part of
//! the program; `support/signatures.h` says how they work together.

use super::signature::{Role, Signature};
use super::types::{Scalar, Type};

#[derive(Default)]
struct Parts {
    declarations: String,
    type_count: usize,
    callers: String,
    callees: String,
    spans: String,
    table: String,
}

pub(super) fn source(signatures: &[Signature]) -> String {
    let mut parts = Parts::default();
    signatures.iter().for_each(|signature| parts.add(signature));
    let Parts { declarations, callers, callees, spans, table, .. } = parts;
    format!(
        "#include \"signatures.h\"\n{declarations}
#if defined CALLERS\n{callers}
#elif defined CALLEES\n{callees}
#else\n{spans}
const struct signature signatures[] = {{\n{table}}};
const unsigned signature_count = {};
#endif\n",
        signatures.len()
    )
}

fn narrow(ty: &Type) -> Option<(u32, bool)> {
    if let Type::Scalar(scalar) = ty { scalar.narrow() } else { None }
}

impl Parts {
    fn add(&mut self, signature: &Signature) {
        let Signature { seed, values, .. } = signature;
        self.declarations += &format!("\n// {seed}: {signature}\n");
        let types: Vec<_> = values.iter().map(|value| self.declare(&value.ty)).collect();
        let (record, mut members) = (format!("struct values_{seed}"), String::new());
        for (index, value) in values.iter().enumerate() {
            let held = if narrow(&value.ty).is_some() { "long long" } else { &types[index] };
            members += &format!("{held} v{index}; ");
        }
        // The load of a narrow integer is volatile, so that the bits above it stay in its register.
        let sent = |index: usize| match narrow(&values[index].ty) {
            Some((1, _)) => format!("(_Bool)(((volatile {record} *)sent)->v{index} & 1)"),
            Some(_) => format!("({})((volatile {record} *)sent)->v{index}", types[index]),
            None => format!("(({record} *)sent)->v{index}"),
        };
        let received = |index: usize| format!("(({record} *)received)->v{index}");

        let result = signature.with_role(Role::Result).next().map(|(index, _)| index);
        let named: Vec<_> = signature.with_role(Role::Named).map(|(index, _)| index).collect();
        let mut parameters: Vec<_> = named.iter().map(|&i| format!("{} v{i}", types[i])).collect();
        parameters.extend(signature.is_variadic.then(|| "...".into()));
        let result_type = result.map_or("void", |index| &types[index]);
        let prototype = format!("{result_type} callee_{seed}({})", parameters.join(", "));
        self.declarations += &format!(
            "{record} {{ {members}}};\n_Static_assert(sizeof({record}) <= VALUE_BYTES, \"\");
{prototype};\nvoid caller_{seed}(void);\n"
        );

        let arguments: Vec<_> = (0..result.unwrap_or(values.len())).map(sent).collect();
        let qualifier = if signature.is_indirect { "volatile" } else { "const" };
        self.callers += &format!(
            "void caller_{seed}(void) {{
    __typeof__(callee_{seed}) *{qualifier} callee = callee_{seed};\n    {}callee({});\n}}\n",
            result.map(|index| received(index) + " = ").unwrap_or_default(),
            arguments.join(", ")
        );

        let mut body = String::new();
        for &index in &named {
            body += &format!("    {} = v{index};\n    SPOIL(v{index});\n", received(index));
        }
        if signature.is_variadic {
            body += &format!("    va_list list;\n    va_start(list, v{});\n", named.len() - 1);
        }
        for (index, value) in signature.with_role(Role::Unnamed) {
            let promoted = match value.ty {
                Type::Scalar(Scalar::Bool | Scalar::Int { bits: ..32, .. }) => "int",
                Type::Scalar(Scalar::Float) => "double",
                _ => &types[index],
            };
            body += &format!("    {} = va_arg(list, {promoted});\n", received(index));
        }
        if let Some(index) = result {
            body += &format!("    return {};\n", sent(index));
        }
        self.callees += &format!("{prototype} {{\n{body}}}\n");
        self.add_to_driver(signature, &record);
    }

    fn add_to_driver(&mut self, Signature { seed, values, .. }: &Signature, record: &str) {
        let mut spans = Vec::new();
        for (index, value) in values.iter().enumerate() {
            let mut add = |kind: &str, offset: &str, size: &str| {
                spans.push(format!("    {{{index}, {kind}, {offset}, {size}}},\n"))
            };
            let offset = format!("offsetof({record}, v{index})");
            match narrow(&value.ty) {
                Some((bits, true)) => add("SIGNED", &offset, &bits.to_string()),
                Some((bits, false)) => add("UNSIGNED", &offset, &bits.to_string()),
                None => each_span(&value.ty, record, &format!("v{index}"), &mut add),
            }
        }
        self.spans +=
            &format!("static const struct span spans_{seed}[] = {{\n{}}};\n", spans.concat());
        self.table +=
            &format!("    {{caller_{seed}, spans_{seed}, {}, sizeof({record})}},\n", spans.len());
    }

    /// Gives the type a name.
    fn declare(&mut self, ty: &Type) -> String {
        let (before, after) = match ty {
            Type::Scalar(scalar) => return scalar.to_string(),
            Type::Complex(_) => return ty.to_string(),
            Type::Vector(lane, lanes) => {
                (lane.to_string(), format!(" __attribute__((ext_vector_type({lanes})))"))
            }
            Type::Array(item, length) => (self.declare(item), format!("[{length}]")),
            Type::Record(record) => {
                let mut align = record.align.map(|to| format!(" __attribute__((aligned({to})))"));
                let mut members = String::new();
                for (index, member) in record.members.iter().enumerate() {
                    let align = align.take_if(|_| record.aligns_member).unwrap_or_default();
                    members += &format!("{} m{index}{align}; ", self.declare(member));
                }
                let keyword = if record.is_union { "union" } else { "struct" };
                let packed = if record.is_packed { " __attribute__((packed))" } else { "" };
                let align = align.unwrap_or_default();
                (format!("{keyword}{packed}{align} {{ {members}}}"), String::new())
            }
        };
        self.type_count += 1;
        self.declarations += &format!("typedef {before} type_{}{after};\n", self.type_count);
        format!("type_{}", self.type_count)
    }
}

/// Calls `add` with the kind, the offset in `whole` and the size of each stretch that is no padding.
fn each_span(ty: &Type, whole: &str, member: &str, add: &mut impl FnMut(&str, &str, &str)) {
    let offset = &format!("offsetof({whole}, {member})");
    match ty {
        Type::Scalar(Scalar::Bool) => add("TRUTH", offset, "1"),
        Type::Scalar(Scalar::LongDouble) => add("BYTES", offset, "LONG_DOUBLE_BYTES"),
        Type::Complex(Scalar::LongDouble) => {
            add("BYTES", offset, "LONG_DOUBLE_BYTES");
            add("BYTES", &format!("{offset} + sizeof(long double)"), "LONG_DOUBLE_BYTES");
        }
        // LLVM packs these lanes, whatever their size in C.
        Type::Vector(Scalar::LongDouble, lanes) => {
            add("BYTES", offset, &format!("{lanes} * LONG_DOUBLE_BYTES"))
        }
        Type::Scalar(_) | Type::Complex(_) => add("BYTES", offset, &format!("sizeof({ty})")),
        Type::Vector(Scalar::Bool, lanes) => add("BYTES", offset, &(lanes / 8).to_string()),
        Type::Vector(lane, lanes) => add("BYTES", offset, &format!("{lanes} * sizeof({lane})")),
        Type::Array(item, length) => (0..*length)
            .for_each(|index| each_span(item, whole, &format!("{member}[{index}]"), add)),
        Type::Record(record) => {
            for (index, inner) in record.members.iter().enumerate() {
                each_span(inner, whole, &format!("{member}.m{index}"), add);
            }
        }
    }
}

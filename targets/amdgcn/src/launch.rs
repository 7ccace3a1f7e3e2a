//! Where each kind of function finds its launch, and the `machineFunctionInfo` that says so.
//!
//! `llc` derives from a kernel's attributes which registers the hardware fills, and believes the
//! MIR about where they are. So the conditions here must be its own.

use crate::AMDGCN;
use crate::names::{feature, op, register};
use crate::source::Source;
use isel_core::__private::Features;
use isel_core::__private::device::Quantity::*;
use isel_core::__private::launch::{Environment, RecordField, Seed};
use isel_core::{Op, Register, Signature, Type};

const CONSTANT_SPACE: u16 = 4;
const ID_BITS: u32 = 10;
const MAX_SCALAR_ARGUMENTS: usize = 14;
const AXES: [&str; 3] = ["x", "y", "z"];
const GROUP_IDS: [Op; 3] = [op::GROUP_ID_X, op::GROUP_ID_Y, op::GROUP_ID_Z];
const LOCAL_IDS: [Op; 3] = [op::LOCAL_ID_X, op::LOCAL_ID_Y, op::LOCAL_ID_Z];
const STACK_RESOURCE: &str = "sgpr0_sgpr1_sgpr2_sgpr3";

/// Each input that calls pass on: its operation, the attribute `amdgpu-no-*` that rules it out,
/// its key in `argumentInfo`, and its register in a function.
const PASSED: [(Op, &str, &str, &str); 8] = [
    (op::DISPATCH_PACKET, "dispatch-ptr", "dispatchPtr", "sgpr4_sgpr5"),
    (op::QUEUE, "queue-ptr", "queuePtr", "sgpr6_sgpr7"),
    (op::IMPLICIT_ARGUMENTS, "implicitarg-ptr", "implicitArgPtr", "sgpr8_sgpr9"),
    (op::DISPATCH_ID, "dispatch-id", "dispatchID", "sgpr10_sgpr11"),
    (GROUP_IDS[0], "workgroup-id-x", "workGroupIDX", "sgpr12"),
    (GROUP_IDS[1], "workgroup-id-y", "workGroupIDY", "sgpr13"),
    (GROUP_IDS[2], "workgroup-id-z", "workGroupIDZ", "sgpr14"),
    (op::KERNEL_ID, "lds-kernel-id", "LDSKernelId", "sgpr15"),
];

/// For each axis, the operations that give the sizes of a group and of the grid, and the number of groups.
const SIZES: [[Op; 3]; 3] = [
    [op::LOCAL_SIZE_X, op::GLOBAL_SIZE_X, op::GROUP_COUNT_X],
    [op::LOCAL_SIZE_Y, op::GLOBAL_SIZE_Y, op::GROUP_COUNT_Y],
    [op::LOCAL_SIZE_Z, op::GLOBAL_SIZE_Z, op::GROUP_COUNT_Z],
];

/// HSA's kernel dispatch packet.
const PACKET: &[RecordField] = &[
    (2, 2, Dimensions, 0),
    (4, 2, LocalSize, 0),
    (6, 2, LocalSize, 1),
    (8, 2, LocalSize, 2),
    (12, 4, GlobalSize, 0),
    (16, 4, GlobalSize, 1),
    (20, 4, GlobalSize, 2),
];

/// The implicit arguments as Mesa writes them, and libclc reads them.
const IMPLICIT: &[RecordField] = &[
    (0, 4, Dimensions, 0),
    (4, 4, GlobalOffset, 0),
    (8, 4, GlobalOffset, 1),
    (12, 4, GlobalOffset, 2),
];

/// What calls pass besides their arguments.
pub struct Forwarded {
    pub register: Register,
    pub source: Source,
    /// If there are any, a callee that has all these attributes does without it.
    pub unless: Vec<String>,
}

#[derive(Default)]
pub struct Plan {
    /// The value of each `#[kernel(planned)]` operation that the function may use.
    pub values: Vec<(Op, Source)>,
    /// The address of a kernel's buffer.
    pub arguments: Option<Source>,
    pub forwarded: Vec<Forwarded>,
    pub seeds: Vec<(Register, Seed)>,
    /// Features that hold in this function alone.
    pub features: Features,
    /// Lines for the function's MIR document.
    pub properties: String,
}

impl Plan {
    pub fn source(&self, operation: Op) -> Option<&Source> {
        self.values.iter().find(|value| value.0 == operation).map(|value| &value.1)
    }
}

struct Planner<'a> {
    /// As its values pass.
    signature: &'a Signature,
    environment: &'a Environment,
    system: &'a str,
    plan: Plan,
    /// The entries of `argumentInfo`.
    inputs: Vec<String>,
    next_scalar: usize,
}

/// The error says what is not supported.
pub fn plan(convention: &str, signature: &Signature) -> Result<Plan, String> {
    let none = Environment::default();
    let environment = signature.environment.as_deref().unwrap_or(&none);
    let system = environment.system.as_deref().unwrap_or("amdhsa");
    let (plan, inputs) =
        (Plan { properties: "machineFunctionInfo:\n".to_owned(), ..Plan::default() }, Vec::new());
    let mut planner = Planner { signature, environment, system, plan, inputs, next_scalar: 0 };
    let is_shader = !matches!(convention, "c" | "amdgpu_kernel");
    match (convention, system) {
        ("c", "amdhsa" | "mesa3d" | "amdpal") => planner.function()?,
        ("amdgpu_kernel", "amdhsa" | "mesa3d") => planner.kernel()?,
        (_, "amdpal") if is_shader => planner.shader(convention == "amdgpu_ps")?,
        (convention, _) => {
            return Err(format!("amdgcn does not support `{convention}` on the system `{system}`"));
        }
    }
    planner.plan.features |=
        if system == "amdhsa" { feature::TRAP_HANDLER } else { feature::ABSOLUTE_ADDRESSES };
    planner.sizes_from_packet();
    planner.float_mode(is_shader)?;
    let inputs = format!("{{ {} }}", planner.inputs.join(", "));
    planner.property("argumentInfo", inputs);
    Ok(planner.plan)
}

fn named(name: &str) -> Register {
    AMDGCN.register(name).expect("inputs lie in the first registers, which are all declared")
}

fn on_entry(name: &str) -> Source {
    let ty = if name.contains('_') { Type::I64 } else { Type::I32 };
    Source::Register(named(name), ty, ty.bits())
}

impl Planner<'_> {
    fn has(&self, input: &str) -> bool {
        self.environment.attribute(&format!("amdgpu-no-{input}")).is_none()
    }

    fn property(&mut self, key: &str, value: impl std::fmt::Display) {
        self.plan.properties += &format!("  {key}: {value}\n");
    }

    fn input(&mut self, key: &str, register: &str) {
        self.inputs.push(format!("{key}: {{ reg: '${register}' }}"));
    }

    /// Takes the next scalar registers.
    fn preload(&mut self, key: &str, words: usize) -> String {
        let names: Vec<_> =
            (self.next_scalar..).take(words).map(|it| format!("sgpr{it}")).collect();
        self.next_scalar += words;
        self.input(key, &names.join("_"));
        names.join("_")
    }

    fn sizes_from_packet(&mut self) {
        let Some(packet) = self.plan.source(op::DISPATCH_PACKET).cloned() else { return };
        let word = |offset| {
            let address = Source::Offset(Box::new(packet.clone()), offset);
            Source::Loaded(Box::new(address), CONSTANT_SPACE)
        };
        for (axis, operations) in (0..).zip(SIZES) {
            let group = Source::Field(Box::new(word(4 + axis / 2 * 4)), axis % 2 * 16, 16);
            let grid = word(12 + 4 * axis);
            let count = Source::Quotient(Box::new([grid.clone(), group.clone()]));
            self.plan.values.extend(operations.into_iter().zip([group, grid, count]));
        }
    }

    /// A caller has every input that its callees need, and passes on those that they do not rule out.
    fn forward(&mut self, local_ids: Source) {
        if let Some(ty) = Type::I32.vector(4) {
            self.pass(STACK_RESOURCE, Source::Reserved(register::SGPR0_SGPR1_SGPR2_SGPR3, ty), &[]);
        }
        for (operation, attribute, _, register) in PASSED {
            // A kernel knows its id as a constant, whatever its own attributes say.
            let is_known = |source: &Source| matches!(source, Source::Constant(..));
            if let Some(source) = self
                .plan
                .source(operation)
                .cloned()
                .filter(|it| is_known(it) || self.has(attribute))
            {
                self.pass(register, source, &[attribute]);
            }
        }
        let ids = ["workitem-id-x", "workitem-id-y", "workitem-id-z"];
        if ids.iter().any(|id| self.has(id)) {
            self.pass("vgpr31", local_ids, &ids);
        }
    }

    fn pass(&mut self, register: &'static str, source: Source, inputs: &[&str]) {
        let unless = inputs.iter().map(|input| format!("amdgpu-no-{input}")).collect();
        self.plan.forwarded.push(Forwarded { register: named(register), source, unless });
    }

    fn stack_registers(&mut self) {
        self.property("scratchRSrcReg", format!("'${STACK_RESOURCE}'"));
        self.property("stackPtrOffsetReg", "'$sgpr32'");
    }

    fn function(&mut self) -> Result<(), String> {
        // LLVM would put them in the registers of the inputs that are ruled out, and the rest in VGPRs.
        let scalars = self.signature.parameters.iter().filter(|it| it.is_in_register()).count();
        if scalars > MAX_SCALAR_ARGUMENTS
            || (scalars > 0 && !PASSED.iter().all(|it| self.has(it.1)))
        {
            return Err(format!(
                "a function takes up to {MAX_SCALAR_ARGUMENTS} words `inreg`, and none if its attributes rule out a scalar input"
            ));
        }
        self.stack_registers();
        self.property("frameOffsetReg", "'$sgpr33'");
        self.input("privateSegmentBuffer", STACK_RESOURCE);
        for (operation, attribute, key, name) in PASSED {
            self.input(key, name);
            if self.has(attribute) {
                self.plan.values.push((operation, on_entry(name)));
            }
        }
        for (axis, (operation, start)) in
            AXES.iter().zip(LOCAL_IDS.into_iter().zip((0..).step_by(ID_BITS as usize)))
        {
            let (key, mask) = (axis.to_uppercase(), ((1 << ID_BITS) - 1) << start);
            self.inputs.push(format!("workItemID{key}: {{ reg: '$vgpr31', mask: {mask} }}"));
            if self.has(&format!("workitem-id-{axis}")) {
                self.plan
                    .values
                    .push((operation, Source::Field(Box::new(on_entry("vgpr31")), start, ID_BITS)));
            }
        }
        // LLVM gives a null pointer outside a kernel.
        self.plan.values.push((op::ARGUMENTS, Source::Constant(Type::I64, 0)));
        self.forward(on_entry("vgpr31"));
        Ok(())
    }

    fn kernel(&mut self) -> Result<(), String> {
        let (bytes, environment) = (self.signature.argument_bytes(), self.environment);
        self.entry_point()?;
        self.property("explicitKernArgSize", bytes);
        self.stack_registers();
        self.property("maxKernArgAlign", environment.argument_align.max(1));
        self.preload("privateSegmentBuffer", 4);
        self.preload_passed(op::DISPATCH_PACKET, Some(Seed::Record(PACKET)));
        self.preload_passed(op::QUEUE, None);
        let has_implicit = self.has("implicitarg-ptr")
            && (self.system == "mesa3d"
                || environment.attribute("amdgpu-implicitarg-num-bytes") != Some("0"));
        if has_implicit
            || environment.declared_parameters.unwrap_or(self.signature.parameters.len()) > 0
        {
            let name = self.preload("kernargSegmentPtr", 2);
            let implicit = bytes.next_multiple_of(if self.system == "amdhsa" { 8 } else { 4 });
            self.plan.arguments = Some(on_entry(&name));
            self.plan.values.push((op::ARGUMENTS, on_entry(&name)));
            self.plan.values.push((
                op::IMPLICIT_ARGUMENTS,
                Source::Offset(Box::new(on_entry(&name)), implicit),
            ));
            self.plan.seeds.push((named(&name), Seed::Arguments(implicit, IMPLICIT)));
        } else {
            self.plan.values.push((op::ARGUMENTS, Source::Constant(Type::I64, 0)));
        }
        self.preload_passed(op::DISPATCH_ID, None);
        if self.has("flat-scratch-init") {
            self.preload("flatScratchInit", 2);
        }
        for (dimension, operation) in (0..).zip(GROUP_IDS) {
            self.preload_passed(operation, Some(Seed::Number(GroupId, dimension)));
        }
        self.preload("privateSegmentWaveByteOffset", 1);
        let id = environment.kernel_id.map(|id| Source::Constant(Type::I32, id as i64));
        self.plan.values.extend(id.map(|id| (op::KERNEL_ID, id)));
        let local_ids = self.local_ids();
        self.forward(local_ids);
        Ok(())
    }

    /// A kernel always gets the first id of its group. The others also serve as those of its cluster.
    fn preload_passed(&mut self, operation: Op, seed: Option<Seed>) {
        for (_, attribute, key, passed) in PASSED.into_iter().filter(|it| it.0 == operation) {
            let alias = attribute.replace("workgroup", "cluster");
            if self.has(attribute) || self.has(&alias) || operation == GROUP_IDS[0] {
                let name = self.preload(key, passed.split('_').count());
                self.plan.values.push((operation, on_entry(&name)));
                self.plan.seeds.extend(seed.map(|seed| (named(&name), seed)));
            }
        }
    }

    /// Gives them packed, as calls pass them. A kernel always gets the first, but where
    /// a group has one row, no register is filled.
    fn local_ids(&mut self) -> Source {
        let most = self
            .environment
            .attribute("amdgpu-flat-work-group-size")
            .and_then(|it| it.split(',').nth(1));
        let single = (most.map(str::trim) == Some("1")).then_some([1; 3]);
        let sizes = self.environment.group_size.or(single);
        let mut fields = Vec::new();
        for (dimension, (axis, operation)) in (0..).zip(AXES.into_iter().zip(LOCAL_IDS)) {
            let name = format!("vgpr{dimension}");
            if sizes.is_some_and(|sizes| sizes[dimension as usize] == 1) {
                self.plan.values.push((operation, Source::Constant(Type::I32, 0)));
            } else if dimension == 0 || self.has(&format!("workitem-id-{axis}")) {
                let id = Source::Register(named(&name), Type::I32, ID_BITS);
                self.input(&format!("workItemID{}", axis.to_uppercase()), &name);
                self.plan.values.push((operation, id.clone()));
                fields.push((id, ID_BITS * dimension as u32));
                self.plan.seeds.push((named(&name), Seed::Number(LocalId, dimension)));
            }
        }
        Source::Packed(fields)
    }

    fn shader(&mut self, shades_pixels: bool) -> Result<(), String> {
        let Signature { parameters, results, .. } = self.signature;
        let inreg_parameters = parameters.iter().filter(|it| it.is_in_register()).count();
        let (other_parameters, has_results) =
            (parameters.len() - inreg_parameters, !results.is_empty());
        self.entry_point()?;
        self.plan.features |= feature::SHADER;
        self.property("returnsVoid", !has_results);
        if has_results {
            self.plan.features |= feature::EPILOG;
        }
        let mut vectors = other_parameters;
        if shades_pixels {
            // Every declared input is enabled. The hardware needs one, of two registers.
            let inputs = self
                .environment
                .declared_vector_parameters
                .unwrap_or(other_parameters)
                .clamp(1, 16);
            vectors = if vectors == 0 { 2 } else { vectors };
            let reserved = self.number("InitialPSInputAddr")?.unwrap_or(0);
            self.property("psInputAddr", reserved | ((1 << inputs) - 1));
            self.property("psInputEnable", (1u32 << inputs) - 1);
        }
        self.property("numWaveDispatchSGPRs", inreg_parameters);
        self.property("numWaveDispatchVGPRs", vectors);
        self.next_scalar = inreg_parameters;
        self.preload("privateSegmentWaveByteOffset", 1);
        Ok(())
    }

    fn entry_point(&mut self) -> Result<(), String> {
        self.plan.features |= feature::ENTRY_POINT;
        self.property("isEntryFunction", true);
        for (attribute, key) in [("amdgpu-lds-size", "ldsSize"), ("amdgpu-gds-size", "gdsSize")] {
            if let Some(size) = self.number(attribute)? {
                self.property(key, size);
            }
        }
        Ok(())
    }

    /// The value of an attribute, or the start of its range.
    fn number(&self, attribute: &str) -> Result<Option<u32>, String> {
        let parse = |value: &str| {
            let first = value.split(',').next().unwrap_or_default().trim();
            let number =
                first.strip_prefix("0x").map_or(first.parse(), |it| u32::from_str_radix(it, 16));
            number.map_err(|_| format!("`{attribute}` must be a number, not `{value}`"))
        };
        self.environment.attribute(attribute).map(parse).transpose()
    }

    /// Whether denormals are flushed in operands, and in results. `dynamic` leaves them as they are.
    fn flushing(&self, keys: &[&str]) -> Result<[bool; 2], String> {
        let mode = keys.iter().find_map(|key| self.environment.attribute(key)).unwrap_or_default();
        let (results, operands) = mode.split_once(',').unwrap_or((mode, mode));
        if operands == "positive-zero" {
            return Err("amdgcn flushes a denormal only to the zero of its own sign".to_owned());
        }
        Ok([operands, results].map(|mode| mode == "preserve-sign"))
    }

    fn float_mode(&mut self, is_shader: bool) -> Result<(), String> {
        let environment = self.environment;
        let clamps_nans = environment.attribute("amdgpu-dx10-clamp") != Some("false");
        if is_shader && !clamps_nans {
            return Err("a shader needs `amdgpu-dx10-clamp`".to_owned());
        }
        let single = self.flushing(&["denormal-fp-math-f32", "denormal-fp-math"])?;
        if single.contains(&true) {
            self.plan.features |= feature::FLUSHES_DENORMALS;
        }
        let ieee = environment.attribute("amdgpu-ieee").map_or(!is_shader, |value| value == "true");
        let mut mode = format!("ieee: {ieee}, dx10-clamp: {clamps_nans}");
        for (types, [operands, results]) in
            [("fp32", single), ("fp64-fp16", self.flushing(&["denormal-fp-math"])?)]
        {
            mode += &format!(
                ", {types}-input-denormals: {}, {types}-output-denormals: {}",
                !operands, !results
            );
        }
        self.property("mode", format!("{{ {mode} }}"));
        Ok(())
    }
}

//! Where each kind of function finds its launch, and the `machineFunctionInfo` that says so.
//!
//! `llc` derives from a kernel's attributes which registers the hardware fills, and believes the
//! MIR about where they are. So the conditions here must be its own.

use isel_core::__private::device::Quantity::*;
use isel_core::__private::launch::{
    Entrant, Environment, Forwarded, Plan, RecordField, Seed, Source,
};
use isel_core::Type;

const CONSTANT_SPACE: u16 = 4;
const ID_BITS: u32 = 10;
const AXES: [&str; 3] = ["x", "y", "z"];
const GROUP_IDS: [&str; 3] = ["group_id_x", "group_id_y", "group_id_z"];
const LOCAL_IDS: [&str; 3] = ["local_id_x", "local_id_y", "local_id_z"];
const STACK_RESOURCE: &str = "sgpr0_sgpr1_sgpr2_sgpr3";

/// Each input that calls pass on: its operation, the attribute `amdgpu-no-*` that rules it out,
/// its key in `argumentInfo`, and its register in a function.
const PASSED: [(&str, &str, &str, &str); 8] = [
    ("dispatch_packet", "dispatch-ptr", "dispatchPtr", "sgpr4_sgpr5"),
    ("queue", "queue-ptr", "queuePtr", "sgpr6_sgpr7"),
    ("implicit_arguments", "implicitarg-ptr", "implicitArgPtr", "sgpr8_sgpr9"),
    ("dispatch_id", "dispatch-id", "dispatchID", "sgpr10_sgpr11"),
    (GROUP_IDS[0], "workgroup-id-x", "workGroupIDX", "sgpr12"),
    (GROUP_IDS[1], "workgroup-id-y", "workGroupIDY", "sgpr13"),
    (GROUP_IDS[2], "workgroup-id-z", "workGroupIDZ", "sgpr14"),
    ("kernel_id", "lds-kernel-id", "LDSKernelId", "sgpr15"),
];

/// For each axis, the operations that give the sizes of a group and of the grid, and the number of groups.
const SIZES: [[&str; 3]; 3] = [
    ["local_size_x", "global_size_x", "group_count_x"],
    ["local_size_y", "global_size_y", "group_count_y"],
    ["local_size_z", "global_size_z", "group_count_z"],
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

struct Planner<'a> {
    entrant: &'a Entrant<'a>,
    environment: &'a Environment,
    system: &'a str,
    plan: Plan,
    /// The entries of `argumentInfo`.
    inputs: Vec<String>,
    next_scalar: usize,
}

pub fn plan(entrant: &Entrant) -> Result<Plan, String> {
    let environment = entrant.environment;
    let system = environment.system.as_deref().unwrap_or("amdhsa");
    let (plan, inputs) =
        (Plan { properties: "machineFunctionInfo:\n".to_owned(), ..Plan::default() }, Vec::new());
    let mut planner = Planner { entrant, environment, system, plan, inputs, next_scalar: 0 };
    let is_shader = !matches!(entrant.convention, "c" | "amdgpu_kernel");
    match (entrant.convention, system) {
        ("c", "amdhsa" | "mesa3d" | "amdpal") => planner.function(),
        ("amdgpu_kernel", "amdhsa" | "mesa3d") => planner.kernel()?,
        (_, "amdpal") if is_shader => planner.shader()?,
        (convention, _) => {
            return Err(format!("amdgcn does not support `{convention}` on the system `{system}`"));
        }
    }
    planner.plan.features.push(if system == "amdhsa" {
        "trap_handler"
    } else {
        "absolute_addresses"
    });
    planner.sizes_from_packet();
    planner.float_mode(is_shader)?;
    let inputs = format!("{{ {} }}", planner.inputs.join(", "));
    planner.property("argumentInfo", inputs);
    Ok(planner.plan)
}

fn register(name: &str) -> Source {
    Source::Register(if name.contains('_') { Type::I64 } else { Type::I32 }, name.to_owned())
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

    fn value(&self, operation: &str) -> Option<Source> {
        self.plan.values.iter().find(|value| value.0 == operation).map(|value| value.1.clone())
    }

    fn sizes_from_packet(&mut self) {
        let Some(packet) = self.value("dispatch_packet") else { return };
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
            self.pass(STACK_RESOURCE, Source::Reserved(ty, STACK_RESOURCE), &[]);
        }
        for (operation, attribute, _, register) in PASSED {
            // A kernel knows its id as a constant, whatever its own attributes say.
            let is_known = |source: &Source| matches!(source, Source::Constant(..));
            if let Some(source) =
                self.value(operation).filter(|it| is_known(it) || self.has(attribute))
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
        self.plan.forwarded.push(Forwarded { register, source, unless });
    }

    fn stack_registers(&mut self) {
        self.property("scratchRSrcReg", format!("'${STACK_RESOURCE}'"));
        self.property("stackPtrOffsetReg", "'$sgpr32'");
    }

    fn function(&mut self) {
        self.stack_registers();
        self.property("frameOffsetReg", "'$sgpr33'");
        self.input("privateSegmentBuffer", STACK_RESOURCE);
        for (operation, attribute, key, name) in PASSED {
            self.input(key, name);
            if self.has(attribute) {
                self.plan.values.push((operation, register(name)));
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
                    .push((operation, Source::Field(Box::new(register("vgpr31")), start, ID_BITS)));
            }
        }
        // LLVM gives a null pointer outside a kernel.
        self.plan.values.push(("arguments", Source::Constant(Type::I64, 0)));
        self.forward(register("vgpr31"));
    }

    fn kernel(&mut self) -> Result<(), String> {
        let (bytes, environment) = (self.entrant.argument_bytes, self.environment);
        self.entry_point()?;
        self.property("explicitKernArgSize", bytes);
        self.stack_registers();
        self.property("maxKernArgAlign", environment.argument_align.max(1));
        self.preload("privateSegmentBuffer", 4);
        self.preload_passed("dispatch_packet", Some(Seed::Record(PACKET)));
        self.preload_passed("queue", None);
        let has_implicit = self.has("implicitarg-ptr")
            && (self.system == "mesa3d"
                || environment.attribute("amdgpu-implicitarg-num-bytes") != Some("0"));
        if has_implicit
            || environment.declared_parameters.unwrap_or(self.entrant.other_parameters) > 0
        {
            let name = self.preload("kernargSegmentPtr", 2);
            let implicit = bytes.next_multiple_of(if self.system == "amdhsa" { 8 } else { 4 });
            self.plan.arguments = Some(register(&name));
            self.plan.values.push(("arguments", register(&name)));
            self.plan
                .values
                .push(("implicit_arguments", Source::Offset(Box::new(register(&name)), implicit)));
            self.plan.seeds.push((name, Seed::Arguments(implicit, IMPLICIT)));
        }
        self.preload_passed("dispatch_id", None);
        if self.has("flat-scratch-init") {
            self.preload("flatScratchInit", 2);
        }
        for (dimension, operation) in (0..).zip(GROUP_IDS) {
            self.preload_passed(operation, Some(Seed::Number(GroupId, dimension)));
        }
        self.preload("privateSegmentWaveByteOffset", 1);
        let id = environment.kernel_id.map(|id| Source::Constant(Type::I32, id as i64));
        self.plan.values.extend(id.map(|id| ("kernel_id", id)));
        let local_ids = self.local_ids();
        self.forward(local_ids);
        Ok(())
    }

    /// A kernel always gets the first id of its group. The others also serve as those of its cluster.
    fn preload_passed(&mut self, operation: &'static str, seed: Option<Seed>) {
        for (_, attribute, key, passed) in PASSED.into_iter().filter(|it| it.0 == operation) {
            let alias = attribute.replace("workgroup", "cluster");
            if self.has(attribute) || self.has(&alias) || operation == GROUP_IDS[0] {
                let name = self.preload(key, passed.split('_').count());
                self.plan.values.push((operation, register(&name)));
                self.plan.seeds.extend(seed.map(|seed| (name, seed)));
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
                let id = Source::Narrow(name.clone(), ID_BITS);
                self.input(&format!("workItemID{}", axis.to_uppercase()), &name);
                self.plan.values.push((operation, id.clone()));
                fields.push((id, ID_BITS * dimension as u32));
                self.plan.seeds.push((name, Seed::Number(LocalId, dimension)));
            }
        }
        Source::Packed(fields)
    }

    fn shader(&mut self) -> Result<(), String> {
        let Entrant { inreg_parameters, other_parameters, has_results, convention, .. } =
            *self.entrant;
        self.entry_point()?;
        self.plan.features.push("shader");
        self.property("returnsVoid", !has_results);
        self.plan.features.extend(has_results.then_some("epilog"));
        let mut vectors = other_parameters;
        if convention == "amdgpu_ps" {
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
        self.plan.features.push("entry_point");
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

    fn float_mode(&mut self, is_shader: bool) -> Result<(), String> {
        let environment = self.environment;
        let keeps = |key| {
            environment
                .attribute(key)
                .map(|mode| mode.split(',').all(|it| it == "ieee" || it.is_empty()))
        };
        let flushes = environment
            .attribute("denormal-fp-math-f32")
            .is_some_and(|mode| mode.split(',').all(|it| it == "preserve-sign"));
        // `dynamic` leaves the default mode in place.
        let is_default = |key| {
            keeps(key) != Some(false)
                || environment
                    .attribute(key)
                    .is_some_and(|mode| mode.split(',').all(|it| it == "dynamic"))
        };
        if !is_default("denormal-fp-math") || !(flushes || is_default("denormal-fp-math-f32")) {
            return Err(
                "amdgcn can flush denormals only for `float`, with `preserve-sign`".to_owned()
            );
        } else if environment.attribute("amdgpu-dx10-clamp") == Some("false") {
            return Err("amdgcn needs `amdgpu-dx10-clamp`".to_owned());
        }
        self.plan.features.extend(flushes.then_some("flushes_denormals"));
        let ieee = environment.attribute("amdgpu-ieee").map_or(!is_shader, |value| value == "true");
        let keeps = !flushes;
        self.property(
            "mode",
            format!(
                "{{ ieee: {ieee}, fp32-input-denormals: {keeps}, fp32-output-denormals: {keeps} }}"
            ),
        );
        Ok(())
    }
}

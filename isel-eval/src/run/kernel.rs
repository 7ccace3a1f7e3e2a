//! Runs a kernel over a grid: one work group after another, and within a group each work item up
//! to the next barrier.

use super::execute::{Machine, Pause, Thread};
use super::from_machine::overlap;
use super::image::Image;
use super::memory::{Area, Kind};
use super::seed::Seeds;
use super::wave::Wave;
use super::{Definition, Outcome, Program, RunError, number};
use isel_core::__private::{ConventionInfo, Inspector, Tables};
use isel_core::Register;
use isel_core::machine::{KernelFrame, Placement, StackObject};
use isel_ops::device::{Buffer, Input, InputPlace, Quantity};
use std::rc::Rc;

const BUFFER_ALIGN: u64 = 256;
const LOCAL_ALIGN: u64 = 128;
const MAX_GROUP_ITEMS: u64 = 1 << 12;
const MAX_LOCAL_BYTES: u64 = 1 << 24;

/// A kernel, the grid of its work items, and its arguments.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Launch {
    /// The kernel's name.
    pub kernel: String,
    /// The number of work items, in one to three dimensions.
    pub global_size: Vec<u32>,
    /// The size of a work group. It is 1 in the dimensions that are left out.
    pub local_size: Vec<u32>,
    /// The first global id. It is 0 in the dimensions that are left out.
    pub global_offset: Vec<u32>,
    /// The arguments.
    pub arguments: Vec<Argument>,
}

/// An argument of a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Argument {
    /// A scalar or a vector. It is padded to a power of two of bytes, and aligned to that.
    Value(Vec<u8>),
    /// The address of these bytes, of which those that are `None` are undefined.
    Buffer(Vec<Option<u8>>),
    /// The address of this many bytes of each work group's local memory.
    Local(u32),
}

impl Launch {
    /// One work item, without arguments.
    pub fn new(kernel: impl Into<String>) -> Launch {
        let (local_size, global_offset, arguments) = Default::default();
        Launch { kernel: kernel.into(), global_size: vec![1], local_size, global_offset, arguments }
    }

    pub(super) fn get(
        &self,
        quantity: Quantity,
        dimension: usize,
        [group, item]: [[u32; 3]; 2],
    ) -> u32 {
        let of = |list: &[u32], default| list.get(dimension).copied().unwrap_or(default);
        match quantity {
            Quantity::LocalId => item[dimension],
            Quantity::GroupId => group[dimension],
            Quantity::GroupCount => of(&self.global_size, 1) / of(&self.local_size, 1),
            Quantity::GlobalSize => of(&self.global_size, 1),
            Quantity::LocalSize => of(&self.local_size, 1),
            Quantity::GlobalOffset => of(&self.global_offset, 0),
            Quantity::Dimensions => self.global_size.len() as u32,
        }
    }

    fn extent(&self, quantity: Quantity) -> [u32; 3] {
        [0, 1, 2].map(|dimension| self.get(quantity, dimension, Default::default()))
    }

    fn check(&self) -> Outcome<()> {
        let dimensions = self.global_size.len();
        let (global, local) = (self.extent(Quantity::GlobalSize), self.extent(Quantity::LocalSize));
        if !(1..=3).contains(&dimensions)
            || self.local_size.len().max(self.global_offset.len()) > dimensions
        {
            return Err("a grid has one to three dimensions, and its work groups no more".into());
        } else if global.iter().zip(local).any(|(&all, own)| own == 0 || all % own != 0) {
            return Err(format!("work groups of {local:?} do not divide a grid of {global:?}"));
        } else if local.iter().map(|&size| size as u128).product::<u128>() > MAX_GROUP_ITEMS.into()
        {
            return Err(format!("a work group may have {MAX_GROUP_ITEMS} work items"));
        }
        Ok(())
    }
}

/// Each point of a box, the first coordinate running fastest.
fn points([x, y, z]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..z).flat_map(move |z| (0..y).flat_map(move |y| (0..x).map(move |x| [x, y, z])))
}

struct Kernel<'p> {
    launch: &'p Launch,
    function: usize,
    frame: KernelFrame,
    objects: &'p [StackObject],
    convention: &'static ConventionInfo,
    buffer: Buffer,
    /// The address and size of each buffer among the arguments.
    buffers: Vec<(u64, u64)>,
    /// The same for what lies in local memory.
    locals: Vec<(u64, u64)>,
    seeds: Seeds<'p>,
    /// The address of each argument, if they are records.
    records: Vec<u64>,
    /// The grid, for instructions that ask about it.
    grid: Rc<Launch>,
}

pub fn launch(
    program: &Program,
    launch: &Launch,
    max_steps: u64,
) -> Result<Vec<Vec<Option<u8>>>, RunError> {
    let outside = |message| RunError { function: None, message };
    let mut image = Image::load(program).map_err(outside)?;
    let mut kernel = Kernel::find(program, launch).map_err(outside)?;
    kernel.write_arguments(&mut image).map_err(outside)?;
    let mut output = std::io::sink();
    let mut machine = Machine::new(image, &mut output, max_steps);
    for group in points(launch.extent(Quantity::GroupCount)) {
        kernel.run_group(&mut machine, group)?;
    }
    let read = |&(address, size): &(u64, u64)| machine.image.memory.read(address, size);
    kernel.buffers.iter().map(read).collect::<Outcome<_>>().map_err(outside)
}

impl<'p> Kernel<'p> {
    fn find(program: &'p Program, launch: &'p Launch) -> Outcome<Kernel<'p>> {
        launch.check()?;
        let describe = |(function, (name, definition)): (usize, &'p (String, Definition))| {
            let (frame, objects) = match definition {
                _ if *name != launch.kernel => return None,
                Definition::Selected(selected) => (selected.kernel()?, selected.stack_objects()),
                Definition::AsRead(dag) => Inspector::new(dag)
                    .and_then(|dag| Some((dag.kernel()?, dag.stack_objects())))?,
                _ => return None,
            };
            let seeds = Seeds::of(definition);
            let convention = &Tables::of(program.subtarget.target()).conventions[frame.convention];
            let locals = program.symbols.iter().filter_map(|symbol| match symbol.1 {
                Definition::LocalVariable { address, size } => Some((address, size)),
                _ => None,
            });
            let (buffer, buffers, locals) = (convention.buffer?, Vec::new(), locals.collect());
            Some(Kernel {
                launch,
                function,
                frame,
                objects,
                convention,
                buffer,
                buffers,
                locals,
                seeds,
                records: Vec::new(),
                grid: Rc::new(Launch { arguments: Vec::new(), ..launch.clone() }),
            })
        };
        let found = program.symbols.iter().enumerate().find_map(describe);
        found.ok_or_else(|| format!("the program defines no kernel `{}`", launch.kernel))
    }

    fn place_argument(&mut self, image: &mut Image, argument: &Argument) -> Outcome<Vec<u8>> {
        let (target, memory) = (image.target(), &mut image.memory);
        let (address, space) = match argument {
            Argument::Value(bytes) => return Ok(bytes.clone()),
            Argument::Buffer(bytes) => {
                let size = bytes.len() as u64;
                let address = memory.create(Area::Heap, size, BUFFER_ALIGN, Kind::Writable)?;
                for (at, byte) in (address..).zip(bytes) {
                    memory.write(at, byte.as_slice())?;
                }
                self.buffers.push((address, size));
                (address, 0)
            }
            Argument::Local(size) if target.device().has_one_memory() => {
                (memory.create(Area::Heap, *size as u64, LOCAL_ALIGN, Kind::Writable)?, 0)
            }
            Argument::Local(size) => {
                let space = local_space(image).ok_or("the target has no local memory")?;
                let end = self.locals.iter().map(|local| local.0.saturating_add(local.1)).max();
                let address = end.unwrap_or(0).min(MAX_LOCAL_BYTES).next_multiple_of(LOCAL_ALIGN);
                self.locals.push((address, *size as u64));
                (address, space)
            }
        };
        let size = target.pointer_type(space).map_or(8, |pointer| pointer.bytes() as usize);
        Ok(match target.is_big_endian() {
            true => address.to_be_bytes()[8 - size..].to_vec(),
            false => address.to_le_bytes()[..size].to_vec(),
        })
    }

    fn write_arguments(&mut self, image: &mut Image) -> Outcome<()> {
        let mut bytes = Vec::new();
        for argument in &self.launch.arguments {
            let own = self.place_argument(image, argument)?;
            let size = own.len().next_power_of_two();
            if image.target().device().has_records {
                let address =
                    image.memory.create(Area::Heap, size as u64, size as u64, Kind::Writable)?;
                image.memory.write(address, &own)?;
                image.memory.seal(address);
                self.records.push(address);
            }
            bytes.resize(bytes.len().next_multiple_of(size), 0);
            bytes.extend(own);
            bytes.resize(bytes.len().next_multiple_of(size), 0);
        }
        let (Buffer { space, offset }, wanted) = (self.buffer, self.frame.argument_bytes);
        if bytes.len() != wanted as usize {
            let (name, given) = (&self.launch.kernel, bytes.len());
            return Err(format!("`{name}` takes {wanted} bytes of arguments, but gets {given}"));
        } else if self.locals.iter().any(|it| it.0.saturating_add(it.1) > MAX_LOCAL_BYTES) {
            return Err(format!("local memory may have {MAX_LOCAL_BYTES} bytes"));
        }
        if image.target().device().has_records {
            return Ok(());
        } else if self.seeds.are_planned() {
            return self.seeds.write_records(image, self.launch, &bytes);
        }
        let inputs = self.convention.inputs.iter();
        let ends = inputs.filter_map(|input| self.address_of(input)).map(|address| address + 4);
        let size = ends.fold(self.buffer.end(wanted) as u64, u64::max);
        image.memory.open_window(space, &[(0, size)]);
        for (at, &byte) in (offset as u64..).zip(&bytes) {
            image.memory.store_in(space, at, &number(8, byte as u64), 8)?;
        }
        Ok(())
    }

    fn address_of(&self, input: &Input) -> Option<u64> {
        Some(u64::from(match input.place {
            InputPlace::Register(_) => return None,
            InputPlace::Buffer(offset) => offset,
            InputPlace::AfterArguments(offset) => {
                self.buffer.end(self.frame.argument_bytes) + offset
            }
        }))
    }

    /// Makes the memory and the registers of a work item, and gives it, ready to run.
    fn start(&self, machine: &mut Machine, ids: [[u32; 3]; 2]) -> Outcome<Thread> {
        let (target, as_read) = (machine.image.target(), machine.image.bridges.as_read);
        let mut passed = self.seeds.registers(target, self.launch, ids);
        passed.extend(
            (0..).zip(&self.records).map(|(key, &address)| (key, number(64, address).into())),
        );
        for (position, input) in self.convention.inputs.iter().enumerate() {
            let value = self.launch.get(input.quantity, input.dimension as usize, ids);
            let value = number(32, value as u64);
            if let Some(address) = self.address_of(input) {
                machine.image.memory.store_in(self.buffer.space, address, &value, 32)?;
            } else if let InputPlace::Register(register) = input.place {
                let own = overlap(target, Register(register)).0;
                passed.push((if as_read { position as u32 } else { own }, value.into()));
            }
        }
        let fixed = self.objects.iter().filter_map(|object| match object.placement {
            Placement::Fixed { address } => Some((address as u64, object.size)),
            _ => None,
        });
        let private = machine.image.memory.private(target.stack_space(), &Vec::from_iter(fixed));
        let mut thread = machine.spawn(self.function, passed, private)?;
        thread.set_work_item(Rc::clone(&self.grid), ids);
        Ok(thread)
    }

    fn run_group(&self, machine: &mut Machine, group: [u32; 3]) -> Result<(), RunError> {
        let in_kernel = |message| RunError { function: Some(self.launch.kernel.clone()), message };
        if let Some(space) = local_space(&machine.image) {
            machine.image.memory.open_window(space, &self.locals);
        }
        let mut waiting = Vec::new();
        for item in points(self.launch.extent(Quantity::LocalSize)) {
            waiting.push((item, self.start(machine, [group, item]).map_err(in_kernel)?));
        }
        let mut waves = Wave::all(waiting, machine.image.target().device().wave_size.unwrap_or(1));
        loop {
            let mut pauses = Vec::new();
            for wave in &mut waves {
                pauses.push(wave.resume(machine).map_err(|(item, error)| RunError {
                    message: format!("work item {item:?} of group {group:?}: {}", error.message),
                    ..error
                })?);
            }
            match pauses[0] {
                first if pauses.iter().any(|&pause| pause != first) => {
                    let problem = "do not all reach the same barrier";
                    return Err(in_kernel(format!("the work items of group {group:?} {problem}")));
                }
                Pause::Barrier { .. } | Pause::Wave => {}
                Pause::Return | Pause::Exit(_) => return Ok(()),
            }
        }
    }
}

fn local_space(image: &Image) -> Option<u16> {
    image.target().device().spaces.iter().find(|space| space.is_local).map(|space| space.number)
}

//! Objects, each with its bounds and its undefined bits. All address spaces show the same objects,
//! but for the *windows*: those of a kernel that have addresses of their own.

use super::library::Service;
use super::{Outcome, Value};
use crate::numbers::{Bits, Numbers};
use num_bigint::{BigInt, Sign};
use std::ops::Range;
use std::rc::Rc;

/// Each region holds at most this much.
const MAX_BYTES: u64 = 1 << 29;
/// An access that misses its object by less than this hits no other.
const GAP: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Writable,
    Constant,
    Freed,
    Missing,
    Function(usize),
    Block(usize, u32),
    Service(Service),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Area {
    Statics,
    Heap,
    /// The objects of frames, apart from one another.
    Locals,
    /// What lies between the stack pointer and the stack's top, without gaps.
    Stack,
}

struct Object {
    start: u64,
    kind: Kind,
    name: Option<Rc<str>>,
    bytes: Vec<u8>,
    undefined: Vec<u8>,
}

#[derive(Default)]
struct Region {
    /// In the order of their making. That is downwards for the stack, and upwards for the others.
    objects: Vec<Object>,
    bytes: u64,
}

/// How far the frames reach.
#[derive(Clone, Copy)]
pub struct Mark {
    locals: usize,
    stack_pointer: u64,
}

/// The objects of an address space that is apart from the others.
struct Window {
    space: u16,
    objects: Vec<Object>,
}

impl Window {
    fn new(space: u16, ranges: &[(u64, u64)]) -> Window {
        let object = |&(start, size): &(u64, u64)| {
            let (bytes, undefined) = (vec![0; size as usize], vec![u8::MAX; size as usize]);
            Object { start, kind: Kind::Writable, name: None, bytes, undefined }
        };
        Window { space, objects: ranges.iter().map(object).collect() }
    }

    fn reach(&mut self, address: u64, size: u64) -> Option<(&mut Object, Range<usize>)> {
        self.objects.iter_mut().find_map(|object| {
            let offset = address.checked_sub(object.start)?;
            let end = offset.checked_add(size).filter(|&end| end <= object.bytes.len() as u64)?;
            Some((object, offset as usize..end as usize))
        })
    }
}

/// The memory that belongs to one thread.
pub struct Private {
    frames: [Region; 2],
    stack_pointer: u64,
    window: Option<Window>,
}

pub struct Memory {
    regions: [Region; 4],
    windows: Vec<Window>,
    /// The window of the thread that runs.
    own_window: Option<Window>,
    /// Region `n` starts at `n + 1 << shift`, so that an address needs nearly all its bits.
    shift: u32,
    pub big_endian: bool,
    stack_pointer: u64,
    /// Buffers of objects that are gone.
    spare: Vec<Object>,
}

impl Memory {
    pub fn new(pointer_bits: u32, big_endian: bool) -> Memory {
        let shift = pointer_bits.clamp(8, 47) - 3;
        let (regions, windows, own_window, spare) = Default::default();
        Memory { regions, windows, own_window, shift, big_endian, stack_pointer: 5 << shift, spare }
    }

    /// Gives an address space objects of its own, by address and size, with undefined bytes.
    pub fn open_window(&mut self, space: u16, objects: &[(u64, u64)]) {
        self.windows.retain(|window| window.space != space);
        self.windows.push(Window::new(space, objects));
    }

    /// The memory of a new thread, with these objects at fixed addresses.
    pub fn private(&self, space: u16, objects: &[(u64, u64)]) -> Private {
        let window = (!objects.is_empty()).then(|| Window::new(space, objects));
        Private { frames: Default::default(), stack_pointer: 5 << self.shift, window }
    }

    /// Exchanges the memory of the thread that runs for that of another.
    pub fn swap(&mut self, other: &mut Private) {
        self.regions[Area::Locals as usize..].swap_with_slice(&mut other.frames);
        std::mem::swap(&mut self.stack_pointer, &mut other.stack_pointer);
        std::mem::swap(&mut self.own_window, &mut other.window);
    }

    /// Makes an object above the others of its area, with undefined bytes, and gives its address.
    pub fn create(&mut self, area: Area, size: u64, align: u64, kind: Kind) -> Outcome<u64> {
        let (base, gap) = ((area as u64 + 1) << self.shift, GAP.min(1 << (self.shift / 2)));
        let last = self.regions[area as usize].objects.last();
        let free = last.map_or(base, |last| last.start + last.bytes.len() as u64) + gap;
        let start = free.checked_next_multiple_of(align.max(1));
        let fits = |start: &u64| start.saturating_add(size) < base + (1 << self.shift);
        self.place(area, start.filter(fits), size, kind)
    }

    /// Makes an object by moving the stack pointer down.
    pub fn push(&mut self, size: u64, align: u64) -> Outcome<u64> {
        if size > 0 {
            let start = self.stack_pointer.checked_sub(size).map(|end| end - end % align.max(1));
            let start = start.filter(|&start| start >= 4 << self.shift);
            self.stack_pointer = self.place(Area::Stack, start, size, Kind::Writable)?;
        }
        Ok(self.stack_pointer)
    }

    fn place(&mut self, area: Area, start: Option<u64>, size: u64, kind: Kind) -> Outcome<u64> {
        let region = &mut self.regions[area as usize];
        let Some(start) = start.filter(|_| size <= MAX_BYTES - region.bytes) else {
            let what = ["the variables are", "the heap is", "the stack is", "the stack is"];
            return Err(format!("{} too large, with {size} more bytes", what[area as usize]));
        };
        let spare = self.spare.pop().map(|spare| (spare.bytes, spare.undefined));
        let (mut bytes, mut undefined) = spare.unwrap_or_default();
        for (buffer, fill) in [(&mut bytes, 0), (&mut undefined, u8::MAX)] {
            buffer.clear();
            buffer.resize(size as usize, fill);
        }
        region.bytes += size;
        region.objects.push(Object { start, kind, name: None, bytes, undefined });
        Ok(start)
    }

    fn pop(&mut self, area: Area) {
        let region = &mut self.regions[area as usize];
        if let Some(object) = region.objects.pop() {
            region.bytes -= object.bytes.len() as u64;
            self.spare.push(object);
        }
    }

    /// Makes a static object of zeros, which errors call by its name.
    pub fn create_named(&mut self, name: &str, size: u64, align: u64, kind: Kind) -> Outcome<u64> {
        let address = self.create(Area::Statics, size, align, kind)?;
        if let Some(object) = self.regions[Area::Statics as usize].objects.last_mut() {
            object.name = Some(name.into());
            object.undefined.fill(0);
        }
        Ok(address)
    }

    /// Makes the object at `address` constant.
    pub fn seal(&mut self, address: u64) {
        if let Some((region, index)) = self.find(address) {
            self.regions[region].objects[index].kind = Kind::Constant;
        }
    }

    /// Frees an object of the heap. Its addresses are never used again.
    pub fn free(&mut self, address: u64) -> Outcome<()> {
        let found = self.find(address).filter(|&(region, _)| region == Area::Heap as usize);
        let region = &mut self.regions[Area::Heap as usize];
        match found.map(|(_, index)| &mut region.objects[index]) {
            Some(object) if object.start == address && object.kind == Kind::Writable => {
                region.bytes -= object.bytes.len() as u64;
                (object.kind, object.bytes, object.undefined) = (Kind::Freed, vec![], vec![]);
                Ok(())
            }
            _ => Err(format!("{address:#x} is not the address of an allocation")),
        }
    }

    pub fn stack_pointer(&self) -> u64 {
        self.stack_pointer
    }

    pub fn set_stack_pointer(&mut self, address: u64) -> Outcome<()> {
        if address < self.stack_pointer {
            return self.push(self.stack_pointer - address, 1).map(drop);
        } else if address > 5 << self.shift {
            return Err(format!("the stack pointer leaves the stack, for {address:#x}"));
        }
        let is_below = |object: &Object| object.start < address;
        while self.regions[Area::Stack as usize].objects.last().is_some_and(is_below) {
            self.pop(Area::Stack);
        }
        self.stack_pointer = address;
        Ok(())
    }

    pub fn mark(&self) -> Mark {
        let locals = self.regions[Area::Locals as usize].objects.len();
        Mark { locals, stack_pointer: self.stack_pointer }
    }

    /// Drops all that frames have gained since the mark.
    pub fn release(&mut self, mark: Mark) -> Outcome<()> {
        while self.regions[Area::Locals as usize].objects.len() > mark.locals {
            self.pop(Area::Locals);
        }
        self.set_stack_pointer(mark.stack_pointer)
    }

    /// The region and index of the object that starts at `address`, or nearest below it.
    #[inline]
    fn find(&self, address: u64) -> Option<(usize, usize)> {
        let region = usize::try_from(address >> self.shift).ok()?.checked_sub(1)?;
        let objects = &self.regions.get(region)?.objects;
        let index = if region == Area::Stack as usize {
            objects.partition_point(|object| object.start > address)
        } else {
            objects.partition_point(|object| object.start <= address).checked_sub(1)?
        };
        (index < objects.len()).then_some((region, index))
    }

    fn nearest(&self, address: u64) -> Option<&Object> {
        self.find(address).map(|(region, index)| &self.regions[region].objects[index])
    }

    /// The kind and size of the object that starts at `address`.
    #[inline]
    pub fn object_at(&self, address: u64) -> Option<(Kind, u64)> {
        let object = self.nearest(address).filter(|object| object.start == address)?;
        Some((object.kind, object.bytes.len() as u64))
    }

    /// Says where an address lies, for an error.
    pub fn describe(&self, address: u64) -> String {
        let is_near =
            |object: &&Object| address - object.start < object.bytes.len() as u64 + GAP / 2;
        let Some(object) = self.nearest(address).filter(is_near) else {
            return format!("{address:#x}, which is in no object");
        };
        let (offset, size) = (address - object.start, object.bytes.len());
        let name = object.name.as_ref().map_or("an object".to_owned(), |name| format!("`{name}`"));
        match object.kind {
            Kind::Writable => format!("offset {offset} of {name} of {size} bytes"),
            Kind::Constant => format!("offset {offset} of {name}, a constant of {size} bytes"),
            Kind::Freed => format!("{address:#x}, which is freed"),
            Kind::Missing => format!("{name}, which is not defined"),
            _ => format!("the code of {name}"),
        }
    }

    #[inline]
    fn reach(
        &mut self,
        address: u64,
        size: u64,
        writes: bool,
    ) -> Outcome<(&mut Object, Range<usize>)> {
        if let Some((region, index)) = self.find(address) {
            let object = &self.regions[region].objects[index];
            let offset = address - object.start;
            if offset.saturating_add(size) <= object.bytes.len() as u64
                && (!writes || object.kind == Kind::Writable)
            {
                let range = offset as usize..(offset + size) as usize;
                return Ok((&mut self.regions[region].objects[index], range));
            }
        }
        let verb = if writes { "write" } else { "read" };
        Err(format!("cannot {verb} {size} bytes at {}", self.describe(address)))
    }

    #[inline]
    fn reach_in(
        &mut self,
        space: u16,
        address: u64,
        size: u64,
        writes: bool,
    ) -> Outcome<(&mut Object, Range<usize>)> {
        let mut windows = self.windows.iter().chain(&self.own_window);
        if space == 0 || windows.all(|window| window.space != space) {
            return self.reach(address, size, writes);
        }
        let mut windows = self.windows.iter_mut().chain(&mut self.own_window);
        let found = windows
            .find(|window| window.space == space)
            .and_then(|window| window.reach(address, size));
        let verb = if writes { "write" } else { "read" };
        found.ok_or_else(|| {
            format!("cannot {verb} {size} bytes at {address:#x} in address space {space}")
        })
    }

    /// The bytes that are defined.
    pub fn read(&mut self, address: u64, size: u64) -> Outcome<Vec<Option<u8>>> {
        let (object, range) = self.reach(address, size, false)?;
        Ok(range
            .map(|index| (object.undefined[index] == 0).then_some(object.bytes[index]))
            .collect())
    }

    #[inline]
    pub fn load(&mut self, address: u64, bits: u32) -> Outcome<Value> {
        self.load_in(0, address, bits)
    }

    #[inline]
    pub fn store(&mut self, address: u64, value: &Value, bits: u32) -> Outcome<()> {
        self.store_in(0, address, value, bits)
    }

    /// Loads the bytes that hold `bits` bits.
    #[inline]
    pub fn load_in(&mut self, space: u16, address: u64, bits: u32) -> Outcome<Value> {
        let big_endian = self.big_endian;
        let (object, range) = self.reach_in(space, address, bits.div_ceil(8) as u64, false)?;
        let mask = &object.undefined[range.clone()];
        let mask = mask.iter().any(|&byte| byte != 0).then(|| from_bytes(mask, bits, big_endian));
        Ok(Value::new(&Numbers, from_bytes(&object.bytes[range], bits, big_endian), mask))
    }

    /// Stores the low `bits` bits of a value, and zeros up to a whole byte.
    #[inline]
    pub fn store_in(&mut self, space: u16, address: u64, value: &Value, bits: u32) -> Outcome<()> {
        let big_endian = self.big_endian;
        let (object, range) = self.reach_in(space, address, bits.div_ceil(8) as u64, true)?;
        to_bytes(&value.bits, &mut object.bytes[range.clone()], big_endian);
        match &value.undefined {
            Some(mask) => to_bytes(mask, &mut object.undefined[range], big_endian),
            None => object.undefined[range].fill(0),
        }
        Ok(())
    }

    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Outcome<()> {
        let (object, range) = self.reach(address, bytes.len() as u64, true)?;
        object.bytes[range.clone()].copy_from_slice(bytes);
        object.undefined[range].fill(0);
        Ok(())
    }

    /// Sets `size` bytes to the low byte of a value.
    pub fn fill(&mut self, address: u64, byte: &Value, size: u64) -> Outcome<()> {
        if size > 0 {
            let (object, range) = self.reach(address, size, true)?;
            object.bytes[range.clone()].fill(byte.bits.low() as u8);
            object.undefined[range].fill(byte.mask(&mut Numbers).low() as u8);
        }
        Ok(())
    }

    /// Copies bytes with their undefined bits. The ranges may overlap.
    pub fn copy(&mut self, to: u64, from: u64, size: u64) -> Outcome<()> {
        if size > 0 {
            let (source, range) = self.reach(from, size, false)?;
            let both = [&source.bytes[range.clone()], &source.undefined[range]].concat();
            let (object, range) = self.reach(to, size, true)?;
            object.bytes[range.clone()].copy_from_slice(&both[..size as usize]);
            object.undefined[range].copy_from_slice(&both[size as usize..]);
        }
        Ok(())
    }
}

#[inline]
fn from_bytes(bytes: &[u8], width: u32, big_endian: bool) -> Bits {
    let join = |high: u128, &byte: &u8| high << 8 | byte as u128;
    match (bytes.len(), big_endian) {
        (..=16, true) => Bits::new(width, bytes.iter().fold(0, join)),
        (..=16, false) => Bits::new(width, bytes.iter().rev().fold(0, join)),
        (_, true) => Bits::from_integer(width, BigInt::from_bytes_be(Sign::Plus, bytes)),
        (_, false) => Bits::from_integer(width, BigInt::from_bytes_le(Sign::Plus, bytes)),
    }
}

#[inline]
fn to_bytes(bits: &Bits, bytes: &mut [u8], big_endian: bool) {
    if bytes.len() <= 16 {
        bytes.copy_from_slice(&bits.low().to_le_bytes()[..bytes.len()]);
    } else {
        let mut digits = bits.to_integer(false).to_bytes_le().1;
        digits.resize(bytes.len(), 0);
        bytes.copy_from_slice(&digits);
    }
    if big_endian {
        bytes.reverse();
    }
}

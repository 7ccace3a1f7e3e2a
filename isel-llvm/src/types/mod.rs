//! The types of LLVM IR.

mod data_layout;
mod layout;
mod syntax;

pub use data_layout::DataLayout;
pub use layout::Layout;
pub use syntax::address_space;

use crate::error::{Fault, Offset};
use crate::read::Name;
use isel_core::Type;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Equal types have equal values, within one [`Types`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    Void,
    Scalar(Type),
    /// Its address space. As wide as the other fields, so that a type passes in registers.
    Pointer(u32),
    Label,
    Metadata,
    Compound(u32),
}

impl Ty {
    pub const BOOL: Ty = Ty::Scalar(Type::I1);

    #[inline]
    pub fn pointer(space: u16) -> Ty {
        Ty::Pointer(space.into())
    }

    /// The address space of a pointer.
    #[inline]
    pub fn space(self) -> Option<u16> {
        if let Ty::Pointer(space) = self { Some(space as u16) } else { None }
    }

    pub fn is_int(self) -> bool {
        matches!(self, Ty::Scalar(ty) if ty.is_int())
    }

    pub fn is_float(self) -> bool {
        matches!(self, Ty::Scalar(ty) if ty.is_float())
    }

    pub fn is_pointer(self) -> bool {
        matches!(self, Ty::Pointer(_))
    }

    /// Whether an instruction can give a value of this type.
    pub fn is_value(self) -> bool {
        !matches!(self, Ty::Void | Ty::Label | Ty::Metadata)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Array(Ty, u64),
    Vector(Ty, u32),
    Struct {
        members: Arc<[Ty]>,
        packed: bool,
    },
    Opaque,
    /// A named type that is used at this place, and not defined so far.
    Pending(Offset),
    BFloat,
    /// A type that no selected value can have. Declarations may name it.
    Foreign(&'static str),
}

#[derive(Clone)]
struct Compound<'a> {
    name: Option<Name<'a>>,
    shape: Shape,
    layout: Option<Layout>,
    /// Once there is a layout: for each member of a struct, the bytes and leaves before it.
    places: Box<[(u64, u32)]>,
}

/// The compound types of a module. Each thread adds those of its functions to its own copy.
#[derive(Clone, Default)]
pub struct Types<'a> {
    data_layout: DataLayout,
    compounds: Vec<Compound<'a>>,
    literals: FxHashMap<Shape, u32>,
    named: FxHashMap<Name<'a>, u32>,
    /// `ppc_fp128`, once it is named. It is an array of two doubles, but for its alignment.
    pub double_double: Option<Ty>,
    /// The type `bfloat`, once it has been named.
    pub bfloat: Option<Ty>,
    /// All named types are known.
    is_closed: bool,
}

impl<'a> Types<'a> {
    fn push(&mut self, name: Option<Name<'a>>, shape: Shape) -> u32 {
        self.compounds.push(Compound { name, shape, layout: None, places: Box::default() });
        self.compounds.len() as u32 - 1
    }

    pub fn literal(&mut self, shape: Shape) -> Ty {
        if let Some(&index) = self.literals.get(&shape) {
            return Ty::Compound(index);
        }
        let index = self.push(None, shape.clone());
        self.literals.insert(shape, index);
        Ty::Compound(index)
    }

    pub fn starts_with_double_double(&self, mut ty: Ty) -> bool {
        while Some(ty) != self.double_double {
            ty = match self.shape(ty) {
                Some(&Shape::Array(first, _)) => first,
                Some(Shape::Struct { members, .. }) if let Some(&first) = members.first() => first,
                _ => return false,
            };
        }
        true
    }

    fn double_double(&mut self) -> Ty {
        let shape = Shape::Array(Ty::Scalar(Type::F64), 2);
        let ty = self.double_double.unwrap_or_else(|| Ty::Compound(self.push(None, shape)));
        *self.double_double.insert(ty)
    }

    pub fn shape(&self, ty: Ty) -> Option<&Shape> {
        match ty {
            Ty::Compound(index) => Some(&self.compounds[index as usize].shape),
            _ => None,
        }
    }

    pub fn is_aggregate(&self, ty: Ty) -> bool {
        matches!(self.shape(ty), Some(Shape::Array(..) | Shape::Struct { .. }))
    }

    /// The number of lanes of a vector.
    #[inline]
    pub fn lanes(&self, ty: Ty) -> Option<u32> {
        if let Some(&Shape::Vector(_, count)) = self.shape(ty) { Some(count) } else { None }
    }

    /// The type of a vector's lanes; any other type itself.
    #[inline]
    pub fn lane(&self, ty: Ty) -> Ty {
        if let Some(&Shape::Vector(lane, _)) = self.shape(ty) { lane } else { ty }
    }

    /// Why `ty` cannot stand where `wanted` must.
    #[cold]
    pub fn misfit(&self, at: Offset, ty: Ty, wanted: &str) -> Fault {
        let spelled = self.spell(ty);
        match self.shape(ty) {
            Some(Shape::Foreign(_)) => Fault::unsupported(at, format_args!("the type `{spelled}`")),
            _ => Fault::new(at, format!("expected {wanted}, found `{spelled}`")),
        }
    }

    #[cold]
    pub fn mismatch(&self, at: Offset, found: Ty, wanted: Ty) -> Fault {
        let (found, wanted) = (self.spell(found), self.spell(wanted));
        Fault::new(at, format!("expected the type `{wanted}`, found `{found}`"))
    }

    /// A type as IR writes it, for messages.
    pub fn spell(&self, ty: Ty) -> String {
        let compound = match ty {
            _ if Some(ty) == self.double_double => return "ppc_fp128".into(),
            Ty::Void => return "void".into(),
            Ty::Label => return "label".into(),
            Ty::Metadata => return "metadata".into(),
            Ty::Pointer(0) => return "ptr".into(),
            Ty::Pointer(space) => return format!("ptr addrspace({space})"),
            Ty::Scalar(Type::F16) => return "half".into(),
            Ty::Scalar(Type::F32) => return "float".into(),
            Ty::Scalar(Type::F64) => return "double".into(),
            Ty::Scalar(Type::F80) => return "x86_fp80".into(),
            Ty::Scalar(Type::F128) => return "fp128".into(),
            Ty::Scalar(integer) => return integer.to_string(),
            Ty::Compound(index) => &self.compounds[index as usize],
        };
        match (&compound.name, &compound.shape) {
            (Some(name), _) => format!("%{name}"),
            (_, Shape::Array(element, count)) => format!("[{count} x {}]", self.spell(*element)),
            (_, Shape::Vector(lane, count)) => format!("<{count} x {}>", self.spell(*lane)),
            (_, Shape::Struct { members, packed }) => {
                let members: Vec<_> = members.iter().map(|&member| self.spell(member)).collect();
                let (open, close) = if *packed { ("<{", "}>") } else { ("{", "}") };
                format!("{open} {} {close}", members.join(", "))
            }
            (_, Shape::BFloat) => "bfloat".into(),
            (_, Shape::Foreign(name)) => name.to_string(),
            (_, Shape::Opaque | Shape::Pending(_)) => "opaque".into(),
        }
    }
}

//! Function signatures, as calling conventions need them.

use isel_ops::{Op, Type};

/// One of a target's calling conventions. The default is the first that it declares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Convention(pub(crate) u16);

impl Convention {
    #[doc(hidden)]
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The parameters and results of a function or a call. Aggregates are given member by member.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signature {
    /// The calling convention.
    pub convention: Convention,
    /// The parameters. For a call to a variadic function, all arguments of that call.
    pub parameters: Vec<Parameter>,
    /// The results.
    pub results: Vec<Parameter>,
    /// For a variadic function, the number of named parameters.
    pub variadic: Option<usize>,
    /// For a variadic function, that it has a tail call that passes its unnamed arguments on. For
    /// that call, which must be required and have only named arguments, that it does.
    pub forwards_unnamed: bool,
    /// The function is variadic, but has no `va_start`.
    #[doc(hidden)]
    pub ignores_unnamed: bool,
    /// The function asks for the address that it returns to.
    #[doc(hidden)]
    pub reads_return_address: bool,
    /// For a kernel, the size of its arguments, if not that of the parameters one after another.
    pub buffer_bytes: Option<u32>,
    #[doc(hidden)]
    pub environment: Option<Box<crate::target::launch::Environment>>,
    #[doc(hidden)]
    pub records: Option<Box<crate::target::records::Records>>,
}

impl Signature {
    /// A signature of plain values in the default convention.
    pub fn new(parameters: &[Type], results: &[Type]) -> Signature {
        let plain = |types: &[Type]| types.iter().copied().map(Parameter::new).collect();
        Signature { parameters: plain(parameters), results: plain(results), ..Signature::default() }
    }

    /// The size of a kernel's arguments.
    #[doc(hidden)]
    pub fn argument_bytes(&self) -> u32 {
        let end_after = |end: u64, parameter: &Parameter| {
            let size = parameter.ty.bytes().next_power_of_two() as u64;
            size + match parameter.passing {
                Passing::Placed { offset } => offset as u64,
                _ => end.next_multiple_of(size),
            }
        };
        self.buffer_bytes.unwrap_or(self.parameters.iter().fold(0, end_after) as u32).min(1 << 30)
    }

    /// The one of `values` that is the address of the result.
    pub(crate) fn result_address<T: Copy>(&self, values: &[T]) -> Option<T> {
        let is_address = |it: &Parameter| matches!(it.passing, Passing::ResultAddress { .. });
        values.get(self.parameters.iter().position(is_address)?).copied()
    }

    /// The size of the result whose address is a parameter.
    pub(crate) fn result_bytes(&self) -> Option<u64> {
        self.parameters.iter().find_map(|parameter| match parameter.passing {
            Passing::ResultAddress { size } => Some(size as u64),
            _ => None,
        })
    }
}

/// One parameter or result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub(crate) ty: Type,
    /// How a narrow integer fills its register: `ZEXT`, `SEXT` or `ANYEXT`.
    pub(crate) extension: Op,
    pub(crate) passing: Passing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passing {
    Plain,
    ResultAddress { size: u32 },
    Copied { size: u32, align: u32 },
    Members { length: u32, align: u32, is_array: bool },
    InRegister,
    Placed { offset: u32 },
    AddressOf { offset: u32 },
}

impl Parameter {
    /// A plain value.
    pub fn new(ty: Type) -> Parameter {
        Parameter { ty, extension: Op::ANYEXT, passing: Passing::Plain }
    }

    /// Its type.
    pub fn ty(self) -> Type {
        self.ty
    }

    /// The size and alignment of what the caller copies, if it is [`Parameter::copied`].
    pub fn copy_layout(self) -> Option<(u32, u32)> {
        if let Passing::Copied { size, align } = self.passing { Some((size, align)) } else { None }
    }

    #[doc(hidden)]
    pub fn is_sign_extended(self) -> bool {
        self.extension == Op::SEXT
    }

    /// How it fills its register. Other compilers take a whole byte of a truth value.
    #[inline]
    pub(crate) fn filling(self) -> Op {
        if self.ty == Type::I1 && self.extension == Op::ANYEXT { Op::ZEXT } else { self.extension }
    }

    /// The number of members of the array or struct that it starts, if it starts one.
    #[inline]
    pub fn members(self) -> Option<u32> {
        if let Passing::Members { length, .. } = self.passing { Some(length) } else { None }
    }

    /// Whether it is [`Parameter::in_register`].
    pub fn is_in_register(self) -> bool {
        self.passing == Passing::InRegister
    }

    /// A narrow integer that its sender extends with zeros.
    pub fn zero_extended(self) -> Parameter {
        Parameter { extension: Op::ZEXT, ..self }
    }

    /// A narrow integer that its sender extends with its sign.
    pub fn sign_extended(self) -> Parameter {
        Parameter { extension: Op::SEXT, ..self }
    }

    /// The address at which the function writes its result of `size` bytes (LLVM's `sret`).
    pub fn result_address(self, size: u32) -> Parameter {
        Parameter { passing: Passing::ResultAddress { size }, ..self }
    }

    /// The address of bytes that the caller copies onto the stack (LLVM's `byval`).
    pub fn copied(self, size: u32, align: u32) -> Parameter {
        Parameter { passing: Passing::Copied { size, align }, ..self }
    }

    /// A value for the convention's `inreg` registers.
    pub fn in_register(self) -> Parameter {
        Parameter { passing: Passing::InRegister, ..self }
    }

    /// A kernel's argument, or a result in memory, at this offset from the first. Without one,
    /// it is aligned to its size.
    pub fn placed(self, offset: u32) -> Parameter {
        Parameter { passing: Passing::Placed { offset }, ..self }
    }

    /// The address of a kernel's argument at this offset from the first (LLVM's `byref`).
    pub fn address_of(self, offset: u32) -> Parameter {
        Parameter { passing: Passing::AddressOf { offset }, ..self }
    }

    /// The first of `length` parameters of one type that came from an array. Some conventions
    /// keep these together, in registers or on the stack at this alignment.
    pub fn starts_array(self, length: u32, align: u32) -> Parameter {
        Parameter { passing: Passing::Members { length, align, is_array: true }, ..self }
    }

    /// The same, for the members of a struct that all have one type, or are vectors of one size.
    pub fn starts_struct(self, length: u32, align: u32) -> Parameter {
        Parameter { passing: Passing::Members { length, align, is_array: false }, ..self }
    }
}

//! Calls: of functions, intrinsics and inline assembly.

use super::attributes::convention;
use super::instruction::Parsed;
use super::lexer::Name;
use super::{FunctionAttributes, FunctionFlags, Parameter, Parser};
use crate::body::{Call, InlineAssembly, Kind, Lifetime, Operand, Source, Tail, is_flag_clobber};
use crate::error::{Fault, Result, shown};
use crate::intrinsic::{FrameQuery, Intrinsic};
use crate::module::Prototype;
use crate::types::Ty;
use smallvec::SmallVec;
use std::borrow::Cow;

/// The parameters in `(ptr, ...)`, and whether more may follow them.
type ParameterTypes = (SmallVec<[Ty; 8]>, bool);

/// The callee's prototype if the call names one, and its name if it is an intrinsic.
type Callee<'a> = (Option<&'a Prototype<'a>>, Option<(Intrinsic, &'a [u8])>);

impl<'a> Parser<'a> {
    pub(super) fn call(&mut self, tail: Tail) -> Parsed {
        let at = self.lexer.at();
        let math = self.fast_math_flags();
        let convention = convention(&mut self.lexer)?;
        let mut result = Parameter::parse_result(&mut self.lexer, &mut self.types)?;
        let stated = if self.lexer.peek() == b'(' { Some(self.parameter_types()?) } else { None };
        let (assembly, (prototype, named_intrinsic)) = match self.lexer.eat_word("asm") {
            true => self.assembly()?,
            false => (None, self.callee()?),
        };
        let first = self.body.arguments.len();
        if let Some((Intrinsic::Hint, name @ (b"llvm.dbg.declare" | b"llvm.dbg.value"))) =
            named_intrinsic
        {
            let start = self.lexer;
            self.variable_record(name.ends_with(b"declare"), false)?;
            self.lexer = start;
        }
        let forwards_unnamed = self.arguments()?;
        let FunctionAttributes { mut flags, trap_function, refused_in_calls, .. } =
            FunctionAttributes::parse(&mut self.lexer, Some((&self.contents.groups, self.target)))?;
        if let Some(attribute) = refused_in_calls.or_else(|| prototype?.attributes.refused_in_calls)
        {
            return Err(attribute.refusal(at, self.text, self.target));
        }
        let intrinsic = named_intrinsic.map(|(intrinsic, _)| intrinsic);
        let mut ahead = self.lexer;
        let is_in_funclet = self.may_never_unwind()
            && ahead.eat(b'[')
            && ahead.string().is_ok_and(|tag| tag == b"funclet");
        if is_in_funclet || (intrinsic == Some(Intrinsic::Hint) && self.lexer.peek() == b'[') {
            self.lexer.skip_group()?;
        } else if self.lexer.eat(b'[') {
            let bundle = shown(self.lexer.string()?);
            return Err(Fault::unsupported(at, format_args!("the operand bundle `{bundle}`")));
        }

        let arguments = &mut self.body.arguments[first..];
        let named = stated.as_ref().filter(|stated| stated.1).map(|stated| stated.0.len());
        let named_types = || arguments.iter().take(named.unwrap_or(usize::MAX)).map(|a| a.ty);
        if stated.is_some_and(|stated| !named_types().eq(stated.0)) {
            return Err(Fault::new(at, "the arguments do not fit the type of the call"));
        }
        if forwards_unnamed && (tail != Tail::Required || named.is_none()) {
            return Err(Fault::new(at, "only a variadic `musttail` call can pass on `...`"));
        }
        if let Some(assembly) = assembly {
            self.body.assemblies.push(assembly);
            return Ok((Kind::Assembly(self.body.assemblies.len() as u32 - 1), result.ty));
        }
        // C may call a function through another type. Its parameters then say nothing.
        let fitting = prototype.filter(|prototype| {
            (prototype.result.ty, prototype.is_variadic) == (result.ty, named.is_some())
                && named_types().eq(prototype.parameters.iter().map(|parameter| parameter.ty))
        });
        if let Some(prototype) = fitting {
            result.inherit(&prototype.result);
            arguments.iter_mut().zip(&prototype.parameters).for_each(|(a, p)| a.inherit(p));
        } else if intrinsic.is_some() && prototype.is_some() {
            return Err(Fault::new(at, "the call does not fit the declaration of the intrinsic"));
        }
        if let Some(Intrinsic::Lifetime { starts }) = intrinsic
            && let Some(Source::Local(object)) = self.body.operands.last().map(|own| own.source)
        {
            let block = self.body.blocks.len() as u32;
            self.body.lifetimes.push(Lifetime { block, object, starts });
        }
        if matches!(intrinsic, Some(Intrinsic::Hint | Intrinsic::Lifetime { .. }))
            && result.ty == Ty::Void
        {
            return Ok((Kind::Hint, Ty::Void));
        }
        flags |= prototype.map(|prototype| prototype.attributes.flags).unwrap_or_default();
        flags.set(
            FunctionFlags::READS_RETURN_ADDRESS,
            intrinsic == Some(Intrinsic::Frame(FrameQuery::ReturnAddress)),
        );
        self.body.callee_flags |= flags;
        let arguments = first as u32..self.body.arguments.len() as u32;
        self.body.calls.push(Call {
            convention,
            intrinsic: named_intrinsic,
            tail,
            result,
            arguments,
            named,
            forwards_unnamed,
            flags,
            math,
            trap_function,
        });
        Ok((Kind::Call(self.body.calls.len() as u32 - 1), result.ty))
    }

    fn parameter_types(&mut self) -> Result<ParameterTypes> {
        let (mut types, mut is_variadic) = ParameterTypes::default();
        self.lexer.expect(b'(')?;
        let mut has_more = self.lexer.peek() != b')';
        while has_more {
            is_variadic = self.lexer.eat_word("...");
            if !is_variadic {
                types.push(self.types.parse(&mut self.lexer)?);
            }
            has_more = !is_variadic && self.lexer.eat(b',');
        }
        self.lexer.expect(b')')?;
        Ok((types, is_variadic))
    }

    /// Reads what follows `asm`. A template without operands may be one of the target's intrinsics,
    /// such as `asm exit;`.
    fn assembly(&mut self) -> Result<(Option<InlineAssembly>, Callee<'a>)> {
        let (lexer, mut properties) = (&mut self.lexer, 0);
        for (bit, option) in ["sideeffect", "alignstack", "inteldialect"].into_iter().enumerate() {
            properties |= u32::from(lexer.eat_word(option)) << bit;
        }
        let unwinds = lexer.eat_word("unwind");
        let (template, text) = (lexer.at(), lexer.string()?.trim_ascii());
        if unwinds && !text.is_empty() {
            return Err(Fault::unsupported(template, "inline assembly that unwinds"));
        }
        lexer.expect(b',')?;
        let (constraints, listed) = (lexer.at(), lexer.string()?);
        let mut listed = listed.split(|&byte| byte == b',').filter(|own| !own.is_empty());
        let op = (!text.is_empty() && listed.all(is_flag_clobber))
            .then(|| self.target.intrinsic(&format!("asm {}", shown(text))));
        if let Some(op) = op.flatten() {
            self.body.operands.push(Operand { ty: Ty::Pointer(0), source: Source::Undefined });
            return Ok((None, (None, Some((Intrinsic::Target(op), text)))));
        }
        let arguments = self.body.arguments.len() as u32;
        Ok((Some(InlineAssembly { template, constraints, arguments, properties }), (None, None)))
    }

    fn callee(&mut self) -> Result<Callee<'a>> {
        if self.lexer.peek() != b'@' {
            return self.push(Ty::Pointer(0)).map(|()| (None, None));
        }
        // An intrinsic needs no declaration.
        if self.lexer.rest().starts_with(b"@llvm.") {
            let mut ahead = self.lexer;
            if let Name::Text(Cow::Borrowed(name)) = ahead.name()?
                && !self.contents.symbol_ids.contains_key(&Name::Text(name.into()))
            {
                self.lexer = ahead;
                self.body.operands.push(Operand { ty: Ty::Pointer(0), source: Source::Undefined });
                return Ok((None, Intrinsic::named(name, self.target).map(|found| (found, name))));
            }
        }
        let id = self.global()?;
        let symbol = &self.contents.symbols[id as usize];
        self.body
            .operands
            .push(Operand { ty: Ty::pointer(symbol.space), source: Source::Global(id) });
        let prototype = symbol.prototype.as_deref();
        let name = if let Name::Text(name) = &symbol.name { &name[..] } else { &[] };
        Ok((prototype, prototype.and_then(|prototype| Some((prototype.intrinsic?, name)))))
    }

    /// Gives whether they end with `...`.
    fn arguments(&mut self) -> Result<bool> {
        self.lexer.expect(b'(')?;
        let mut has_more = self.lexer.peek() != b')';
        while has_more {
            if self.lexer.peek() == b'.' && self.lexer.eat_word("...") {
                return self.lexer.expect(b')').map(|()| true);
            }
            let argument = Parameter::parse(&mut self.lexer, &mut self.types)?;
            match argument.ty {
                Ty::Metadata => self.metadata_argument()?,
                ty => self.push(ty)?,
            }
            self.body.arguments.push(argument);
            has_more = self.lexer.eat(b',');
        }
        self.lexer.expect(b')').map(|()| false)
    }

    /// Its number is where it stands.
    fn metadata_argument(&mut self) -> Result<()> {
        let source = Source::Int(self.lexer.at().into());
        if self.lexer.peek() == b'!' {
            self.lexer.skip_metadata()?;
        } else {
            let ty = self.types.parse(&mut self.lexer)?;
            self.operand(ty)?;
        }
        self.body.operands.push(Operand { ty: Ty::Metadata, source });
        Ok(())
    }
}

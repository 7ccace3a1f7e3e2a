//! Values as operands: transforms, and the kind that takes each value.

use super::{Builder, Given, Sort, given};
use crate::cause::{Outcome, cannot};
use crate::machine::transforms::Input;
use crate::records::Record;
use crate::translate::term::spell_number;
use crate::translate::variants::OperandKind;
use isel_ops::{Const, Type};

impl<'a> Builder<'a, '_> {
    fn as_constant(&mut self, mut value: Given<'a>) -> Given<'a> {
        if let Sort::Value { ty, is_open: true } = value.sort {
            self.needs.constants.extend(value.local.clone());
            value.sort = Sort::Const { ty, checks: Vec::new() };
        }
        value
    }

    pub(super) fn transform(
        &mut self,
        record: Record<'a>,
        input: Given<'a>,
        bits: u32,
    ) -> Outcome<Given<'a>> {
        let transform = self.machine.transforms.get(record)?;
        let function = transform.name.clone();
        if transform.input != Input::Constant {
            self.needs.transforms.push(record);
            return Ok(given(format!("{function}(cpu)"), Sort::Transformed(record, None)));
        } else if transform.body.as_deref() == Some("c") {
            return Ok(input);
        }
        let input = self.as_constant(input);
        let argument = match input.sort {
            Sort::Const { .. } | Sort::Transformed(..) => input.text.clone(),
            Sort::Literal(value) => format!("Const::new({value}, {bits})"),
            Sort::Supplied if input.local.is_some() => {
                self.needs.constants.extend(input.local.clone());
                input.text.clone()
            }
            _ => return cannot("a transform of what is no constant"),
        };
        self.needs.transforms.push(record);
        let constant = matches!(input.sort, Sort::Const { .. }).then(|| Box::new(input));
        Ok(given(format!("{function}({argument})"), Sort::Transformed(record, constant)))
    }

    /// The kind of operand that takes a value, and how the value is written for it.
    pub(super) fn operand(
        &mut self,
        declared: Option<OperandKind>,
        value: Given<'a>,
    ) -> Outcome<(OperandKind, Given<'a>)> {
        let kind = if let Some(OperandKind::Immediate(kind)) = declared {
            Some(&self.variants.kinds[kind])
        } else {
            None
        };
        let (kind_type, kind_transform, kind_checks) =
            (kind.map(|it| it.ty), kind.and_then(|it| it.transform), kind.and_then(|it| it.checks));
        let holds = |value: i64| {
            kind.is_some_and(|it| it.holds(Const::new(value, it.ty.bits()).signed() as i128))
        };
        let is_taken = if let Sort::Literal(value) = value.sort { holds(value) } else { true };
        let mut value = if kind.is_some() { self.as_constant(value) } else { value };
        let mut keeps_kind = kind_type.is_some() && kind_transform.is_none() && is_taken;
        if let Sort::Transformed(own, Some(input)) = &value.sort
            && Some(*own) == kind_transform
        {
            (value, keeps_kind) = ((**input).clone(), true);
        }
        let (registers, pointer) = (&self.machine.registers, self.machine.pointer());
        let class = if let Some(OperandKind::Class(class)) = declared { Some(class) } else { None };
        let own_class = match value.sort {
            Sort::Value { ty, .. } => class.or(registers.home(ty)),
            Sort::Machine(own) => class.or(Some(own)),
            Sort::Register(Some(own)) => class
                .filter(|&it| registers.classes[it].contains.contains(&own))
                .or(registers.first_class_of(own)),
            Sort::Register(None) | Sort::Undefined => class.or(registers.home(pointer)),
            Sort::Slot | Sort::Supplied => class,
            Sort::Label => return Ok((OperandKind::Label, value)),
            Sort::Nothing => return cannot("an instruction without a result as an operand"),
            _ => None,
        };
        if let Some(class) = own_class {
            return Ok((OperandKind::Class(class), self.in_class(value, class)?));
        }
        let ty = match value.sort {
            Sort::Const { ty, .. } => kind_type.unwrap_or(ty),
            Sort::Symbol => kind_type.unwrap_or(pointer),
            Sort::Literal(_) | Sort::Transformed(..) => kind_type.unwrap_or(Type::I64),
            Sort::Supplied if let Some(declared) = declared => return Ok((declared, value)),
            _ => return cannot("an operand of a kind that only C++ knows"),
        };
        match &value.sort {
            Sort::Literal(number) if ty.bits() > 1 => {
                value.text = spell_number(Const::new(*number, ty.bits()).signed())
            }
            Sort::Transformed(..) => value.text = format!("{{ {} }}", value.text),
            Sort::Const { ty: own, .. } if *own != ty => {
                value.text = format!("{{ {} }}", value.text)
            }
            Sort::Const { checks, .. } if keeps_kind => {
                let implied = kind_checks.filter(|leaf| checks.contains(leaf));
                self.needs.implied.extend(value.local.clone().zip(implied));
            }
            _ => {}
        }
        let kind = declared
            .filter(|_| keeps_kind)
            .unwrap_or_else(|| self.variants.immediate(None, ty, self.machine));
        Ok((kind, value))
    }
}

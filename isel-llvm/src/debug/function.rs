//! The lines, scopes and variables of one compiled function.

use super::expression::Steps;
use crate::body::VariableRecord;
use crate::error::{Fault, Offset, Result};
use crate::homes::{Followed, Home};
use crate::limits::MAX_DEBUG_DEPTH;
use crate::read::Metadata;
use crate::write::Annotations;
use isel_codegen::__private::{FramePlace, Origin, Stay, Trace};
use isel_core::machine::MachineFunction;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// No more addresses are followed through a function, which keeps the time linear.
const MAX_FOLLOWED: usize = 32;
/// Nothing refers to more scopes around it, unless they lie in each other.
const MAX_SCOPES: usize = 1 << 16;

/// A place in the source.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Position {
    pub file: Option<Offset>,
    pub line: u32,
    pub column: u32,
}

pub struct Row {
    pub offset: u32,
    pub position: Position,
    pub is_entered: bool,
}

/// The function, one of its blocks, or what is inlined into it.
pub struct Scope {
    pub node: Offset,
    /// It comes after this one.
    pub parent: usize,
    file: Option<Offset>,
    /// Where it is called, if it is an inlined function.
    pub call: Option<Position>,
    inlined_at: Option<Offset>,
    /// There are none unless it has both code and an entry of its own.
    pub ranges: Vec<Range<u32>>,
}

pub struct Variable {
    pub node: Offset,
    pub scope: usize,
    /// Its position among the parameters, from one.
    pub argument: u32,
    pub whereabouts: Whereabouts,
}

/// The steps lead from an address to the variable.
pub enum Whereabouts {
    Unknown,
    /// All of it, or some of its parts.
    Frame(Vec<(FramePlace, Steps)>),
    Moving(Vec<Stay>, Steps),
}

pub struct Function {
    pub symbol: u32,
    pub length: u32,
    pub unit: Offset,
    /// The first is that of the prologue.
    pub rows: Vec<Row>,
    /// The first is the function itself.
    pub scopes: Vec<Scope>,
    pub variables: Vec<Variable>,
}

fn moving_homes(homes: &[Option<Home>]) -> Vec<Home> {
    let mut found = Vec::new();
    for &home in homes.iter().flatten().filter(|home| !matches!(home, Home::Slot(..))) {
        found.extend((found.len() < MAX_FOLLOWED && !found.contains(&home)).then_some(home));
    }
    found
}

/// The addresses that a function's trace must follow.
pub fn followed(function: &MachineFunction, homes: &[Option<Home>]) -> Vec<Origin> {
    let registers = Followed::find(function, homes);
    let origin = |home| match home {
        Home::Argument(register) => Origin::Argument(register),
        _ => registers.register(home).map_or(Origin::Unknown, Origin::Result),
    };
    moving_homes(homes).into_iter().map(origin).collect()
}

struct Reader<'a> {
    metadata: Metadata<'a>,
    function: Function,
    /// By their nodes, and where they are inlined.
    scopes: FxHashMap<(Offset, Option<Offset>), usize>,
    /// By their nodes and their scopes.
    variables: FxHashMap<(Offset, usize), usize>,
}

impl Function {
    /// `subprogram` is where the function names its node.
    pub fn of(
        notes: Annotations,
        subprogram: Offset,
        length: u32,
        trace: &Trace,
    ) -> Result<Function> {
        let metadata = notes.module.metadata();
        let node = metadata
            .node_of("DISubprogram", metadata.referent(subprogram)?.unwrap_or(subprogram))?;
        let file = node.link("file")?;
        let position = Position { file, line: node.number("scopeLine")?, column: 0 };
        let function = Function {
            symbol: notes.symbol,
            length,
            unit: node.required_link("unit")?,
            rows: vec![Row { offset: 0, position, is_entered: true }],
            scopes: vec![Scope {
                node: node.at,
                parent: 0,
                file,
                call: None,
                inlined_at: None,
                ranges: Vec::new(),
            }],
            variables: Vec::new(),
        };
        let scopes = FxHashMap::from_iter([((node.at, None), 0)]);
        let mut reader = Reader { metadata, function, scopes, variables: FxHashMap::default() };
        let starts = reader.read_rows(notes, trace)?;
        let moving = moving_homes(notes.homes);
        for (record, &home) in notes.body.variables.iter().zip(notes.homes) {
            reader.read_record(record, home, (trace, &moving))?;
        }
        reader.read_retained()?;
        reader.function.find_ranges(&starts, node.at)?;
        Ok(reader.function)
    }

    /// `starts` says from which offset on the code is each scope's.
    fn find_ranges(&mut self, starts: &[(u32, usize)], blamed: Offset) -> Result<()> {
        let mut is_shown = Vec::from_iter(self.scopes.iter().map(|own| own.call.is_some()));
        self.variables.iter().for_each(|own| is_shown[own.scope] = true);
        // For each scope: the nearest that is shown, and how deep that lies.
        let mut shown = vec![(0, 0); self.scopes.len()];
        for (index, scope) in self.scopes.iter_mut().enumerate().skip(1) {
            let (parent, depth) = shown[scope.parent];
            (scope.parent, shown[index]) =
                (parent, if is_shown[index] { (index, depth + 1) } else { (parent, depth) });
            if depth >= MAX_DEBUG_DEPTH {
                return Err(super::unit::too_deep(blamed));
            }
        }
        let mut present = 0;
        for &(offset, next) in starts.iter().chain(&[(self.length, 0)]) {
            let (mut left, mut entered) = (present, shown[next].0);
            present = entered;
            while left != entered {
                if left > entered {
                    let ranges = &mut self.scopes[left].ranges;
                    ranges.last_mut().into_iter().for_each(|last| last.end = offset);
                    ranges.pop_if(|last| last.start == last.end);
                    left = self.scopes[left].parent;
                } else {
                    self.scopes[entered].ranges.push(offset..offset);
                    entered = self.scopes[entered].parent;
                }
            }
        }
        self.scopes[0].ranges.push(0..self.length);
        Ok(())
    }
}

impl Reader<'_> {
    /// A location's place, its scope's node, and where that is inlined.
    fn location(&self, at: Offset) -> Result<(Position, Offset, Option<Offset>)> {
        let node =
            self.metadata.node_of("DILocation", self.metadata.referent(at)?.unwrap_or(at))?;
        let position =
            Position { file: None, line: node.number("line")?, column: node.number("column")? };
        Ok((position, node.required_link("scope")?, node.link("inlinedAt")?))
    }

    fn scope(&mut self, mut at: Offset, mut inlined_at: Option<Offset>) -> Result<usize> {
        let mut new = Vec::new();
        let mut parent = loop {
            if let Some(&known) = self.scopes.get(&(at, inlined_at)) {
                break known;
            }
            let node = self.metadata.node(at)?;
            let mut scope = Scope {
                node: at,
                parent: 0,
                file: node.link("file")?,
                call: None,
                inlined_at,
                ranges: Vec::new(),
            };
            match (node.kind, inlined_at) {
                _ if new.len() > MAX_SCOPES => return Err(super::unit::too_deep(at)),
                (b"DILexicalBlock" | b"DILexicalBlockFile", _) => {
                    at = node.required_link("scope")?
                }
                (b"DISubprogram", Some(call)) => {
                    let position;
                    (position, at, inlined_at) = self.location(call)?;
                    scope.call = Some(position);
                }
                (b"DISubprogram", None) => {
                    return Err(Fault::new(
                        at,
                        "a location lies in another function than its instruction",
                    ));
                }
                _ => return Err(node.misplaced("DILexicalBlock")),
            }
            new.push(scope);
        };
        let all = &mut self.function.scopes;
        for mut scope in new.into_iter().rev() {
            scope.call.iter_mut().for_each(|call| call.file = all[parent].file);
            self.scopes.insert((scope.node, scope.inlined_at), all.len());
            all.push(Scope { parent, ..scope });
            parent = all.len() - 1;
        }
        Ok(parent)
    }

    /// Gives the offset from which on the code is each scope's.
    fn read_rows(&mut self, notes: Annotations, trace: &Trace) -> Result<Vec<(u32, usize)>> {
        let (mut starts, mut entrance) = (Vec::new(), None);
        for stretch in &trace.stretches {
            let is_in_prologue = self.function.rows.len() == 1;
            // Code without a location must not seem part of the block that happens to lie before it.
            if let Some(offset) = entrance.take_if(|_| stretch.is_entered) {
                let position = Position { line: 0, column: 0, ..self.function.rows[0].position };
                self.function.rows.push(Row { offset, position, is_entered: true });
                starts.push((offset, 0));
            }
            let Some(at) = notes.body.location_of(stretch.location) else {
                entrance =
                    entrance.or((stretch.is_entered && !is_in_prologue).then_some(stretch.offset));
                continue;
            };
            let (position, node, inlined_at) = self.location(at)?;
            let (scope, is_entered) =
                (self.scope(node, inlined_at)?, stretch.is_entered || entrance.is_some());
            let (offset, file) =
                (entrance.take().unwrap_or(stretch.offset), self.function.scopes[scope].file);
            if position.line != 0 || !is_in_prologue {
                self.function.rows.push(Row {
                    offset,
                    position: Position { file, ..position },
                    is_entered,
                });
            }
            starts.push((offset, scope));
        }
        Ok(starts)
    }

    /// Its number, unless it is no variable or its scope has no code.
    fn variable(&mut self, at: Offset, inlined_at: Option<Offset>) -> Result<Option<usize>> {
        let (node, all) = (self.metadata.node(at)?, &mut self.function.variables);
        let scope =
            (node.kind == b"DILocalVariable").then(|| node.required_link("scope")).transpose()?;
        let Some(&scope) = scope.and_then(|scope| self.scopes.get(&(scope, inlined_at))) else {
            return Ok(None);
        };
        let argument = node.number("arg")?;
        Ok(Some(*self.variables.entry((at, scope)).or_insert_with(|| {
            all.push(Variable { node: at, scope, argument, whereabouts: Whereabouts::Unknown });
            all.len() - 1
        })))
    }

    fn read_record(
        &mut self,
        record: &VariableRecord,
        home: Option<Home>,
        (trace, moving): (&Trace, &[Home]),
    ) -> Result<()> {
        let Some((node, location)) = self.metadata.referent(record.variable)?.zip(record.location)
        else {
            return Ok(());
        };
        let Some((index, home)) = self.variable(node, self.location(location)?.2)?.zip(home) else {
            return Ok(());
        };
        let Some(steps) = Steps::read(self.metadata, record.expression)? else { return Ok(()) };
        match (home, &mut self.function.variables[index].whereabouts) {
            (Home::Slot(slot, within), known) => {
                let (base, offset) = trace.objects[slot.index()];
                let part = ((base, offset.wrapping_add_unsigned(within)), steps);
                if let Whereabouts::Frame(parts) = known {
                    parts.push(part)
                } else {
                    *known = Whereabouts::Frame(vec![part])
                }
            }
            (_, known @ Whereabouts::Unknown)
                if let Some(origin) = moving.iter().position(|own| *own == home) =>
            {
                *known = Whereabouts::Moving(trace.stays[origin].clone(), steps)
            }
            _ => {}
        }
        Ok(())
    }

    /// Optimization may have left no record of a variable.
    fn read_retained(&mut self) -> Result<()> {
        for index in 0..self.function.scopes.len() {
            let Scope { node, call, inlined_at, .. } = self.function.scopes[index];
            if index == 0 || call.is_some() {
                for retained in
                    self.metadata.node(node)?.list("retainedNodes")?.into_iter().flatten()
                {
                    self.variable(retained, inlined_at)?;
                }
            }
        }
        Ok(())
    }
}

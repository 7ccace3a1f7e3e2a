//! The declarations of registers and classes.

use crate::machine::Machine;
use crate::machine::registers::{Class, Registers};
use crate::names::{ranges, spelled};
use std::collections::{BTreeMap, HashSet};

/// Those that a target needs, and those that it can do without if the compiler refuses them.
pub fn items(machine: &Machine) -> (Vec<String>, Vec<String>) {
    let (registers, own) = (&machine.registers, machine.own);
    let mut items = Vec::new();
    let mut indices = Vec::from_iter(&registers.indices);
    indices.sort_by_key(|(_, bits)| (bits.len(), bits.start));
    for (name, bits) in indices.into_iter().filter(|index| !own.declares("subreg", index.0)) {
        items.push(format!("subreg {name} = {bits:?};"));
    }
    for register in registers.all.iter().filter(|it| it.bits == 0 && !it.is_tuple) {
        if !own.declares("register", &register.name) {
            items.push(format!("register {};", spelled(&register.name)));
        }
    }
    let mut in_tuples = HashSet::new();
    for (position, class) in registers.classes.iter().enumerate() {
        if own.declares("class", &class.name) {
            continue;
        }
        let item = tuple(registers, position, machine)
            .inspect(|_| in_tuples.extend(class.members.iter().copied()));
        let item = item.unwrap_or_else(|| listed(registers, position, machine));
        items.push(machine.features.attribute(&class.features) + &item);
    }
    (items, [subregisters(registers, &in_tuples), numbers(registers, &in_tuples)].concat())
}

fn types(class: &Class) -> String {
    format!("[{}]", Vec::from_iter(class.types.iter().map(|ty| ty.to_string())).join(", "))
}

fn parts(registers: &Registers, class: &Class, except: &[&str]) -> Option<String> {
    let parts = class.parts.iter().filter(|part| !except.contains(part.0));
    let parts = Vec::from_iter(
        parts.map(|(index, &part)| format!("{index}: {}", registers.classes[part].name)),
    );
    (!parts.is_empty()).then(|| format!("{{ {} }}", parts.join(", ")))
}

/// A register and its parts.
type Row = (usize, Vec<usize>);

fn names(registers: &Registers, members: &[usize]) -> Vec<String> {
    ranges(members.iter().map(|&own| &*registers.all[own].name))
}

/// A long run that is an earlier class goes by that name.
fn listed(registers: &Registers, position: usize, machine: &Machine) -> String {
    let class = &registers.classes[position];
    let (mut list, mut start, mut next) = (Vec::new(), 0, 0);
    while next < class.members.len() {
        let stands_here = |earlier: &&Class| {
            class.members[next..].starts_with(&earlier.members)
                && names(registers, &earlier.members).len() > 3
                && !machine.own.declares("class", &earlier.name)
        };
        let found = registers.classes[..position].iter().filter(stands_here);
        let Some(earlier) = found.min_by_key(|it| std::cmp::Reverse(it.members.len())) else {
            next += 1;
            continue;
        };
        list.extend(names(registers, &class.members[start..next]));
        list.push(earlier.name.clone());
        next += earlier.members.len();
        start = next;
    }
    list.extend(names(registers, &class.members[start..]));
    let holds = if class.types.is_empty() { format!("{} bits", class.bits) } else { types(class) };
    let end = parts(registers, class, &[]).map_or(";".to_owned(), |parts| format!(" {parts}"));
    format!("class {}: {holds} = [{}]{end}", class.name, list.join(", "))
}

/// A class that has all the runs of one shape in an earlier class.
fn tuple(registers: &Registers, position: usize, machine: &Machine) -> Option<String> {
    let class = &registers.classes[position];
    let first = &registers.all[class.members[0]];
    let (count, indices) =
        (first.parts.len(), Vec::from_iter(first.parts.iter().map(|part| part.0)));
    let is_plain = class.members.iter().all(|&own| registers.all[own].is_tuple)
        && class.types.iter().all(|ty| ty.bits() == class.bits);
    let width =
        Some(class.bits / count.max(1) as u32).filter(|_| is_plain && (2..=32).contains(&count))?;
    let lies_in_order = |(at, index): (u32, &&str)| {
        registers.indices.get(index) == Some(&(at * width..(at + 1) * width))
    };
    (width * count as u32 == class.bits && (0..).zip(&indices).all(lies_in_order)).then_some(())?;
    let shape_in = |member: &Class| {
        let (list, length) = (&member.members, member.members.len());
        let place = |register: usize| list.iter().position(|&own| own == register);
        let stride = place(first.parts[1].1).filter(|&stride| stride > 0)?;
        let align =
            place(registers.all[*class.members.get(1)?].parts.first()?.1).filter(|&it| it > 0)?;
        let starts = length.checked_sub((count - 1) * stride).filter(|&starts| starts > 0)?;
        let wraps = class.members.len() != starts.div_ceil(align);
        let has_run = |(row, &own): (usize, &usize)| {
            let run =
                (0..count).map(|at| (indices[at], list[(row * align + at * stride) % length]));
            run.eq(registers.all[own].parts.iter().copied())
        };
        let is_whole = !wraps || class.members.len() == length.div_ceil(align);
        let is_alike = member.bits == width && !machine.own.declares("class", &member.name);
        (is_whole && is_alike && class.members.iter().enumerate().all(has_run))
            .then_some((align, stride, wraps))
    };
    let mut earlier = registers.classes[..position].iter();
    let (member, (align, stride, wraps)) = earlier.find_map(|it| Some((it, shape_in(it)?)))?;
    let settings = [
        (align > 1).then(|| format!(", align {align}")),
        (stride > 1).then(|| format!(", stride {stride}")),
        wraps.then(|| ", wrapping".to_owned()),
        parts(registers, class, &indices).map(|parts| format!(", parts {parts}")),
    ];
    let holds = if class.types.is_empty() { String::new() } else { format!(": {}", types(class)) };
    let (indices, settings) =
        (ranges(indices).join(", "), String::from_iter(settings.into_iter().flatten()));
    Some(format!("tuple {}{holds} = [{indices}] of {}{settings};", class.name, member.name))
}

fn subregisters(registers: &Registers, in_tuples: &HashSet<usize>) -> Vec<String> {
    let mut by_indices = BTreeMap::<Vec<&str>, Vec<(usize, Vec<usize>)>>::new();
    for (whole, register) in
        registers.all.iter().enumerate().filter(|it| !in_tuples.contains(&it.0))
    {
        let is_sound = |&&(index, part): &&(&str, usize)| {
            let part = registers.all[part].bits;
            let fits = |bits: &std::ops::Range<u32>| {
                bits.len() as u32 == part && bits.end <= register.bits
            };
            registers.indices.get(index).is_some_and(fits) && part < register.bits
        };
        let (indices, parts) = register.parts.iter().filter(is_sound).copied().unzip();
        by_indices.entry(indices).or_default().push((whole, parts));
    }
    let mut items = Vec::new();
    for (indices, mut rows) in by_indices.into_iter().filter(|group| !group.0.is_empty()) {
        // A list names no register twice.
        while !rows.is_empty() {
            let mut seen = HashSet::new();
            let is_new = |row: &mut (usize, Vec<usize>)| {
                row.1.iter().enumerate().all(|(at, &part)| seen.insert((at, part)))
            };
            let taken: Vec<_> = rows.extract_if(.., is_new).collect();
            let column = |pick: &dyn Fn(&Row) -> usize| {
                names(registers, &Vec::from_iter(taken.iter().map(pick))).join(", ")
            };
            let parts = indices
                .iter()
                .enumerate()
                .map(|(at, index)| format!("{index}: [{}]", column(&|row| row.1[at])));
            items.push(format!(
                "subregisters [{}] {{ {} }}",
                column(&|row| row.0),
                Vec::from_iter(parts).join(", ")
            ));
        }
    }
    items
}

/// A tuple has the number of its first member anyway.
fn numbers(registers: &Registers, in_tuples: &HashSet<usize>) -> Vec<String> {
    let is_numbered = |own: &usize| {
        let register = &registers.all[*own];
        register.bits > 0
            && !in_tuples.contains(own)
            && register.number.is_some_and(|it| (0..0xff00).contains(&it))
    };
    let numbered: Vec<usize> = (0..registers.all.len()).filter(is_numbered).collect();
    let number = |own: usize| registers.all[own].number.unwrap_or(0);
    if numbered.iter().all(|&own| number(own) == 0) {
        return Vec::new();
    }
    // Declarations of overlapping registers often take turns.
    let mut runs: Vec<Vec<usize>> = Vec::new();
    for own in numbered {
        let goes_on = |run: &&mut Vec<usize>| {
            let last = run[run.len() - 1];
            number(last) + 1 == number(own) && registers.all[last].bits == registers.all[own].bits
        };
        match runs.iter_mut().rev().take(8).find(goes_on) {
            Some(run) => run.push(own),
            None => runs.push(vec![own]),
        }
    }
    let item = |run: &Vec<usize>| match (names(registers, run).join(", "), number(run[0])) {
        (list, 0) => format!("numbers [{list}];"),
        (list, first) => format!("numbers [{list}] from {first};"),
    };
    runs.iter().map(item).collect()
}
